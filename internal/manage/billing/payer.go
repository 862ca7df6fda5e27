package billing

import (
	"fmt"
	"slices"
	"strings"

	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// Payer is what a payment can be for: one unit, or all of a tenant's.
type Payer struct {
	Name   string // what to type
	Tenant string
	Units  []*domain.ListedUnit
	person bool
}

// UnitNames lists the payer's units.
func (p Payer) UnitNames() string {
	names := make([]string, len(p.Units))
	for i, u := range p.Units {
		names[i] = u.Name
	}
	return strings.Join(names, ", ")
}

// Usual returns what they are likeliest to pay: what they owe, or else the next rent.
func (p Payer) Usual() money.Amount {
	var owed, next money.Amount
	for _, u := range p.Units {
		if next = next.Add(u.Billing.Rent.NextRent()); u.Balance.IsPositive() {
			owed = owed.Add(u.Balance)
		}
	}
	if owed.IsPositive() {
		return owed
	}
	return next
}

// Payers returns each of the units, and then each of their tenants. Namesakes are told apart by their units.
func Payers(units []domain.ListedUnit) []Payer {
	var payers, tenants []Payer
	index, uses := map[domain.TenantID]int{}, map[string]int{}
	for i := range units {
		u := &units[i]
		label := u.Tenant.Label()
		payers = append(payers, Payer{Name: u.Name, Tenant: label, Units: []*domain.ListedUnit{u}})
		uses[text.Key(u.Name)]++
		if at, known := index[u.TenantID]; known {
			tenants[at].Units = append(tenants[at].Units, u)
		} else if u.TenantID != 0 {
			index[u.TenantID], tenants = len(tenants), append(tenants, Payer{label, label, []*domain.ListedUnit{u}, true})
			uses[text.Key(label)]++
		}
	}
	for _, t := range tenants {
		if uses[text.Key(t.Name)] > 1 {
			t.Name += " (" + t.UnitNames() + ")"
		}
		payers = append(payers, t)
	}
	return payers
}

// findPayer takes a whole name, or words that are in only one tenant's.
func findPayer(payers []Payer, typed string) (Payer, error) {
	key, words := text.Key(typed), text.Words(typed)
	if at := slices.IndexFunc(payers, func(p Payer) bool { return strings.EqualFold(p.Name, key) }); at >= 0 {
		return payers[at], nil
	}
	var found []Payer
	for _, p := range payers {
		if !p.person || len(words) == 0 {
			continue
		}
		if theirs := text.Words(p.Tenant); !slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(theirs, w) }) {
			found = append(found, p)
		}
	}
	switch len(found) {
	case 0:
		return Payer{}, fmt.Errorf("%q is not a rented unit or a tenant whose money is kept here", typed)
	case 1:
		return found[0], nil
	}
	return Payer{}, fmt.Errorf("%q fits %d tenants, such as those of %s and %s: give the unit or the whole name", typed, len(found), found[0].Units[0].Name, found[1].Units[0].Name)
}
