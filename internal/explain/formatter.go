package explain

import (
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
)

// layouts name the month, so that no date can be misread in another country.
type layouts struct{ monthDay, weekday, date, time string }

var (
	dayFirst   = layouts{"2 Jan", "Monday 2 Jan", "2 Jan 2006", "2 Jan 2006, 3:04 pm MST"}
	monthFirst = layouts{"Jan 2", "Monday, Jan 2", "Jan 2, 2006", "Jan 2, 2006, 3:04 pm MST"}
)

// Formatter writes values as one facility's people read them.
type Formatter struct {
	currency money.Currency
	country  string
	zone     *time.Location
	layouts  *layouts
}

// At returns the formatter of a facility.
func At(place domain.Place) Formatter {
	f := Formatter{money.CurrencyOf(place.Country), place.Country, place.Zone, &dayFirst}
	if civil.MonthFirst(place.Country) {
		f.layouts = &monthFirst
	}
	return f
}

// Money writes an amount in the facility's currency.
func (f Formatter) Money(a money.Amount) string { return f.currency.Format(a) }

// Date writes a date in the country's order: "Jun 15, 2026" or "15 Jun 2026".
func (f Formatter) Date(d civil.Date) string { return d.Format(f.layouts.date) }

// MonthDay is Date without the year.
func (f Formatter) MonthDay(d civil.Date) string { return d.Format(f.layouts.monthDay) }

// Weekday is MonthDay after the day of the week.
func (f Formatter) Weekday(d civil.Date) string { return d.Format(f.layouts.weekday) }

// Time writes an instant on the facility's clock, and says which zone that is.
func (f Formatter) Time(t time.Time) string { return t.In(f.zone).Format(f.layouts.time) }

// Hours writes when a zone is open: "6:00 am to 10:00 pm", or "All day".
func Hours(zone domain.Zone) string {
	opens, err := time.Parse("15:04", zone.AccessStart)
	if err != nil {
		return "All day"
	}
	closes, _ := time.Parse("15:04", zone.AccessEnd) // a zone has both times or neither
	return opens.Format("3:04 pm") + " to " + closes.Format("3:04 pm")
}

func lowerFirst(s string) string { return strings.ToLower(s[:1]) + s[1:] }
