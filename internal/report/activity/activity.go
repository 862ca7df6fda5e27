// Package activity reads the record of who changed what.
package activity

import (
	"context"
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service reads activity on behalf of an actor.
type Service struct{ db *store.DB }

// New returns the service.
func New(db *store.DB) *Service { return &Service{db} }

// Query picks a page of activity. Its zero fields narrow nothing.
type Query struct {
	Location domain.LocationID
	Topic    domain.Topic
	Person   string // a ULID
	Period   Period
	Before   domain.ActivityID
	Size     int
}

// Log is a page of activity.
type Log struct {
	Period  Period
	Entries []domain.ListedActivity
	Older   domain.ActivityID // the Before of the next page, or zero at the end
	People  []store.UserName  // by whom it can be filtered
}

// List returns a page of what the actor may see, newest first.
func (s *Service) List(ctx context.Context, actor permission.Actor, q Query) (Log, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (log Log, err error) {
		if err := q.Period.check(); err != nil {
			return log, err
		}
		log.Period = q.Period
		if log.People, err = tx.UserNames(actor.Scope); err != nil {
			return log, err
		}
		filter := store.ActivityFilter{Location: q.Location, Topic: q.Topic, Before: q.Before, Days: store.Days(q.Period), NotTopic: hiddenFrom(actor)}
		if q.Person != "" {
			at := slices.IndexFunc(log.People, func(p store.UserName) bool { return p.ULID == q.Person })
			if at < 0 {
				return log, fault.Missing("person")
			}
			filter.Author = log.People[at].ID
		}
		if log.Entries, err = tx.Activities(actor.Scope, filter, q.Size+1); len(log.Entries) > q.Size {
			log.Entries, log.Older = log.Entries[:q.Size], log.Entries[q.Size-1].ID
		}
		return log, err
	})
}

// Entry is one thing that somebody did, with a page of the units that it changed.
type Entry struct {
	domain.ListedActivity
	Location domain.Location // zero if it concerns the whole company
	Units    []store.UnitChanged
	Total    int
	Keys     []domain.KeyChange // those really gained and lost
}

// Entry returns one entry, if the actor may see it.
func (s *Service) Entry(ctx context.Context, actor permission.Actor, id domain.ActivityID, page domain.Page) (Entry, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (e Entry, err error) {
		found, err := tx.Activities(actor.Scope, store.ActivityFilter{ID: id, NotTopic: hiddenFrom(actor)}, 1)
		if err != nil {
			return e, err
		}
		if id == 0 || len(found) == 0 {
			return e, fault.Missing("entry")
		}
		if e.ListedActivity = found[0]; e.LocationID == 0 {
			return e, nil
		}
		if e.Location, err = tx.LocationByID(e.LocationID); err != nil {
			return e, err
		}
		if e.Keys, err = tx.KeyChanges(e.LocationID, store.KeyChangeFilter{Activity: id}, domain.Page{}); err != nil {
			return e, err
		}
		e.Keys = domain.KeysBeyond(e.Keys, nil)
		e.Units, e.Total, err = tx.UnitsChanged(id, page)
		return e, err
	})
}

// Topics returns the topics that the actor may read. Gates and messages are left out until they have an entry.
func (s *Service) Topics(ctx context.Context, actor permission.Actor) ([]domain.Topic, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) ([]domain.Topic, error) {
		left := []domain.Topic{hiddenFrom(actor)}
		for _, topic := range []domain.Topic{domain.TopicGates, domain.TopicMessages} {
			if actor.Scope.EveryCompany { // no index finds a topic across companies
				break
			}
			latest, err := tx.Activities(actor.Scope, store.ActivityFilter{Topic: topic}, 1)
			if err != nil {
				return nil, err
			}
			if len(latest) == 0 {
				left = append(left, topic)
			}
		}
		all := []domain.Topic{domain.TopicFacts, domain.TopicOverride, domain.TopicPolicy, domain.TopicHardware, domain.TopicGates, domain.TopicSource, domain.TopicMessages, domain.TopicTeam}
		return slices.DeleteFunc(all, func(t domain.Topic) bool { return slices.Contains(left, t) }), nil
	})
}

// hiddenFrom keeps changes to people's accounts to those who may see the team.
func hiddenFrom(actor permission.Actor) domain.Topic {
	if actor.Can(permission.Administer) {
		return ""
	}
	return domain.TopicTeam
}

// Revision returns a count that moves whenever anything changes in a scope.
func (s *Service) Revision(ctx context.Context, scope domain.Scope) (domain.Revision, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (domain.Revision, error) { return tx.Revision(scope) })
}
