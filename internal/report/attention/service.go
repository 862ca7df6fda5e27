package attention

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// SnoozeLength is how long a snoozed item stays out of the way.
const SnoozeLength = 7 * 24 * time.Hour

// Service lists and snoozes what needs attention.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// List is what needs attention at some locations, the most urgent first.
type List struct{ Open, Snoozed []Item }

// At returns what needs attention at the locations, which the actor must be able to see.
func (s *Service) At(ctx context.Context, actor permission.Actor, locations ...domain.Location) (List, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (list List, err error) {
		var items []Item
		for i := range locations {
			if !actor.Scope.Includes(locations[i].CompanyID, locations[i].ID) {
				return list, fault.Missing("location")
			}
			found, err := find(tx, &locations[i])
			if err != nil {
				return list, err
			}
			items = append(items, found...)
		}
		slices.SortStableFunc(items, func(a, b Item) int {
			return cmp.Compare(slices.Index(byUrgency, a.Kind), slices.Index(byUrgency, b.Kind))
		})
		for _, item := range items {
			if item.SnoozedUntil.IsZero() {
				list.Open = append(list.Open, item)
			} else {
				list.Snoozed = append(list.Snoozed, item)
			}
		}
		return list, nil
	})
}

// Snooze hides an item from everyone at its location for a length of time. A length of zero brings it back.
func (s *Service) Snooze(ctx context.Context, actor permission.Actor, locationULID, key string, length time.Duration) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		location, err := tx.Location(actor.Scope, locationULID)
		if err != nil {
			return err
		}
		items, err := find(tx, &location)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(items, func(i Item) bool { return i.Key() == key }) {
			return fault.New(fault.Conflict, "That no longer needs attention.")
		}
		return tx.Snooze(location.ID, key, tx.Now.Add(length))
	})
}
