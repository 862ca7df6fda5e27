package domain

import "hasp/internal/domain/access"

// Caution is a result of a change that a manager may not mean, though it takes no key away.
type Caution uint8

// The cautions.
const (
	AdmitsDebtor   Caution = iota // a let-in opens a unit that is in auction
	GivesNoKey                    // somebody moves into a unit that is unrentable or in auction
	DebtNeverLocks                // a balance loses the date from which it would lock the unit
	RentStops                     // archiving stops the rent
	OwesFromBefore                // the new tenant left another stay owing
)

// Cautions returns what a form should point out about the change.
func (u *UnitChange) Cautions() (cautions []Caution) {
	b, a := u.Before, &u.After
	for caution, applies := range [...]bool{
		AdmitsDebtor:   u.GainsAccess() && a.Auction && a.Decision.Outcome == access.SystemExempt,
		GivesNoKey:     u.Turnover && a.Occupied && (a.Decision.Outcome == access.Unrentable || a.Decision.Outcome == access.Auction),
		DebtNeverLocks: !u.Turnover && a.Balance.IsPositive() && a.PaidThrough.IsZero() && !b.PaidThrough.IsZero(),
		RentStops:      u.Archives() && !b.Billing.Rent.IsZero(),
		OwesFromBefore: u.FormerDebt.IsPositive(),
	} {
		if applies {
			cautions = append(cautions, Caution(caution))
		}
	}
	return cautions
}

// NeedsCaution reports whether there is anything to point out.
func (u *UnitChange) NeedsCaution() bool { return len(u.Cautions()) > 0 }
