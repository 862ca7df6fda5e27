package access

import (
	"slices"
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

func TestObstacles(t *testing.T) {
	now := time.Date(2026, 6, 15, 18, 0, 0, 0, time.UTC)
	today := civil.Of(now, time.UTC)
	policy := DefaultPolicy()
	policy.BlanketDelinquency = true
	owe := func(u *Unit, paidThrough civil.Date) { u.Balance, u.PaidThrough = money.FromCents(15000), paidThrough }

	for name, c := range map[string]struct {
		edit       func(u, other *Unit)
		want, hold []Outcome
	}{
		"none": {edit: func(_, _ *Unit) {}},
		"every one at once": {
			edit: func(u, other *Unit) {
				*u = Unit{Facts: Facts{Occupied: true, Unrentable: true, Auction: true, Lockout: true}, Override: Override{Kind: LockoutOverride}}
				owe(u, today.AddDays(-34))
				other.Auction, other.Lockout = true, true
			},
			want: []Outcome{NoHardware, SystemLockout, Unrentable, Auction, Unmatched, PMSLockout, Delinquent, Blanket},
			hold: []Outcome{Auction, PMSLockout},
		},
		"the exempt flag excuses what is behind it": {
			edit: func(u, _ *Unit) { u.Auction, u.LockExempt, u.Lockout = true, true, true },
			want: []Outcome{Auction},
		},
		"a lease is judged on its first day": {
			edit: func(u, _ *Unit) {
				u.MoveIn, u.Lockout = today.AddDays(5), true
				owe(u, today.AddDays(2))
			},
			want: []Outcome{FutureMoveIn, Delinquent},
		},
		"an override gives no key to nobody": {
			edit: func(u, _ *Unit) { u.TenantMatched, u.Override.Kind = false, ExemptOverride },
			want: []Outcome{Unmatched},
		},
		"an empty unit keeps nobody out": {edit: func(u, _ *Unit) { u.Occupied, u.Auction = false, true }},
		"another unit stops counting before it opens": {
			edit: func(_, other *Unit) { other.Override.Kind, other.Unrentable = LockoutOverride, true },
			want: []Outcome{Blanket}, hold: []Outcome{SystemLockout},
		},
	} {
		t.Run(name, func(t *testing.T) {
			rented := Unit{Facts: Facts{Occupied: true}, HasUnitLock: true, TenantMatched: true}
			units := []Unit{rented, rented}
			c.edit(&units[0], &units[1])
			outcomesOf := func(obstacles []Obstacle) (all []Outcome) {
				for _, o := range obstacles {
					all = append(all, o.Outcome)
				}
				return all
			}
			if got := outcomesOf(policy.At(now).Obstacles(units, 0)); !slices.Equal(got, c.want) {
				t.Errorf("the obstacles are %v, want %v", got, c.want)
			}
			if got := outcomesOf(policy.At(now).BlanketObstacles(units[1])); !slices.Equal(got, c.hold) {
				t.Errorf("the other unit's hold is %v, want %v", got, c.hold)
			}
		})
	}
}
