package rent

import (
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// Debt is part of a balance, and the day since which it has been owed.
type Debt struct {
	Since civil.Date
	Cents int64
}

// Debts lays the balance over the periods that have been charged since the paid-through date, and returns
// it oldest first. With no rent it is all owed since that date or, lacking one, since today.
func (a *Account) Debts(today civil.Date) (debts []Debt) {
	owed, s, oldest := a.Balance.Cents(), a.Schedule, a.PaidThrough.AddDays(1)
	if oldest.IsZero() || oldest.After(today) {
		oldest = today
	}
	for n := -1; owed > 0; n-- {
		debt := Debt{oldest, owed}
		if !s.IsZero() && s.start(n).After(oldest) && n > -maxAhead {
			debt = Debt{sooner(s.start(n), today), min(owed, s.Rent.Cents())}
		}
		debts, owed = append(debts, debt), owed-debt.Cents
	}
	slices.Reverse(debts)
	return debts
}

// Share divides a payment among one or more accounts: the oldest debt first, and then the rent that falls due soonest.
func Share(amount money.Amount, accounts []Account, today civil.Date) []money.Amount {
	type claim struct {
		Debt
		account int
	}
	var claims []claim
	for i := range accounts {
		a := &accounts[i]
		for _, debt := range a.Debts(today) {
			claims = append(claims, claim{debt, i})
		}
		if s, credit := a.Schedule, max(-a.Balance.Cents(), 0); !s.IsZero() {
			for n, claimed := s.coveredBy(credit), credit; n < maxAhead && claimed-credit < amount.Cents(); n++ {
				cost := s.cost(n + 1)
				claims, claimed = append(claims, claim{Debt{s.start(n), cost - claimed}, i}), cost
			}
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return a.Since.DaysSince(b.Since) })

	shares, left := make([]money.Amount, len(accounts)), amount.Cents()
	for _, c := range append(claims, claim{Debt{Cents: left}, 0}) {
		part := min(left, c.Cents)
		shares[c.account], left = shares[c.account].Add(money.FromCents(part)), left-part
	}
	return shares
}

func sooner(a, b civil.Date) civil.Date {
	if b.Before(a) {
		return b
	}
	return a
}
