package attention

import (
	"context"
	"maps"
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// SnoozeLength is how long a snoozed item stays out of the way.
const SnoozeLength = 7 * 24 * time.Hour

// MaxSelected is the most items that can be snoozed at once.
const MaxSelected = 200

// Ref names an item by its location's ULID and its Key.
type Ref struct{ Location, Key string }

// Snooze hides items from everyone for a length of time, or with zero brings them back.
// It passes over those whose cause has gone, and returns how many that leaves.
func (s *Service) Snooze(ctx context.Context, actor permission.Actor, length time.Duration, refs ...Ref) (n int, err error) {
	standing, err := permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (map[domain.LocationID][]string, error) {
		return s.standing(tx, actor.Scope, refs)
	})
	if err != nil {
		return 0, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		for _, location := range slices.Sorted(maps.Keys(standing)) {
			if err := tx.Snooze(location, standing[location], tx.Now.Add(length)); err != nil {
				return err
			}
			n += len(standing[location])
		}
		return nil
	})
	return n, err
}

// standing returns the keys of those items that still need attention.
func (s *Service) standing(tx *store.Tx, scope domain.Scope, refs []Ref) (map[domain.LocationID][]string, error) {
	if len(refs) == 0 || len(refs) > MaxSelected {
		return nil, fault.New(fault.Invalid, "Select from 1 to %d items.", MaxSelected)
	}
	asked := map[string][]string{}
	for _, ref := range refs {
		asked[ref.Location] = append(asked[ref.Location], ref.Key)
	}
	standing := map[domain.LocationID][]string{}
	for ulid, keys := range asked {
		at, err := tx.Location(scope, ulid)
		if err != nil {
			return nil, err
		}
		survey, err := s.Survey(tx, at.Scope(), []store.LocationRevision{{ID: at.ID, Revision: at.Revision}})
		if err != nil {
			return nil, err
		}
		t := survey.tallies[0]
		for i := range t.shares {
			items, err := t.all(tx, &t.shares[i])
			if err != nil {
				return nil, err
			}
			for _, item := range items {
				if slices.Contains(keys, item.Key()) {
					standing[at.ID] = append(standing[at.ID], item.Key())
				}
			}
		}
	}
	if len(standing) == 0 {
		return nil, fault.New(fault.Conflict, "That no longer needs attention.")
	}
	return standing, nil
}
