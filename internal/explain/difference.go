package explain

import (
	"cmp"
	"strings"

	"hasp/internal/base/contact"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

// Difference is one thing about a unit that changed. An empty From or To means that it had or has none.
type Difference struct{ What, From, To string }

func (d Difference) String() string {
	return d.What + ": " + cmp.Or(d.From, "none") + " → " + cmp.Or(d.To, "none")
}

// Differences lists what changed between two moments of a unit, apart from its decision.
func (f Formatter) Differences(before, after domain.Snapshot) []Difference {
	var found []Difference
	compare := func(what string, value func(*domain.Snapshot) string) {
		if from, to := value(&before), value(&after); from != to {
			found = append(found, Difference{what, from, to})
		}
	}
	flag := func(what string, value func(*domain.Snapshot) bool) {
		compare(what, func(s *domain.Snapshot) string { return YesNo(value(s)) })
	}

	compare("Name", func(s *domain.Snapshot) string { return s.Name })
	compare("Size", func(s *domain.Snapshot) string { return Size(s.Size) })
	flag("Archived", func(s *domain.Snapshot) bool { return s.Archived })
	compare("Source", func(s *domain.Snapshot) string { return Source(s.Source.Type) })
	compare("Id at the source", func(s *domain.Snapshot) string { return s.ExternalID })
	flag("Rented", func(s *domain.Snapshot) bool { return s.Occupied })
	compare("Tenant", tenantOf)
	if before.TenantID == after.TenantID {
		compare("Phone", func(s *domain.Snapshot) string { return contact.FormatPhone(s.Tenant.Phone, f.country) })
		compare("Email", func(s *domain.Snapshot) string { return s.Tenant.Email })
	} else if tenantOf(&before) == tenantOf(&after) {
		found = append(found, Difference{"Tenant", tenantOf(&before), "another record of that name"})
	}
	compare("Move-in date", func(s *domain.Snapshot) string { return f.Date(s.MoveIn) })
	compare("Balance", func(s *domain.Snapshot) string { return f.Money(s.Balance) })
	compare("Paid through", func(s *domain.Snapshot) string { return f.Date(s.PaidThrough) })
	compare("Rent", func(s *domain.Snapshot) string { return f.Rent(s.Billing.Rent.Latest()) })
	compare("Last day", func(s *domain.Snapshot) string { return f.Date(s.Billing.LastDay) })
	flag("Lockout flag", func(s *domain.Snapshot) bool { return s.Lockout })
	flag("Exempt flag", func(s *domain.Snapshot) bool { return s.LockExempt })
	flag("Auction flag", func(s *domain.Snapshot) bool { return s.Auction })
	flag("Unrentable flag", func(s *domain.Snapshot) bool { return s.Unrentable })
	compare("PMS status", func(s *domain.Snapshot) string { return s.Status })
	compare("Ledger", func(s *domain.Snapshot) string { return s.LedgerID })
	compare("Override", func(s *domain.Snapshot) string {
		if s.Override.Kind == access.NoOverride {
			return ""
		}
		return f.Override(s.Override)
	})
	compare("Zone", func(s *domain.Snapshot) string { return s.ZoneName })
	compare("Lock", func(s *domain.Snapshot) string { return s.LockSerial })
	flag("Behind a gate", func(s *domain.Snapshot) bool { return s.HasEntryPoint })
	return found
}

// InBrief words a change in one clause, or as "" if only the decision moved. A move stands for all that came with it.
func (f Formatter) InBrief(before, after domain.Snapshot) string {
	switch {
	case before.Occupied && !after.Occupied:
		return cmp.Or(tenantOf(&before), "The tenant") + " was moved out"
	case !before.Occupied && after.Occupied:
		return cmp.Or(tenantOf(&after), "A tenant") + " was moved in"
	}
	var each []string
	for _, d := range f.Differences(before, after) {
		each = append(each, d.String())
	}
	return strings.Join(each, ", ")
}

func tenantOf(s *domain.Snapshot) string {
	if s.TenantID == 0 && s.PMSTenantID == "" {
		return ""
	}
	return domain.Tenant{Person: s.Tenant, ExternalID: s.PMSTenantID}.Label()
}

// YesNo writes a flag.
func YesNo(set bool) string {
	if set {
		return "Yes"
	}
	return "No"
}

var viaWords = map[domain.Via]string{
	domain.ViaSpreadsheet: "by spreadsheet", domain.ViaAPI: "through the API", domain.ViaSweep: "in a full sync",
	domain.ViaPoll: "in a quick sync", domain.ViaRefresh: "in a tenant refresh", domain.ViaWebhook: "by webhook",
	domain.ViaOwnPage: "on their own page", domain.ViaRent: "as rent fell due", domain.ViaClock: "as time passed",
}

// Author says who made a change, and through what if it was not by hand.
func Author(a domain.Author) string { return strings.TrimSpace(a.Name + " " + viaWords[a.Via]) }

// Facts lists facts by name, as a sentence does.
func Facts(kinds fact.Kinds) string {
	var names []string
	for _, kind := range kinds.List() {
		names = append(names, kind.String())
	}
	return text.List(names)
}
