package explain

import (
	"strconv"
	"strings"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain"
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

// Day writes a day that is not past as people say it: "tomorrow", "on Saturday", "on Saturday, Jun 27".
func (f Formatter) Day(day, today civil.Date) string {
	switch ahead := day.DaysSince(today); {
	case ahead <= 0:
		return "today"
	case ahead == 1:
		return "tomorrow"
	case ahead < 7:
		return day.Format("on Monday")
	case ahead < 180:
		return "on " + f.Weekday(day)
	}
	return "on " + f.Date(day)
}

var entryWords = map[rent.Kind]string{rent.Fee: "Late fee", rent.HandedOver: "Handed over to the source", rent.Charge: "Charge", rent.Payment: "Payment", rent.Credit: "Credit", rent.WriteOff: "Written off", rent.Carried: "Carried to the new unit"}

// Entry names a line of a ledger.
func (f Formatter) Entry(e rent.Entry) string {
	switch {
	case e.Kind == rent.Due:
		return "Rent, " + f.MonthDay(e.From) + " to " + f.MonthDay(e.Through)
	case e.Kind == rent.Reversal:
		return "Reversal of entry " + strconv.Itoa(e.Reverses)
	case e.Kind == rent.Opening && e.Through.IsZero():
		return "Opening balance"
	case e.Kind == rent.Opening:
		return "Opening, paid through " + f.Date(e.Through)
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

var methodWords = map[rent.Method]string{rent.Cash: "Cash", rent.Cheque: "Cheque", rent.Card: "Card", rent.Transfer: "Bank transfer", rent.Other: "Other", "": "Not stated"}

// Method names a way to pay, as a country spells it.
func Method(method rent.Method, country string) string {
	if method == rent.Cheque && (country == "US" || country == "PR") {
		return "Check"
	}
	return methodWords[method]
}

// Receipt says how a payment came in, as "Cheque 1042, received Jul 2, 2026". It is "" if nothing is known.
func (f Formatter) Receipt(r rent.Receipt) string {
	how := r.Reference
	if r.Method != "" {
		how = strings.TrimSpace(Method(r.Method, f.country) + " " + how)
	}
	switch {
	case r.ReceivedOn.IsZero():
		return how
	case how == "":
		return "Received " + f.Date(r.ReceivedOn)
	}
	return how + ", received " + f.Date(r.ReceivedOn)
}

// LateFee writes a fee as "$10.00 after 5 days", and no fee as "none".
func (f Formatter) LateFee(fee rent.LateFee) string {
	amount, share := f.Money(fee.Flat), fee.Percent.String()+" of the rent"
	switch {
	case fee.IsZero():
		return "none"
	case fee.Flat.IsZero():
		amount = share
	case fee.Percent != 0:
		amount = "the greater of " + amount + " and " + share
	}
	return amount + " after " + text.Count(fee.Days, "day")
}

// Size writes a unit's size with a multiplication sign.
func Size(size string) string { return domain.SizeWith(size, "×") }
