package demo

import (
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

// story is what happens to one unit, oldest event first.
type story []event

type event struct {
	daysAgo int
	change  apply.Change
}

var yes = fact.Set(true)

// cast holds the stories that each featured facility has, so that each state and reason occurs.
// The first two belong to one tenant.
var cast = []func(s *site, unit int) story{
	func(s *site, i int) story { return story{s.let(i), s.fallsDue(i, 34)} },
	func(s *site, _ int) story { return story{s.let(0)} },
	func(s *site, i int) story { return story{s.let(i)} },
	func(s *site, i int) story {
		return story{s.let(i), s.fallsDue(i, 41), says(18, fact.Update{Lockout: yes})}
	},
	func(*site, int) story { return nil },
	func(s *site, i int) story {
		return story{s.let(i), s.fallsDue(i, 88), says(60, fact.Update{Lockout: yes}), says(9, fact.Update{Auction: yes})}
	},
	func(s *site, i int) story {
		return story{s.let(i), s.fallsDue(i, 20), says(19, fact.Update{LockExempt: yes})}
	},
	func(s *site, i int) story {
		until := s.now.Add(26 * time.Hour).Truncate(time.Hour)
		return story{s.let(i), s.fallsDue(i, 12), ruling(0, access.ExemptOverride, until, "Paying at the counter tomorrow; needs their work tools today.")}
	},
	func(s *site, i int) story {
		return story{s.let(i), ruling(11, access.LockoutOverride, time.Time{}, "Fuel cans found in the unit. Speak to the office first.")}
	},
	func(s *site, i int) story {
		lease := s.let(i)
		lease.daysAgo, lease.change.MoveIn = 2, fact.Set(s.today.AddDays(3))
		return story{lease}
	},
	func(*site, int) story { return story{says(23, fact.Update{Unrentable: yes})} },
	func(s *site, _ int) story {
		return story{says(1, fact.Update{Occupied: yes, MoveIn: fact.Set(s.today.AddDays(-1))})}
	},
	func(s *site, i int) story { return story{s.let(i), s.fallsDue(i, 3)} },
	func(s *site, i int) story {
		return story{s.let(i), s.fallsDue(i, 30), says(15, fact.Update{Lockout: yes}), s.pays(i, 1)}
	},
}

// story returns the story of the site's ith unit. Past the cast, most tenants simply pay.
func (s *site) story(i int) story {
	switch {
	case i < len(cast) && s.number < len(featured):
		return cast[i](s, i)
	case s.troubled && i < 3:
		return story{s.let(i), says(2, fact.Update{Auction: yes})}
	}
	switch luck := (i*37 + s.number*11) % 100; {
	case luck < 11:
		return nil
	case luck < 14:
		return story{s.let(i), says(4+i%60, fact.Update{Occupied: fact.Set(false)})}
	case luck < 18:
		return story{s.let(i), s.fallsDue(i, 7+i%40)}
	case luck < 22:
		return story{s.let(i), s.fallsDue(i, i%graceDays)}
	case luck < 42:
		due := 20 + i*13%72
		return story{s.let(i), s.fallsDue(i, due), s.pays(i, due-7-i%12)}
	case luck < 47:
		lease := s.let(i)
		lease.daysAgo = 1 + i%80
		lease.change.MoveIn = fact.Set(s.today.AddDays(-lease.daysAgo))
		return story{lease}
	default:
		return story{s.let(i)}
	}
}

// let moves the nth tenant in, long ago and paid ahead.
func (s *site) let(n int) event {
	e := s.pays(n, historyDays)
	e.change.Occupied, e.change.Tenant = yes, s.tenant(n)
	e.change.MoveIn = fact.Set(s.today.AddDays(-historyDays - 10 - n*53%1400))
	return e
}

func (s *site) fallsDue(unit, daysAgo int) event {
	months := int64(1 + daysAgo/30)
	return says(daysAgo, fact.Update{
		Balance: fact.Set(money.FromCents(months * rentCents(unit))), PaidThrough: fact.Set(s.today.AddDays(-daysAgo - 1)),
	})
}

func (s *site) pays(unit, daysAgo int) event {
	return says(daysAgo, fact.Update{Balance: fact.Clear[money.Amount](), PaidThrough: fact.Set(s.today.AddDays(1 + unit*7%29))})
}

func rentCents(unit int) int64 { return []int64{7500, 8400, 9900, 12900, 15500, 18900}[unit%6] }

func says(daysAgo int, update fact.Update) event { return event{daysAgo, apply.Change{Update: update}} }

func ruling(daysAgo int, kind access.OverrideKind, until time.Time, note string) event {
	return event{daysAgo, apply.Change{Override: fact.Set(access.Override{Kind: kind, Until: until}), Note: note}}
}
