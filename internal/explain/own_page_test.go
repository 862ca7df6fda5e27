package explain

import (
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

func TestATenantIsToldWhereToPayAndWhatItBuys(t *testing.T) {
	named := func(id domain.UnitID, name string) domain.Unit {
		u := domain.Unit{ID: id}
		u.Name = name
		return u
	}
	shut, owing := named(1, "A1"), named(2, "B2")
	debt := domain.Blocker{Obstacle: access.Obstacle{Outcome: access.Delinquent}, Buys: civil.MustParse("2026-07-05")}
	blanket := domain.Blocker{Obstacle: access.Obstacle{Outcome: access.Blanket}, Causes: []domain.Cause{{Unit: &owing, Blockers: []domain.Blocker{debt}}}}
	payments := []domain.Payment{{Unit: &owing, Amount: money.MustParse("90")}}
	both := []domain.Prospect{
		{Answer: domain.Answer{Unit: &shut, Blockers: []domain.Blocker{blanket}}, Payments: payments},
		{Answer: domain.Answer{Unit: &owing, Blockers: []domain.Blocker{debt}}, Payments: payments},
	}
	f := At(domain.Place{Country: "US", Zone: time.UTC})

	if _, got := f.WhyShut(both[0]); got != "Paying $90.00 on unit B2 opens it through "+f.Date(debt.Buys)+"." {
		t.Errorf("got %q", got)
	}
	both[1].Blockers[0].Trace.Today = debt.Buys
	if _, got := f.WhyShut(both[1]); got != "Paying $90.00 opens it for one day only, Jul 5, 2026." {
		t.Errorf("got %q", got)
	}
	if _, got := f.Notice(domain.NoticeLockedOut, "Wharf", both); got != "Wharf: You are locked out of units A1 and B2. Pay $90.00 to get back in. Details:" {
		t.Errorf("one debt was not counted once: %q", got)
	}
}
