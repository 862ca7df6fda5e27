package explain

import (
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

// events are the changes that a summary names without their details. A unit counts under the first that fits.
var events = []struct {
	words string
	fits  func(*domain.UnitChange) bool
}{
	{"added ", func(u *domain.UnitChange) bool { return u.Created }},
	{"archived ", (*domain.UnitChange).Archives},
	{"restored ", func(u *domain.UnitChange) bool { return u.Before.Archived() && !u.After.Archived() }},
	{"moved a tenant into ", func(u *domain.UnitChange) bool { return u.Turnover && u.After.Occupied }},
	{"moved the tenant out of ", func(u *domain.UnitChange) bool { return u.Turnover }},
}

// aspects are what else can change about a unit, in the order that a summary names them.
var aspects = []struct {
	name    string
	differs func(before, after *domain.Unit) bool
}{
	{fact.Balance.String(), func(b, a *domain.Unit) bool { return !b.Balance.Equal(a.Balance) }},
	{fact.PaidThrough.String(), func(b, a *domain.Unit) bool { return b.PaidThrough != a.PaidThrough }},
	{fact.Lockout.String(), func(b, a *domain.Unit) bool { return b.Lockout != a.Lockout }},
	{fact.LockExempt.String(), func(b, a *domain.Unit) bool { return b.LockExempt != a.LockExempt }},
	{fact.Auction.String(), func(b, a *domain.Unit) bool { return b.Auction != a.Auction }},
	{fact.Unrentable.String(), func(b, a *domain.Unit) bool { return b.Unrentable != a.Unrentable }},
	{fact.MoveIn.String(), func(b, a *domain.Unit) bool { return b.MoveIn != a.MoveIn }},
	{fact.Name.String(), func(b, a *domain.Unit) bool { return b.Name != a.Name }},
	{"tenant record", func(b, a *domain.Unit) bool { return b.TenantID != a.TenantID || b.PMSTenantID != a.PMSTenantID }},
	{fact.Status.String(), func(b, a *domain.Unit) bool { return b.Status != a.Status }},
	{fact.Ledger.String(), func(b, a *domain.Unit) bool { return b.LedgerID != a.LedgerID }},
	{"source", func(b, a *domain.Unit) bool { return b.Source != a.Source || b.ExternalID != a.ExternalID }},
	{"override", func(b, a *domain.Unit) bool { return b.Override.Kind != a.Override.Kind }},
	{"hardware", func(b, a *domain.Unit) bool {
		return b.ZoneID != a.ZoneID || b.LockID != a.LockID || b.HasEntryPoint != a.HasEntryPoint
	}},
}

const maxAspectsNamed = 3

// Summary says what a batch changes: "Changed the balance and paid-through date of A108; A108 gained access".
func Summary(p *domain.Impact) string {
	var clauses []string
	say := func(before string, units []*domain.UnitChange, after string) {
		if len(units) > 0 {
			clauses = append(clauses, before+nameOrCount(units)+after)
		}
	}
	rest := p.Units
	for _, event := range events {
		var fitting []*domain.UnitChange
		fitting, rest = split(rest, event.fits)
		say(event.words, fitting, "")
	}
	what, edited := editsTo(rest)
	say("changed the "+what+" of ", edited, "")
	if corrected := correctedTenants(p.Tenants); corrected != "" {
		clauses = append(clauses, "changed the details of "+corrected)
	}
	if len(clauses) == 0 {
		clauses = append(clauses, "decided "+nameOrCount(rest)+" again")
	}
	losing, _ := split(rest, (*domain.UnitChange).LosesAccess)
	gaining, _ := split(rest, (*domain.UnitChange).GainsAccess)
	say("", losing, " lost access")
	say("", gaining, " gained access")
	clauses = append(clauses, KeyChanges(domain.KeysBeyond(p.Keys, p.Where(changesHands)))...)
	summary := strings.Join(clauses, "; ")
	return strings.ToUpper(summary[:1]) + summary[1:]
}

func changesHands(u *domain.UnitChange) bool { return u.LosesAccess() || u.GainsAccess() }

// editsTo names the aspects that differ on any of the units, and returns the units on which some do.
func editsTo(units []*domain.UnitChange) (what string, edited []*domain.UnitChange) {
	differs := make([]bool, len(aspects))
	edited, _ = split(units, func(u *domain.UnitChange) (some bool) {
		for i, aspect := range aspects {
			if aspect.differs(u.Before, &u.After) {
				differs[i], some = true, true
			}
		}
		return some
	})
	var names []string
	for i, aspect := range aspects {
		if differs[i] {
			names = append(names, aspect.name)
		}
	}
	if len(names) > maxAspectsNamed {
		names = append(names[:maxAspectsNamed-1], "other facts")
	}
	return text.List(names), edited
}

// correctedTenants names or counts the tenants on file whose records change, and is "" if there are none.
func correctedTenants(corrected []domain.Tenant) string {
	switch len(corrected) {
	case 0:
		return ""
	case 1:
		return corrected[0].Label()
	default:
		return text.Count(len(corrected), "tenant")
	}
}

func nameOrCount(units []*domain.UnitChange) string {
	if len(units) == 1 {
		return units[0].After.Name
	}
	return text.Count(len(units), "unit")
}

func split(units []*domain.UnitChange, test func(*domain.UnitChange) bool) (pass, fail []*domain.UnitChange) {
	for _, u := range units {
		if test(u) {
			pass = append(pass, u)
		} else {
			fail = append(fail, u)
		}
	}
	return pass, fail
}
