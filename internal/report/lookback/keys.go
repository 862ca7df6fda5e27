package lookback

import (
	"slices"
	"time"

	"hasp/internal/domain"
	"hasp/internal/store"
)

// keyEvents returns the keys that changed in a period, one event for each moment.
// For a unit they are its own door and the gates, of whoever then held it.
func keyEvents(tx *store.Tx, subject Subject, opening *Past, entries []domain.HistoryEntry, period store.KeyChangeFilter) (events []Event, err error) {
	if period.Tenants = subject.Records; subject.Unit != 0 {
		period.Tenants = holders(opening, entries, period.From, period.Until)
	}
	if len(period.Tenants) == 0 {
		return nil, nil
	}
	keys, err := tx.KeyChanges(subject.Location.ID, period, domain.Page{})
	for _, k := range keys {
		if k.Carried || !subject.concerns(k) || subject.Unit != 0 && !slices.Contains(holders(opening, entries, k.At, k.At), k.TenantID) {
			continue
		}
		if len(events) == 0 || !events[len(events)-1].At.Equal(k.At) {
			events = append(events, Event{At: k.At})
		}
		events[len(events)-1].Keys = append(events[len(events)-1].Keys, k)
	}
	return events, err
}

func (s Subject) concerns(k domain.KeyChange) bool {
	return s.Unit == 0 || k.UnitID == 0 || k.UnitID == s.Unit
}

// holders returns who held one unit at any moment from one time to another, both included.
func holders(opening *Past, entries []domain.HistoryEntry, from, to time.Time) []domain.TenantID {
	held := []domain.TenantID{0}
	for i := range opening.Decisions {
		held[0] = opening.Decisions[i].Entry.After.TenantID
	}
	for i := range entries {
		if e := &entries[i]; e.At.Before(from) {
			held[0] = e.After.TenantID
		} else if !e.At.After(to) && !slices.Contains(held, e.After.TenantID) {
			held = append(held, e.After.TenantID)
		}
	}
	return slices.DeleteFunc(held, func(id domain.TenantID) bool { return id == 0 })
}

// loadKeys adds up the keys that the subject's tenant had been given by then.
func (p *Past) loadKeys(tx *store.Tx, subject Subject) error {
	filter := store.KeyChangeFilter{Tenants: subject.Records, Until: p.At.Add(time.Microsecond)}
	if subject.Unit != 0 {
		filter.Tenants = holders(p, nil, p.At, p.At)
	}
	if len(filter.Tenants) == 0 {
		return nil
	}
	changes, err := tx.KeyChanges(subject.Location.ID, filter, domain.Page{})
	p.KeysKnown = len(changes) > 0
	p.Keys = slices.DeleteFunc(domain.KeysHeld(changes), func(k domain.KeyChange) bool { return !subject.concerns(k) })
	return err
}
