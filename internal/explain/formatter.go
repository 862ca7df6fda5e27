package explain

import (
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
)

// How dates and times are written for people.
const (
	DateLayout = "2 Jan 2006"
	TimeLayout = DateLayout + ", 3:04 pm MST"
)

// Formatter writes values as one facility's people read them.
type Formatter struct {
	currency money.Currency
	country  string
	zone     *time.Location
}

// At returns the formatter of a facility.
func At(place domain.Place) Formatter {
	return Formatter{money.CurrencyOf(place.Country), place.Country, place.Zone}
}

// Money writes an amount in the facility's currency.
func (f Formatter) Money(a money.Amount) string { return f.currency.Format(a) }

// Date writes a date so that no country misreads it.
func (f Formatter) Date(d civil.Date) string { return d.Format(DateLayout) }

// Time writes an instant on the facility's clock, and says which zone that is.
func (f Formatter) Time(t time.Time) string { return t.In(f.zone).Format(TimeLayout) }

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
