// Package overview sums locations up for the first page: many as a table, and one as its day.
package overview

import (
	"context"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/report/attention"
	"hasp/internal/report/kept"
	"hasp/internal/store"
)

// DaysAhead is how far "this week" reaches.
const DaysAhead = 7

// Service reads the overview on behalf of an actor.
type Service struct {
	db        *store.DB
	attention *attention.Service
	figures   *kept.Cache[*Figures]
}

// New returns a service over db.
func New(db *store.DB, needed *attention.Service) *Service {
	return &Service{db, needed, kept.New(sumUp)}
}

// Refresh sums up the locations that have changed, so that no page has to.
func (s *Service) Refresh(ctx context.Context) error { return s.figures.Refresh(ctx, s.db) }

// Figures is one location in numbers.
type Figures struct {
	Location      *domain.Location
	Counts        domain.Counts
	Units, Denied int
	Losing        int // units that lose access within DaysAhead
	Overdue       store.Arrears
	Padlocks      int // to put on or take off

}

func sumUp(tx *store.Tx, at *domain.Location) (*Figures, error) {
	f, today := &Figures{Location: at}, civil.Of(tx.Now, at.Policy.Zone)
	doors, err := tx.CountDoors(at.ID)
	if err != nil {
		return nil, err
	}
	for _, d := range doors {
		f.Counts[d.Outcome] += d.Units
		if domain.NeedsPadlock(d.Outcome, d.HasLock, d.Overlocked) != d.Overlocked {
			f.Padlocks += d.Units
		}
	}
	f.Units, f.Denied = f.Counts.Total(), f.Counts.State(access.StateDenied)
	days, err := tx.DayCounts(at.Scope(), store.Days{First: today, Last: today.AddDays(DaysAhead)})
	if err != nil {
		return nil, err
	}
	for _, n := range days {
		f.Losing += n.Losing
	}
	f.Overdue, err = tx.Arrears(at.ID, today)
	return f, err
}
