package rent_test

import (
	"testing"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain/rent"
)

func TestRewindingRestoresTheSchedule(t *testing.T) {
	first, _ := civil.Parse("2026-01-31")
	terms := func(amount string, period rent.Period) rent.Terms {
		return rent.Terms{Rent: money.MustParse(amount), Period: period}
	}
	monthly := terms("100", rent.Monthly).From(first)
	for name, schedule := range map[string]rent.Schedule{
		"monthly":        monthly,
		"weekly":         terms("25", rent.Weekly).From(first),
		"a rise":         monthly.With(terms("120", rent.Monthly), first.AddDays(100)),
		"another period": terms("25", rent.Weekly).From(first).With(terms("100", rent.FourWeekly), first.AddDays(100)),
	} {
		account := rent.Account{Schedule: schedule}
		for n := range schedule.Begun(first.AddDays(365)) {
			entry := account.ChargeNext()
			entry.Number = n + 1
			account.Entries = append(account.Entries, entry)
		}
		account.Rewind(account.ChargedEarly(first.AddDays(-1)))
		if !account.Schedule.Equal(schedule) {
			t.Errorf("%s: got %+v, want %+v", name, account.Schedule, schedule)
		}
	}
}
