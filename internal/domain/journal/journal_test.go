package journal_test

import (
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/journal"
	"hasp/internal/domain/rent"
)

type entry struct {
	daysAgo  int
	kind     rent.Kind
	cents    int64
	reverses int
}

func TestAgeing(t *testing.T) {
	now := time.Date(2026, time.June, 15, 12, 0, 0, 0, time.UTC)
	for about, c := range map[string]struct {
		entries []entry
		want    [5]int64 // each band, and then the credit
	}{
		"both sides of each edge": {[]entry{
			{90, rent.Charge, 1, 0}, {89, rent.Charge, 2, 0}, {60, rent.Charge, 4, 0}, {59, rent.Charge, 8, 0},
			{30, rent.Charge, 16, 0}, {29, rent.Charge, 32, 0}, {0, rent.Charge, 64, 0},
		}, [5]int64{96, 24, 6, 1, 0}},
		"a payment covers the oldest first": {[]entry{{95, rent.Charge, 50, 0}, {40, rent.Charge, 50, 0}, {1, rent.Payment, -70, 0}}, [5]int64{0, 30, 0, 0, 0}},
		"a bounced payment leaves the debt as old as it was": {[]entry{
			{70, rent.Charge, 50, 0}, {20, rent.Payment, -50, 0}, {2, rent.Reversal, 50, 2},
		}, [5]int64{0, 0, 50, 0, 0}},
		"a waived fee does not make an old debt young": {[]entry{
			{70, rent.Charge, 50, 0}, {20, rent.Fee, 10, 0}, {2, rent.Reversal, -10, 2},
		}, [5]int64{0, 0, 50, 0, 0}},
		"paid ahead":                     {[]entry{{40, rent.Charge, 50, 0}, {1, rent.Payment, -80, 0}}, [5]int64{0, 0, 0, 0, -30}},
		"a later payment is not counted": {[]entry{{40, rent.Charge, 50, 0}, {-1, rent.Payment, -50, 0}}, [5]int64{0, 50, 0, 0, 0}},
	} {
		t.Run(about, func(t *testing.T) {
			ledger, balance := make([]domain.BookedEntry, len(c.entries)), int64(0)
			for i, e := range c.entries {
				balance += e.cents
				booked := &ledger[i]
				booked.Number, booked.Kind, booked.Reverses, booked.At = i+1, e.kind, e.reverses, now.AddDate(0, 0, -e.daysAgo)
				booked.Amount, booked.Balance = money.FromCents(e.cents), money.FromCents(balance)
			}
			ageing := journal.Age(journal.Lines(ledger, time.UTC), civil.Of(now, time.UTC))
			got := [5]int64{4: ageing.Credit.Cents()}
			for band, owed := range ageing.Owed {
				got[band] = owed.Cents()
			}
			if got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}
