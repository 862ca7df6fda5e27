package overview

import (
	"context"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/attention"
	"hasp/internal/report/comingup"
	"hasp/internal/store"
)

const (
	maxListed = 5
	newFor    = 30 * 24 * time.Hour
)

// Day is what there is to do at one location.
type Day struct {
	*Figures
	Attention *attention.List
	Next      []comingup.Turn // the first to lose access
	HasKeypad bool
	Codes     int          // changes that its keypads have yet to confirm
	Setup     *store.Setup // nil once the location is established
}

// Day returns the day at the location with that ULID. For since, see attention.Query.
func (s *Service) Day(ctx context.Context, actor permission.Actor, ulid string, since time.Time) (*Day, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Day, error) {
		at, err := tx.Location(actor.Scope, ulid)
		if err != nil {
			return nil, err
		}
		only := []store.LocationRevision{{ID: at.ID, Revision: at.Revision}}
		figures, err := s.figures.Of(tx, only)
		if err != nil {
			return nil, err
		}
		survey, err := s.attention.Survey(tx, at.Scope(), only)
		if err != nil {
			return nil, err
		}
		day := &Day{Figures: figures[0]}
		if day.Attention, err = survey.List(tx, attention.Query{Most: maxListed, Since: since}); err != nil {
			return nil, err
		}
		if day.Setup, err = setupOf(tx, &at, day.Units); err != nil {
			return nil, err
		}
		keypads, err := tx.KeypadStatuses(at.Scope())
		if err != nil {
			return nil, err
		}
		for _, k := range keypads {
			day.HasKeypad, day.Codes = true, day.Codes+k.Waiting
		}
		today := civil.Of(tx.Now, at.Policy.Zone)
		days := store.Days{First: today, Last: today.AddDays(comingup.DaysAhead)}
		day.Next, err = comingup.NextLosses(tx, at.Scope(), days, maxListed)
		return day, err
	})
}

func setupOf(tx *store.Tx, at *domain.Location, units int) (*store.Setup, error) {
	if units > 0 && tx.Now.Sub(at.CreatedAt) > newFor {
		return nil, nil
	}
	setup, err := tx.Setup(at)
	return &setup, err
}
