package rent_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/base/seeded"
	"hasp/internal/domain/rent"
)

func TestMain(m *testing.M) { seeded.Run(m, 300) }

var (
	day     = civil.MustParse
	amount  = money.MustParse
	monthly = rent.Terms{Rent: amount("84"), Period: rent.Monthly}
)

// book keeps an account as the apply line does.
type book struct{ rent.Account }

// open states a balance and date on a day, as when they are typed.
func open(terms rent.Terms, balance money.Amount, through, today civil.Date) *book {
	b := &book{rent.Account{Standing: rent.Standing{Balance: balance, PaidThrough: through}, Schedule: terms.From(today)}}
	b.Realign(today)
	b.Restate(today)
	b.add(b.Opening())
	return b
}

func (b *book) add(e rent.Entry) {
	e.Number = len(b.Entries) + 1
	b.Entries = append(b.Entries, e)
}

func (b *book) until(today civil.Date) {
	for range b.Schedule.Begun(today) {
		b.add(b.ChargeNext())
	}
}

func (b *book) record(e rent.Entry) {
	b.add(e)
	b.Balance = b.Balance.Add(e.Amount)
	b.Settle()
}

func (b *book) pay(a money.Amount) { b.record(rent.Entry{Kind: rent.Payment, Amount: a.Neg()}) }

func (b *book) reverse(number int) {
	b.record(rent.Entry{Kind: rent.Reversal, Amount: b.Entries[number-1].Amount.Neg(), Reverses: number})
}

func (b *book) expect(t *testing.T, want string) {
	t.Helper()
	if got := b.Balance.String() + " " + b.PaidThrough.String(); got != want {
		t.Fatalf("the account stands at %s, want %s", got, want)
	}
}

func TestPeriodsBeginOnTheirDay(t *testing.T) {
	for want, period := range map[string]rent.Period{
		"2026-01-31 2026-02-28 2026-03-31 2026-04-30 2026-05-31": rent.Monthly,
		"2027-12-30 2028-01-30 2028-02-29 2028-03-30":            rent.Monthly,
		"2026-12-15 2027-01-12 2027-02-09":                       rent.FourWeekly,
		"2026-02-23 2026-03-02 2026-03-09":                       rent.Weekly,
	} {
		starts := strings.Fields(want)
		a := rent.Account{Schedule: rent.Terms{Rent: amount("10"), Period: period}.From(day(starts[0]))}
		for i, start := range starts[:len(starts)-1] {
			if e := a.ChargeNext(); e.From != day(start) || e.Through != day(starts[i+1]).AddDays(-1) {
				t.Errorf("%s: period %d is %s to %s", want, i, e.From, e.Through)
			}
		}
	}
}

func TestAnOpeningIsNotChargedAgain(t *testing.T) {
	for name, c := range map[string]struct{ balance, through, next, payment, want string }{
		"two months behind, pays one":       {"168", "2026-04-30", "2026-07-01", "84", "84.00 2026-05-31"},
		"older debt comes first":            {"193", "2026-04-30", "2026-07-01", "84", "109.00 2026-04-30"},
		"the oldest month was part paid":    {"100", "2026-04-30", "2026-07-01", "16", "84.00 2026-05-31"},
		"the date is older than the debt":   {"84", "2026-01-31", "2026-07-01", "1", "83.00 2026-05-31"},
		"paid ahead":                        {"0", "2026-08-31", "2026-09-01", "84", "-84.00 2026-09-30"},
		"a credit is what paid ahead":       {"-168", "2026-08-31", "2026-07-01", "84", "-252.00 2026-09-30"},
		"a date in mid-month moves the day": {"0", "2026-06-19", "2026-06-20", "84", "-84.00 2026-07-19"},
	} {
		t.Run(name, func(t *testing.T) {
			b := open(monthly, amount(c.balance), day(c.through), day("2026-06-15"))
			if b.Schedule.Next != day(c.next) {
				t.Errorf("the next charge is on %s, want %s", b.Schedule.Next, c.next)
			}
			b.pay(amount(c.payment))
			b.expect(t, c.want)
		})
	}
}

func TestADateInAShortMonthKeepsTheDay(t *testing.T) {
	a := rent.Account{Schedule: monthly.From(day("2026-01-31")), Standing: rent.Standing{PaidThrough: day("2026-02-27")}}
	a.Realign(day("2026-03-01"))
	if a.Restate(day("2026-03-01")); a.Schedule.Next != day("2026-03-31") {
		t.Errorf("the next charge is on %s", a.Schedule.Next)
	}
}

