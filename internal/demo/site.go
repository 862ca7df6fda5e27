package demo

import (
	"context"
	"fmt"
	"time"

	"hasp/internal/app"
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// site is one facility being invented.
type site struct {
	blueprint
	app      *app.App
	manager  domain.Author
	now      time.Time // the real time, from which the stories are dated
	today    civil.Date
	age      int // how many days it lives through
	location domain.Location
	unitIDs  []domain.UnitID
	stories  []story
}

func newSite(a *app.App, b blueprint, manager domain.Author, now time.Time) *site {
	return &site{blueprint: b, app: a, manager: manager, now: now}
}

// open adds the facility as it stood some days ago.
func (s *site) open(ctx context.Context, operator permission.Actor, daysAgo int) error {
	s.age = daysAgo
	return s.app.DB.WriteBulk(ctx, func(tx *store.Tx) (err error) {
		if s.location, err = s.app.Locations.AddLocationIn(tx, operator, s.newLocation()); err != nil {
			return err
		}
		s.today = civil.Of(s.now, s.location.Policy.Zone)
		if err := s.build(tx); err != nil {
			return err
		}
		return s.tell(tx, func(e event) bool { return e.daysAgo >= daysAgo })
	})
}

// live applies what happened on one day.
func (s *site) live(ctx context.Context, daysAgo int) error {
	return s.app.DB.Write(ctx, func(tx *store.Tx) error {
		if daysAgo < visitDays {
			if err := s.visit(tx, daysAgo); err != nil {
				return err
			}
		}
		return s.tell(tx, func(e event) bool { return e.daysAgo == daysAgo })
	})
}

// build lays out indoor units with locks, drive-up units that only the gate protects, and parking with neither.
func (s *site) build(tx *store.Tx) error {
	driveUp := domain.Zone{LocationID: s.location.ID, Name: "Drive-up", AccessStart: "06:00", AccessEnd: "22:00"}
	parking := domain.Zone{LocationID: s.location.ID, Name: "Parking"}
	for _, zone := range []*domain.Zone{&driveUp, &parking} {
		if err := tx.InsertZone(zone); err != nil {
			return err
		}
	}
	gateLock, err := s.app.Locksmith.FindOrAdd(tx, s.location, fmt.Sprintf("G%04d", s.number+1))
	if err != nil {
		return err
	}
	err = tx.InsertEntryPoint(&domain.EntryPoint{LocationID: s.location.ID, Name: "Yard gate", Type: domain.Gate, LockID: gateLock.ID, Zones: []domain.ZoneID{driveUp.ID}})
	if err != nil {
		return err
	}

	batch := s.batch(false)
	batch.Summary = "Added the units"
	for i := range s.units {
		c := apply.Change{Listed: fact.Set(true)}
		row := "AB"[i*3/s.units%2]
		switch {
		case i >= s.units-1-s.units/40 && s.units > len(cast):
			row, c.Zone = 'P', fact.Set(parking.ID)
		case i*3/s.units == 2:
			row, c.Zone = 'D', fact.Set(driveUp.ID)
		default:
			lock, err := s.app.Locksmith.FindOrAdd(tx, s.location, fmt.Sprintf("%d%05d", 41+s.number, i+1))
			if err != nil {
				return err
			}
			c.Lock = fact.Set(lock.ID)
		}
		c.Name = fact.Set(fmt.Sprintf("%c%d", row, 101+s.number%8*100+i))
		if s.source.Type == domain.Push {
			c.ExternalID = fmt.Sprintf("U%d-%d", s.number+1, 101+i)
		}
		batch.Changes = append(batch.Changes, c)
		s.stories = append(s.stories, s.billed(i))
	}
	plan, err := apply.RunWhole(tx, batch)
	if err != nil {
		return err
	}
	for _, r := range plan.Results {
		s.unitIDs = append(s.unitIDs, r.Unit.After.ID)
	}
	return nil
}

// tell applies the events that pass a test: the source's facts first, and then the manager's overrides.
func (s *site) tell(tx *store.Tx, due func(event) bool) error {
	facts, overrides := s.batch(false), s.batch(true)
	for i, story := range s.stories {
		for _, e := range story {
			if e.change.Unit = s.unitIDs[i]; due(e) && e.change.Override.Mentioned() {
				overrides.Changes = append(overrides.Changes, e.change)
			} else if due(e) {
				facts.Changes = append(facts.Changes, e.change)
			}
		}
	}
	for _, batch := range []apply.Batch{facts, overrides} {
		if len(batch.Changes) > 0 {
			if _, err := apply.RunWhole(tx, batch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *site) batch(override bool) apply.Batch {
	b := apply.Batch{Location: s.location.ID, Author: s.manager}
	if override {
		b.Topic = domain.TopicOverride
	} else if s.source.Type == domain.Push {
		b.Source, b.Author = s.source, domain.Author{Name: s.source.Identifier, Via: domain.ViaAPI}
	}
	return b
}
