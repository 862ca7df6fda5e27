package explain

import (
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
)

func TestDatesFollowTheCountry(t *testing.T) {
	day := civil.MustParse("2026-11-20")
	for country, want := range map[string][4]string{
		"US": {"Nov 20, 2026", "Nov 20", "Friday, Nov 20", "Nov 20, 2026, 12:00 am UTC"},
		"GB": {"20 Nov 2026", "20 Nov", "Friday 20 Nov", "20 Nov 2026, 12:00 am UTC"},
	} {
		f := At(domain.Place{Country: country, Zone: time.UTC})
		if got := [4]string{f.Date(day), f.MonthDay(day), f.Weekday(day), f.Time(day.Start(time.UTC))}; got != want {
			t.Errorf("%s: got %q, want %q", country, got, want)
		}
	}
}
