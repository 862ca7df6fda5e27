package explain

import (
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

// AtStake lists what would end with a unit's tenancy, the weightiest first.
func (f Formatter) AtStake(u *domain.Unit) []string {
	things := f.standing(u, fact.All, true)
	if !u.Billing.Rent.IsZero() {
		things = append(things, "the rent")
	}
	return things
}

// KeptInDoubt lists what a unit still has from a tenant who may have left.
func (f Formatter) KeptInDoubt(u *domain.Unit) []string {
	return f.standing(u, u.Doubt.Facts, u.Doubt.Override)
}

func (f Formatter) standing(u *domain.Unit, facts fact.Kinds, override bool) (things []string) {
	add := func(has bool, thing string) {
		if has {
			things = append(things, thing)
		}
	}
	add(override && u.Override.Kind == access.LockoutOverride, "a manager's lockout")
	add(override && u.Override.Kind == access.ExemptOverride, "a manager's let-in")
	add(facts.Has(fact.Balance) && u.Balance.IsPositive(), f.Money(u.Balance)+" owing")
	add(facts.Has(fact.Balance) && u.Balance.Neg().IsPositive(), f.Money(u.Balance.Neg())+" in credit")
	add(facts.Has(fact.PaidThrough) && !u.PaidThrough.IsZero(), "the paid-through date")
	add(facts.Has(fact.Lockout) && u.Lockout, "the lockout flag")
	add(facts.Has(fact.Auction) && u.Auction, "the auction flag")
	add(facts.Has(fact.LockExempt) && u.LockExempt, "the exempt flag")
	return things
}
