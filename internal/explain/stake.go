package explain

import (
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// AtStake lists what would end with a unit's tenancy, the weightiest first.
func (f Formatter) AtStake(u *domain.Unit) (things []string) {
	add := func(has bool, thing string) {
		if has {
			things = append(things, thing)
		}
	}
	add(u.Override.Kind == access.LockoutOverride, "a manager's lockout")
	add(u.Override.Kind == access.ExemptOverride, "a manager's let-in")
	add(u.Balance.IsPositive(), f.Money(u.Balance)+" owing")
	add(u.Balance.Neg().IsPositive(), f.Money(u.Balance.Neg())+" in credit")
	add(!u.PaidThrough.IsZero(), "paid through "+f.Date(u.PaidThrough))
	add(u.Lockout, "the lockout flag")
	add(u.Auction, "the auction flag")
	add(u.LockExempt, "the exempt flag")
	add(!u.Billing.Rent.IsZero(), "the rent")
	return things
}
