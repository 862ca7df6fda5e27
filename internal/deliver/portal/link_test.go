package portal

import (
	"testing"
	"time"

	"hasp/internal/store"
)

func TestALinkOutlivesTheLastTenancyByThirtyDays(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 12, 0, 0, 0, time.UTC) }
	left := store.Stay{BeganAt: day(1), EndedAt: day(10)}
	for name, c := range map[string]struct {
		made, now int
		stays     []store.Stay
		want      bool
	}{
		"never rented":                  {5, 5, nil, false},
		"still there":                   {5, 900, []store.Stay{{BeganAt: day(1)}}, true},
		"29 days after leaving":         {5, 39, []store.Stay{left}, true},
		"30 days after leaving":         {5, 40, []store.Stay{left}, false},
		"made late, it ends no later":   {39, 41, []store.Stay{left}, false},
		"another unit is kept":          {5, 900, []store.Stay{left, {BeganAt: day(2)}}, true},
		"back within the 30 days":       {5, 900, []store.Stay{left, {BeganAt: day(30)}}, true},
		"back later, with the old link": {5, 61, []store.Stay{left, {BeganAt: day(60)}}, false},
		"back later, with a new link":   {60, 61, []store.Stay{left, {BeganAt: day(60)}}, true},
	} {
		if got := lasts(day(c.made), day(c.now), c.stays); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
