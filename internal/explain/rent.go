package explain

import (
	"strconv"

	"hasp/internal/base/civil"
	"hasp/internal/domain/rent"
)

var periodWords = map[rent.Period]string{rent.Monthly: "a month", rent.FourWeekly: "every four weeks", rent.Weekly: "a week"}

// Rent writes terms as "$84.00 a month", and no rent as "".
func (f Formatter) Rent(terms rent.Terms) string {
	if terms.Period == "" {
		return ""
	}
	return f.Money(terms.Rent) + " " + periodWords[terms.Period]
}

// Day writes a day that is not past as people say it: "tomorrow", "on Saturday", "on Saturday 27 Jun".
func Day(day, today civil.Date) string {
	switch ahead := day.DaysSince(today); {
	case ahead <= 0:
		return "today"
	case ahead == 1:
		return "tomorrow"
	case ahead < 7:
		return day.Format("on Monday")
	case ahead < 180:
		return day.Format("on Monday 2 Jan")
	}
	return day.Format("on 2 Jan 2006")
}

var entryWords = map[rent.Kind]string{rent.Charge: "Charge", rent.Payment: "Payment", rent.Credit: "Credit", rent.WriteOff: "Written off", rent.Carried: "Carried to the new unit"}

// Entry names a line of a ledger.
func Entry(e rent.Entry) string {
	switch {
	case e.Kind == rent.Due:
		return "Rent, " + e.From.Format("2 Jan") + " to " + e.Through.Format("2 Jan")
	case e.Kind == rent.Reversal:
		return "Reversal of entry " + strconv.Itoa(e.Reverses)
	case e.Kind == rent.Opening && e.Through.IsZero():
		return "Opening balance"
	case e.Kind == rent.Opening:
		return "Opening, paid through " + e.Through.Format("2 Jan 2006")
	}
	return entryWords[e.Kind]
}

// Remainder warns of a small amount that holds the paid-through date back. It is "" if there is none.
func (f Formatter) Remainder(account rent.Account) string {
	amount, small := account.Remainder()
	if !small || account.PaidThrough.IsZero() || amount.GreaterThan(account.Balance) {
		return ""
	}
	return "Only " + f.Money(amount) + " holds the paid-through date at " + f.Date(account.PaidThrough) +
		", and grace is counted from then. Collect it, or give a credit."
}
