package attention

import (
	"slices"
	"time"

	"hasp/internal/domain"
	"hasp/internal/store"
)

// Sampled is how many items of each kind are kept for each location. A page that wants no more looks nothing up.
const Sampled = 5

// tally is what was found at one location.
type tally struct {
	at      *domain.Location
	snoozes map[string]time.Time
	shares  []share
}

// share is one location's items of one kind.
type share struct {
	kind    Kind
	rank    int // in byUrgency
	total   int
	snoozes []time.Time // the end of each one's latest snooze, for those that have had one
	first   []Item
	find    finder // finds the rest; nil if first is all of them
}

func tallyUp(tx *store.Tx, at *domain.Location) (t *tally, err error) {
	t = &tally{at: at}
	if t.snoozes, err = tx.Snoozes(at.ID); err != nil {
		return nil, err
	}
	for _, find := range finders {
		items, err := find(tx, at)
		if err != nil {
			return nil, err
		}
		t.shares = append(t.shares, t.divide(items, find)...)
	}
	return t, nil
}

// with returns a copy that also holds what the watchers found.
func (t tally) with(items []Item) *tally {
	t.shares = slices.Concat(t.shares, t.divide(items, nil))
	return &t
}

// divide sorts items into kinds. Of those that can be found again, it keeps only the first few.
func (t *tally) divide(items []Item, find finder) (shares []share) {
	for _, item := range items {
		i := slices.IndexFunc(shares, func(s share) bool { return s.kind == item.Kind })
		if i < 0 {
			i, shares = len(shares), append(shares, share{kind: item.Kind, rank: slices.Index(byUrgency, item.Kind), find: find})
		}
		s := &shares[i]
		item.Location, item.snoozeEnd = t.at, t.snoozes[item.Key()]
		if find == nil || s.total-len(s.snoozes) < Sampled && len(s.first) < 4*Sampled {
			s.first = append(s.first, item)
		}
		if s.total++; !item.snoozeEnd.IsZero() {
			s.snoozes = append(s.snoozes, item.snoozeEnd)
		}
	}
	return shares
}

// all returns every item of one of the tally's shares.
func (t *tally) all(tx *store.Tx, s *share) ([]Item, error) {
	if len(s.first) == s.total {
		return s.first, nil
	}
	items, err := s.find(tx, t.at)
	for _, again := range t.divide(items, nil) {
		if again.kind == s.kind {
			return again.first, err
		}
	}
	return nil, err
}

// count returns how many of the share's items a view shows.
func (s *share) count(v view) (n int) {
	if v.shows(time.Time{}) {
		n = s.total - len(s.snoozes)
	}
	for _, end := range s.snoozes {
		if v.shows(end) {
			n++
		}
	}
	return n
}

// view is the open items or the snoozed ones, along with any that have crossed over since some time.
type view struct {
	snoozed    bool
	now, since time.Time
}

func (v view) shows(snoozeEnd time.Time) bool {
	asleep, crossed := snoozeEnd.After(v.now), snoozeEnd
	if asleep {
		crossed = snoozeEnd.Add(-SnoozeLength)
	}
	return asleep == v.snoozed || !v.since.IsZero() && !crossed.Before(v.since)
}

func (v view) pick(items []Item) (shown []Item) {
	for _, item := range items {
		if v.shows(item.snoozeEnd) {
			if item.snoozeEnd.After(v.now) {
				item.SnoozedUntil = item.snoozeEnd
			}
			shown = append(shown, item)
		}
	}
	return shown
}
