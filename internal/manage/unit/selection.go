package unit

import (
	"context"
	"maps"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// MaxSelected is the most units that can be acted on at once.
const MaxSelected = 500

// plans is what an action does to many units: one plan for each location.
type plans []*apply.Plan

// merged returns the results and changed units of all the locations together.
func (ps plans) merged() *domain.Impact {
	var all domain.Impact
	for _, plan := range ps {
		all.Results, all.Units = append(all.Results, plan.Results...), append(all.Units, plan.Units...)
		all.Keys = append(all.Keys, plan.Keys...)
	}
	return &all
}

// PreviewMany returns what an action would do to the units with those ULIDs.
// One that refuses it, such as a unit that a PMS keeps, says so in its Result.
func (s *Service) PreviewMany(ctx context.Context, actor permission.Actor, ulids []string, action Action) (*domain.Impact, error) {
	all, err := store.Reading(ctx, s.db, func(tx *store.Tx) (plans, error) { return action.planMany(tx, actor, ulids) })
	return all.merged(), err
}

// DoMany carries an action out on the units that do not refuse it. Given a preview's digest, it does only what that showed.
func (s *Service) DoMany(ctx context.Context, actor permission.Actor, ulids []string, action Action, digest fact.Value[string]) (*domain.Impact, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (*domain.Impact, error) {
		all, err := action.planMany(tx, actor, ulids)
		if err != nil {
			return nil, err
		}
		if now := all.merged().Digest(); now != digest.Or(now) {
			return nil, fault.New(fault.Conflict, "Some of these units changed after the preview, so nothing was saved. This is how it stands now.").WithCode(fault.CodeStale)
		}
		for _, plan := range all {
			if err := plan.Commit(tx); err != nil {
				return nil, err
			}
		}
		return all.merged(), nil
	})
}

func (a Action) planMany(tx *store.Tx, actor permission.Actor, ulids []string) (plans, error) {
	if err := actor.Require(a.needs); err != nil {
		return nil, err
	}
	if ulids = slices.Compact(slices.Sorted(slices.Values(ulids))); len(ulids) == 0 || len(ulids) > MaxSelected && !a.anyNumber {
		return nil, fault.New(fault.Invalid, "Select at least one unit, and at most %d.", MaxSelected)
	}
	byLocation := map[domain.LocationID][]string{}
	for _, ulid := range ulids {
		unit, err := tx.Unit(actor.Scope, ulid)
		if err != nil {
			return nil, err
		}
		byLocation[unit.LocationID] = append(byLocation[unit.LocationID], ulid)
	}

	var all plans
	for _, location := range slices.Sorted(maps.Keys(byLocation)) {
		batch := apply.Batch{Location: location, Author: actor.Author, Topic: a.topic}
		for _, ulid := range byLocation[location] {
			unit, at, err := tx.UnitForUpdate(actor.Scope, ulid)
			if err != nil {
				return nil, err
			}
			change, err := a.change(tx, &unit, at)
			if err != nil {
				return nil, err
			}
			change.Unit = unit.ID
			batch.Changes = append(batch.Changes, change)
		}
		plan, err := apply.Preview(tx, batch)
		if err != nil {
			return nil, err
		}
		a.summarize(plan)
		all = append(all, plan)
	}
	return all, nil
}
