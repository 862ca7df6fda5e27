// Package unit is what staff do to units, through the apply line.
package unit

import (
	"context"
	"fmt"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/explain"
	"hasp/internal/identity/locksmith"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Action is one thing that can be done to a unit.
type Action struct {
	needs     permission.Permission
	topic     domain.Topic
	summary   string // %s is the unit's name; blank lets the plan word it
	detail    DetailFunc
	anyNumber bool
	change    func(tx *store.Tx, unit *domain.Unit, at domain.Location) (apply.Change, error)
}

// DetailFunc words the end of an action's summary, from the unit as the action leaves it.
type DetailFunc func(format explain.Formatter, after domain.Snapshot) string

// NewAction returns a manager's action on facts. In its summary, %s is the unit's name.
func NewAction(summary string, change func(tx *store.Tx, unit *domain.Unit, at domain.Location) (apply.Change, error)) Action {
	return Action{needs: permission.Manage, topic: domain.TopicFacts, summary: summary, change: change}
}

func (a Action) about(topic domain.Topic) Action {
	a.topic = topic
	return a
}

// WithDetail returns the action, with more added to its summary.
func (a Action) WithDetail(detail DetailFunc) Action {
	a.detail = detail
	return a
}

// summarize words the plan's activity entry, counting only the units that the action changed.
func (a Action) summarize(plan *apply.Plan) {
	switch changed := plan.Where(func(u *domain.UnitChange) bool { return u.Named }); {
	case a.summary == "" || len(changed) == 0:
	case len(changed) > 1:
		plan.SetSummary(fmt.Sprintf(a.summary, text.Count(len(changed), "unit")))
	default:
		u := changed[0]
		summary := fmt.Sprintf(a.summary, u.Before.Name)
		if a.detail != nil {
			summary += a.detail(explain.At(plan.Location.Place()), plan.Snapshot(&u.After, u.TenantAfter))
		}
		plan.SetSummary(summary)
	}
}

// OnAnyNumber returns the action, free of MaxSelected, for a caller who picks the units of one location itself.
func (a Action) OnAnyNumber() Action {
	a.anyNumber = true
	return a
}

// Needs returns the permission that the action takes.
func (a Action) Needs() permission.Permission { return a.needs }

// With returns the action, with more added to its change.
func (a Action) With(more func(*store.Tx, *apply.Change, domain.Location) error) Action {
	change := a.change
	a.change = func(tx *store.Tx, unit *domain.Unit, at domain.Location) (apply.Change, error) {
		c, err := change(tx, unit, at)
		if err == nil {
			err = more(tx, &c, at)
		}
		return c, err
	}
	return a
}

// Seen is what the person's page showed them. The zero Seen acts at once, as a script expects.
type Seen struct {
	Version int64              // the unit's, when the form was drawn
	Warning fact.Value[string] // of the plan that the form showed
}

// Preview returns what an action would do.
func (s *Service) Preview(ctx context.Context, actor permission.Actor, ulid string, action Action) (*domain.Impact, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*domain.Impact, error) { return apply.ImpactOf(action.plan(tx, actor, ulid)) })
}

// Do carries an action out. The unit is the plan's first result.
func (s *Service) Do(ctx context.Context, actor permission.Actor, ulid string, action Action, seen Seen) (*domain.Impact, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (*domain.Impact, error) {
		plan, err := action.plan(tx, actor, ulid)
		if err != nil {
			return nil, err
		}
		// A repeat that changes nothing is harmless, however old its page.
		if unit := plan.Results[0].Unit; unit.Changed {
			if err := seen.Current(tx, unit.Before, plan.Location); err != nil {
				return nil, err
			}
		}
		if err := plan.RequireConfirmed(seen.Warning); err != nil {
			return nil, err
		}
		return plan.Impact, plan.Commit(tx)
	})
}

func (a Action) plan(tx *store.Tx, actor permission.Actor, ulid string) (*apply.Plan, error) {
	if err := actor.Require(a.needs); err != nil {
		return nil, err
	}
	unit, location, err := tx.UnitForUpdate(actor.Scope, ulid)
	if err != nil {
		return nil, err
	}
	change, err := a.change(tx, &unit, location)
	if err != nil {
		return nil, err
	}
	change.Unit = unit.ID
	plan, err := apply.Preview(tx, apply.Batch{Location: location.ID, Author: actor.Author, Changes: []apply.Change{change}, Topic: a.topic})
	if err != nil {
		return nil, err
	}
	a.summarize(plan)
	if err := plan.Refusal(); err != nil {
		return nil, err
	}
	if u := plan.Results[0].Unit; u.Turnover && u.After.TenantID > 0 {
		u.FormerDebt, err = tx.LeftOwing(u.After.TenantID, u.After.TenancyID)
	}
	return plan, err
}

// Current refuses an edit to a unit that has changed since its page was drawn, and says how.
// A decision that moved by itself does not count.
func (s Seen) Current(tx *store.Tx, unit *domain.Unit, at domain.Location) error {
	if s.Version == 0 || s.Version >= unit.Version {
		return nil
	}
	entries, err := tx.History(unit.ID, unit.Version, int(unit.Version-s.Version))
	if err != nil {
		return err
	}
	var changes text.Changes
	for _, entry := range slices.Backward(entries) {
		if what := explain.At(at.Place()).InBrief(entry.Before, entry.After); what != "" {
			changes = append(changes, what+", by "+entry.Author.Name)
		}
	}
	return fault.Stale(unit.Name, changes)
}

// Service changes units on behalf of an actor.
type Service struct {
	db    *store.DB
	locks locksmith.Locksmith
}

// New returns a service over db.
func New(db *store.DB, locks locksmith.Locksmith) *Service { return &Service{db, locks} }
