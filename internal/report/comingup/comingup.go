// Package comingup shows who will lose or gain access, what changed lately, and how denials have moved.
// It reads the forecasts and daily counts that the apply line keeps, and works out only the rows on a page.
package comingup

import (
	"context"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// How far the outlook reaches.
const (
	DaysAhead = 14
	DaysBack  = 90
	Lately    = 24 * time.Hour
)

// CloseEvery is how often a server calls CloseDays.
const CloseEvery = 5 * time.Minute

// Service reads the outlook on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// List is one of the outlook's lists.
type List string

// The lists, named as in the page's URL. Anything else is Losing.
const (
	Losing  List = "losing"
	Gaining List = "gaining"
	Changed List = "changed"
)

// Query asks for the outlook, with a page of one of its lists.
type Query struct {
	Location domain.Location // zero for every location in scope
	List     List
	Day      civil.Date // narrows Losing or Gaining, if it is one of the days ahead
	Page     domain.Page
}

// Day is how many units lose and gain access on one day.
type Day struct {
	Date            civil.Date
	Losing, Gaining int
}

// Level is how many units were denied at the end of one day.
type Level struct {
	Date   civil.Date
	Denied int
}

// Outlook is the days ahead, the days behind, and a page of a list.
type Outlook struct {
	Query
	Days            []Day // from today, where it is earliest
	Losing, Gaining int   // on all of those days
	Trend           []Level

	Turns       []Turn // for Losing and Gaining
	Total       int    // on all pages of Turns
	Changes     []domain.RecentChange
	MoreChanges bool
}

// Outlook answers a query.
func (s *Service) Outlook(ctx context.Context, actor permission.Actor, q Query) (*Outlook, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Outlook, error) {
		scope := actor.Scope
		if q.Location.ID != 0 {
			at, err := tx.Location(scope, q.Location.ULID)
			if err != nil {
				return nil, err
			}
			scope = at.Scope()
		}
		today, err := todays(tx, scope)
		if err != nil {
			return nil, err
		}
		o := &Outlook{Query: q}
		if err := o.lookAhead(tx, scope, store.Days{First: today.First, Last: today.Last.AddDays(DaysAhead)}); err != nil {
			return nil, err
		}
		if err := o.lookBack(tx, scope, store.Days{First: today.Last.AddDays(1 - DaysBack), Last: today.Last}); err != nil {
			return nil, err
		}
		if q.List == Changed {
			o.Changes, o.MoreChanges, err = tx.ChangesSince(scope, tx.Now.Add(-Lately), q.Page)
			return o, err
		}
		return o, o.listTurns(tx, scope)
	})
}

// todays returns the dates that it is now at the locations in scope.
func todays(tx *store.Tx, scope domain.Scope) (store.Days, error) {
	zones, err := tx.Timezones(scope)
	days := store.Days{First: civil.Of(tx.Now, time.UTC), Last: civil.Of(tx.Now, time.UTC)}
	for i, zone := range zones {
		today := civil.Of(tx.Now, zone)
		if i == 0 || today.Before(days.First) {
			days.First = today
		}
		if i == 0 || today.After(days.Last) {
			days.Last = today
		}
	}
	return days, err
}

func (o *Outlook) lookAhead(tx *store.Tx, scope domain.Scope, days store.Days) error {
	counts, err := tx.DayCounts(scope, days)
	for _, date := range days.List() {
		n := counts[date]
		o.Days = append(o.Days, Day{date, n.Losing, n.Gaining})
		o.Losing, o.Gaining = o.Losing+n.Losing, o.Gaining+n.Gaining
	}
	if o.Day.Before(days.First) || o.Day.After(days.Last) {
		o.Day = civil.Date{}
	}
	return err
}

// lookBack starts from the units denied now, and takes off each day's growth.
func (o *Outlook) lookBack(tx *store.Tx, scope domain.Scope, days store.Days) error {
	now, err := tx.CountUnits(scope, domain.UnitFilter{})
	if err != nil {
		return err
	}
	counts, err := tx.PastDenials(scope, days)
	o.Trend = make([]Level, DaysBack)
	for i, denied := DaysBack-1, now.State(access.StateDenied); i >= 0; i-- {
		date := days.First.AddDays(i)
		o.Trend[i] = Level{date, denied}
		denied -= counts[date].Denials
	}
	return err
}

// CloseDays sums the past days of each company, which keeps its trend quick to read. The trend is right without it.
func (s *Service) CloseDays(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		return tx.CloseDays(civil.Of(tx.Now, time.UTC).AddDays(-2)) // no zone is that far behind
	})
}
