package unit

import (
	"cmp"

	"hasp/internal/explain"
	"hasp/internal/report/units"
)

// MovingOut words a move-out, with whose it is and what they leave.
func MovingOut(d *units.Detail) Confirmation {
	format := explain.At(d.Place)
	words := "This ends the tenancy of " + cmp.Or(d.Tenant.FullName(), "the tenant") + ", with its rent, flags and override."
	switch {
	case d.Balance.IsPositive():
		words += " They owe " + format.Money(d.Balance) + ", which stays on their page until it is paid or written off."
	case d.Balance.IsNegative():
		words += " They are " + format.Money(d.Balance.Neg()) + " in credit, which stays on their page."
	}
	return Confirmation{Title: "Move the tenant out of %s?", Submit: "Move out", Text: words}
}

// Restoring words the return of an archived unit.
func Restoring(d *units.Detail) Confirmation {
	words := "It comes back with the tenant, facts and lock that it had."
	if d.Occupied && d.Billing.Ledger.Entries > 0 {
		words += " Archiving stops the rent, so none is charged until you start it again."
	}
	return Confirmation{Title: "Restore %s?", Submit: "Restore", Text: words}
}
