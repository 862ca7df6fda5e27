package explain

import (
	"cmp"
	"strings"

	"hasp/internal/base/contact"
	"hasp/internal/base/text"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

// Difference is one thing about a unit that changed. An empty From or To means that it had or has none.
type Difference struct{ What, From, To string }

func (d Difference) String() string {
	return d.What + ": " + cmp.Or(d.From, "none") + " → " + cmp.Or(d.To, "none")
}

// Differences lists what changed between two moments of a unit, apart from its decision.
func (v Voice) Differences(before, after store.Snapshot) []Difference {
	var found []Difference
	compare := func(what string, value func(*store.Snapshot) string) {
		if from, to := value(&before), value(&after); from != to {
			found = append(found, Difference{what, from, to})
		}
	}
	flag := func(what string, value func(*store.Snapshot) bool) {
		compare(what, func(s *store.Snapshot) string { return YesNo(value(s)) })
	}

	compare("Name", func(s *store.Snapshot) string { return s.Name })
	flag("Archived", func(s *store.Snapshot) bool { return s.Archived })
	compare("Source", func(s *store.Snapshot) string { return Source(s.Source.Type) })
	compare("Id at the source", func(s *store.Snapshot) string { return s.ExternalID })
	flag("Rented", func(s *store.Snapshot) bool { return s.Occupied })
	compare("Tenant", tenantOf)
	if before.TenantID == after.TenantID {
		compare("Phone", func(s *store.Snapshot) string { return contact.FormatPhone(s.Tenant.Phone, v.country) })
		compare("Email", func(s *store.Snapshot) string { return s.Tenant.Email })
	} else if tenantOf(&before) == tenantOf(&after) {
		found = append(found, Difference{"Tenant", tenantOf(&before), "another record of that name"})
	}
	compare("Move-in date", func(s *store.Snapshot) string { return v.Date(s.MoveIn) })
	compare("Balance", func(s *store.Snapshot) string { return v.Money(s.Balance) })
	compare("Paid through", func(s *store.Snapshot) string { return v.Date(s.PaidThrough) })
	compare("Rent", func(s *store.Snapshot) string { return v.Rent(s.Billing.Rent.Terms) })
	compare("Last day", func(s *store.Snapshot) string { return v.Date(s.Billing.LastDay) })
	flag("Lockout flag", func(s *store.Snapshot) bool { return s.Lockout })
	flag("Exempt flag", func(s *store.Snapshot) bool { return s.LockExempt })
	flag("Auction flag", func(s *store.Snapshot) bool { return s.Auction })
	flag("Unrentable flag", func(s *store.Snapshot) bool { return s.Unrentable })
	compare("PMS status", func(s *store.Snapshot) string { return s.Status })
	compare("Ledger", func(s *store.Snapshot) string { return s.LedgerID })
	compare("Override", func(s *store.Snapshot) string {
		if s.Override.Kind == access.NoOverride {
			return ""
		}
		return v.Override(s.Override)
	})
	compare("Zone", func(s *store.Snapshot) string { return s.ZoneName })
	compare("Lock", func(s *store.Snapshot) string { return s.LockSerial })
	flag("Behind a gate", func(s *store.Snapshot) bool { return s.HasEntryPoint })
	return found
}

func tenantOf(s *store.Snapshot) string {
	if s.TenantID == 0 && s.PMSTenantID == "" {
		return ""
	}
	return store.Tenant{Person: s.Tenant, ExternalID: s.PMSTenantID}.Label()
}

// YesNo writes a flag.
func YesNo(set bool) string {
	if set {
		return "Yes"
	}
	return "No"
}

var viaWords = map[store.Via]string{
	store.ViaSpreadsheet: "by spreadsheet", store.ViaAPI: "through the API", store.ViaSweep: "in a full sync",
	store.ViaPoll: "in a quick sync", store.ViaRefresh: "in a tenant refresh", store.ViaWebhook: "by webhook",
	store.ViaRent: "as rent fell due", store.ViaClock: "as time passed",
}

// Author says who made a change, and through what if it was not by hand.
func Author(a store.Author) string { return strings.TrimSpace(a.Name + " " + viaWords[a.Via]) }

// Facts lists facts by name, as a sentence does.
func Facts(kinds fact.Kinds) string {
	var names []string
	for _, kind := range kinds.List() {
		names = append(names, kind.String())
	}
	return text.List(names)
}
