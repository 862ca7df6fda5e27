package ledger_test

import (
	"fmt"
	"testing"
	"time"

	"hasp/internal/app/apptest"
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/journal"
	"hasp/internal/identity/permission"
)

func TestTheRememberedMonthFollowsChangesAndTheEasternmostDay(t *testing.T) {
	t.Parallel()
	in := apptest.Open(t)
	company := in.Company("Sample Storage")
	admin := in.Actor(company, permission.Admin)
	east, west := in.Location(company, "East"), in.Location(company, "West")
	policy := west.Policy
	policy.Zone, _ = time.LoadLocation("America/Los_Angeles")
	in.Apply(west, apply.Batch{Policy: fact.Set(policy)})
	owe := func(at domain.Location, unit, amount string) {
		in.Let(at, unit, "Ada "+unit, "", fact.Update{Balance: fact.Set(money.MustParse(amount))})
	}
	expect := func(span journal.Span, want string) {
		t.Helper()
		r, err := in.Ledgers.Report(t.Context(), admin, domain.Location{}, span)
		in.Must(err)
		b := r.Books[0]
		got := fmt.Sprint(r.From, " to ", r.To, ": ", b.Opening, " to ", b.Closing, ", ", b.Rented, " rented")
		for _, d := range b.Debtors {
			got += ", " + d.UnitName
		}
		if got != want {
			t.Errorf("the report is %q, want %q", got, want)
		}
	}

	owe(east, "E1", "40")
	owe(west, "W1", "60")
	in.Must(in.SumUp(t.Context()))
	expect(journal.Span{}, "2026-06-01 to 2026-06-15: 0.00 to 100.00, 2 rented, W1, E1")
	owe(east, "E2", "75")
	expect(journal.Span{}, "2026-06-01 to 2026-06-15: 0.00 to 175.00, 3 rented, E2, W1, E1")

	in.Clock.Advance(civil.MustParse("2026-07-01").Start(east.Policy.Zone).Sub(in.DB.Now())) // it is still June in the west
	expect(journal.Span{}, "2026-07-01 to 2026-07-01: 175.00 to 175.00, 3 rented, E2, W1, E1")
	expect(journal.Span{To: civil.MustParse("2026-06-14")}, "2026-06-01 to 2026-06-14: 0.00 to 0.00, 3 rented")
}