func TestNothingOwedCountsAsPaidWhenTheNextPeriodBegins(t *testing.T) {
	b := open(monthly, amount("0"), day("2026-03-31"), day("2026-06-15"))
	b.until(day("2026-07-01"))
	b.expect(t, "84.00 2026-06-30")
}

func TestFortyCentsHoldTheDateBack(t *testing.T) {
	b := open(monthly, amount("0"), day("2026-06-30"), day("2026-06-15"))
	b.record(rent.Entry{Kind: rent.Charge, Amount: amount("0.40")})
	b.until(day("2026-07-01"))
	if _, small := b.Remainder(); small {
		t.Error("a whole month is a small remainder")
	}
	b.pay(amount("84"))
	b.expect(t, "0.40 2026-06-30")
	if left, small := b.Remainder(); !small || !left.Equal(amount("0.40")) {
		t.Errorf("the remainder is %s, small %v", left, small)
	}
	b.reverse(2)
	b.expect(t, "0.00 2026-07-31")
	b.reverse(4)
	b.expect(t, "84.00 2026-06-30")
	b.reverse(3)
	b.expect(t, "0.00 2026-07-31")
}

func TestExtremeValuesStayReadable(t *testing.T) {
	penny := rent.Terms{Rent: amount("0.01"), Period: rent.Monthly}
	for _, through := range []string{"0001-01-01", "2026-05-31", "9999-12-31"} {
		for _, cents := range []int64{money.MaxCents, -money.MaxCents} {
			b := open(penny, money.FromCents(cents), day(through), day("2026-06-15"))
			b.until(day("2026-08-01"))
			b.Settle()
			_, badNext := civil.Parse(b.Schedule.Next.String())
			_, badDate := civil.Parse(b.PaidThrough.String())
			if _, badBalance := money.Parse(b.Balance.String()); badNext != nil || badDate != nil || badBalance != nil {
				t.Errorf("%d cents through %s: %v, %v, %v", cents, through, badNext, badDate, badBalance)
			}
		}
	}
}

func TestAnyLedgerKeepsItsPromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cents := func(low, high int64) money.Amount {
			return money.FromCents(rapid.Int64Range(low, high).Draw(t, "cents"))
		}
		today := day("2026-01-01").AddDays(rapid.IntRange(0, 800).Draw(t, "today"))
		terms := rent.Terms{Rent: cents(500, 20000), Period: rapid.SampledFrom(rent.Periods).Draw(t, "period")}
		b := open(terms, cents(-30000, 60000), today.AddDays(rapid.IntRange(-120, 90).Draw(t, "through")), today)
		b.Settle()

		t.Repeat(map[string]func(*rapid.T){
			"rent never moves the date": func(t *rapid.T) {
				before := b.PaidThrough
				today = today.AddDays(rapid.IntRange(1, 70).Draw(t, "days"))
				b.until(today)
				charged := b.PaidThrough
				if b.Settle(); charged != before || b.PaidThrough != before || !b.Schedule.Next.After(today) {
					t.Fatalf("paid through %s, then %s, then %s; next %s", before, charged, b.PaidThrough, b.Schedule.Next)
				}
			},
			"a payment does as foretold": func(t *rapid.T) {
				payment, before := cents(1, 40000), b.PaidThrough
				want := b.Paying(payment)
				if b.pay(payment); !b.Equal(want) || b.PaidThrough.Before(before) {
					t.Fatalf("paid through %s, now %v, foretold %v", before, b.Standing, want)
				}
			},
			"a reversal restores the standing": func(t *rapid.T) {
				before := b.Standing
				b.pay(cents(1, 40000))
				if b.reverse(len(b.Entries)); !b.Equal(before) {
					t.Fatalf("%v became %v", before, b.Standing)
				}
			},
			"a fee": func(*rapid.T) { b.record(rent.Entry{Kind: rent.Charge, Amount: cents(1, 5000)}) },
			"": func(t *rapid.T) {
				if !b.Balance.IsPositive() && b.PaidThrough.Before(today) {
					t.Fatalf("nothing is owed on %s, yet it is paid through %s", today, b.PaidThrough)
				}
				goal := b.PaidThrough.AddDays(rapid.IntRange(1, 200).Draw(t, "goal"))
				least, _ := b.ToReach(goal)
				if b.Paying(least).PaidThrough.Before(goal) || !b.Paying(least.Sub(amount("0.01"))).PaidThrough.Before(goal) {
					t.Fatalf("%s is not the least that reaches %s", least, goal)
				}
			},
		})
	})
}
