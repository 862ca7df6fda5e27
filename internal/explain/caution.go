package explain

import (
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// Caution words something about a change that a manager may not mean.
func (f Formatter) Caution(c domain.Caution, u *domain.UnitChange) string {
	name, tenant := u.After.Name, u.TenantAfter.Label()
	switch c {
	case domain.AdmitsDebtor:
		return name + " is in auction. This lets " + tenant + " in, who could then take the goods away."
	case domain.GivesNoKey:
		return name + " is " + Phrase(u.After.Decision.Outcome) + ", so " + tenant + " gets no key until that flag is cleared."
	case domain.DebtNeverLocks:
		return "With no paid-through date, the " + f.Money(u.After.Balance) + " owed on " + name + " will never lock it."
	case domain.RentStops:
		return "The rent of " + name + ", " + f.Rent(u.Before.Billing.Rent.Terms) + ", stops. Restoring the unit does not start it again."
	default:
		return tenant + " still owes " + f.Money(u.FormerDebt) + " from an earlier stay. That debt locks nothing."
	}
}

// Past these, a policy lets an ordinary debt run for so long that it is likely a slip of the finger.
const lenientGraceDays = 180

var lenientThreshold = money.FromCents(1000_00)

// Leniency warns of settings under which debts lock next to nobody.
func (f Formatter) Leniency(p access.Policy) (warnings []string) {
	if p.GraceDays >= lenientGraceDays {
		warnings = append(warnings, "No debt locks anyone until it is "+text.Count(p.GraceDays, "day")+" old.")
	}
	if !lenientThreshold.GreaterThan(p.BalanceThreshold) {
		warnings = append(warnings, "A debt of up to "+f.Money(p.BalanceThreshold)+" never locks anyone, however old.")
	}
	return warnings
}
