package forecast_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/base/seeded"
	"hasp/internal/domain/access"
	"hasp/internal/domain/forecast"
	"hasp/internal/domain/rent"
)

func TestMain(m *testing.M) { seeded.Run(m, 300) }

var (
	today = civil.MustParse("2026-06-15")
	now   = today.Start(time.UTC).Add(9 * time.Hour)
)

func let() forecast.Unit {
	return forecast.Unit{Unit: access.Unit{Facts: access.Facts{Occupied: true}, HasUnitLock: true, TenantMatched: true}}
}

func TestAForecastMatchesLivingThroughEachDay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		near := func(low, high int) civil.Date { return today.AddDays(rapid.IntRange(low, high).Draw(t, "days")) }
		sometimes := func() bool { return rapid.IntRange(0, 3).Draw(t, "luck") == 0 }
		policy := access.DefaultPolicy()
		policy.GraceDays, policy.BlanketDelinquency = rapid.IntRange(0, 9).Draw(t, "grace"), rapid.Bool().Draw(t, "blanket")
		units := make([]forecast.Unit, rapid.IntRange(1, 3).Draw(t, "units"))
		for i := range units {
			u := let()
			u.MoveIn, u.PaidThrough, u.Lockout = near(-20, 6), near(-9, 20), sometimes()
			u.Balance = money.FromCents(5000 * rapid.Int64Range(-2, 2).Draw(t, "balance"))
			if sometimes() {
				u.Override = access.Override{Kind: access.ExemptOverride, Until: near(1, 20).Start(time.UTC)}
			}
			if sometimes() {
				u.LastDay = near(0, 20)
			} else {
				u.Rent = rent.Terms{Rent: money.FromCents(5000), Period: rapid.SampledFrom(rent.Periods).Draw(t, "period")}.From(near(1, 20))
			}
			units[i] = u
		}

		const days = 45
		on := func(n int) forecast.Turn {
			inputs := make([]access.Unit, len(units))
			for i := range units {
				inputs[i] = units[i].On(today.AddDays(n)).Unit
			}
			at := today.AddDays(n).Start(time.UTC)
			return forecast.Turn{At: at, Outcome: policy.At(at).DecideOne(inputs, 0).Outcome}
		}
		var want forecast.Forecast
		for n := days; n > 0; n-- {
			before, turn := on(n-1).Outcome, on(n)
			if before != turn.Outcome {
				want.Next = turn
			}
			if before.Permitted() && !turn.Outcome.Permitted() {
				want.Loss = turn
			} else if !before.Permitted() && turn.Outcome.Permitted() {
				want.Gain = turn
			}
		}
		got := forecast.Of(policy, now, units)[0]
		for _, turn := range []*forecast.Turn{&got.Next, &got.Loss, &got.Gain} {
			if turn.At.After(on(days).At) {
				*turn = forecast.Turn{}
			}
		}
		if got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTheSmallestPaymentThatOpensAUnit(t *testing.T) {
	// The first unit owes for May and June, and the second owes nothing.
	behind := let()
	behind.Balance, behind.PaidThrough = money.MustParse("168"), civil.MustParse("2026-04-30")
	behind.Rent = rent.Terms{Rent: money.MustParse("84"), Period: rent.Monthly}.From(civil.MustParse("2026-07-01"))

	for name, c := range map[string]struct {
		alter         func(*access.Policy, *forecast.Unit)
		days, subject int
		want          string
	}{
		"everything":              {func(*access.Policy, *forecast.Unit) {}, 0, 0, "[{0 168.00 168.00}]"},
		"down to the threshold":   {func(p *access.Policy, _ *forecast.Unit) { p.BalanceThreshold = money.MustParse("10") }, 0, 0, "[{0 158.00 168.00}]"},
		"one month, within grace": {func(p *access.Policy, _ *forecast.Unit) { p.GraceDays = 15 }, 0, 0, "[{0 84.00 168.00}]"},
		"no rent moves no date":   {func(p *access.Policy, u *forecast.Unit) { p.GraceDays, u.Rent = 15, rent.Schedule{} }, 0, 0, "[{0 168.00 168.00}]"},
		"with the rent to come":   {func(*access.Policy, *forecast.Unit) {}, 16, 0, "[{0 252.00 252.00}]"},
		"on the other unit":       {func(p *access.Policy, _ *forecast.Unit) { p.BlanketDelinquency = true }, 0, 1, "[{0 168.00 168.00}]"},
		"it opens anyway":         {func(*access.Policy, *forecast.Unit) {}, 0, 1, "[]"},
		"money will not do":       {func(_ *access.Policy, u *forecast.Unit) { u.Lockout = true }, 0, 0, "[]"},
	} {
		policy, u := access.DefaultPolicy(), behind
		c.alter(&policy, &u)
		account := rent.Account{Standing: rent.Standing{Balance: u.Balance, PaidThrough: u.PaidThrough}, Schedule: u.Rent}
		account.Entries = []rent.Entry{account.Opening()}
		got := forecast.PaymentsToOpen(policy, now.AddDate(0, 0, c.days), []forecast.Unit{u, let()}, []rent.Account{account, {}}, c.subject)
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
