package e2e

import (
	"strings"
	"testing"

	"hasp/e2e/harness"
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// helpdesk is a location whose tenants phone in, and the people who answer.
type helpdesk struct {
	*harness.Site
	company domain.Company
	place   domain.Location
	support *harness.Client
	manager *harness.Client
}

func openHelpdesk(t *testing.T, policy ...string) helpdesk {
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	return helpdeskAt(site, company, site.Location(company, "Wharf Street", policy...))
}

func helpdeskAt(site *harness.Site, company domain.Company, place domain.Location) helpdesk {
	return helpdesk{site, company, place, site.As(company, permission.Support), site.As(company, permission.Manager)}
}

// day returns the date so many days from today at the facility.
func (h helpdesk) day(offset int) civil.Date {
	return civil.Of(h.Clock.Now(), h.place.Policy.Zone).AddDays(offset)
}

// owing is a balance in dollars that has been overdue for so many days.
func (h helpdesk) owing(dollars int64, days int) fact.Update {
	return fact.Update{Balance: fact.Set(money.FromCents(dollars * 100)), PaidThrough: fact.Set(h.day(-days))}
}

func (h helpdesk) run(batch apply.Batch) *apply.Plan {
	h.T.Helper()
	batch.Location, batch.Author = h.place.ID, permission.CommandLine(h.company.ID).Author
	plan, err := store.Writing(h.T.Context(), h.DB, func(tx *store.Tx) (*apply.Plan, error) { return apply.RunWhole(tx, batch) })
	h.Must(err)
	return plan
}

// let adds a unit behind the gate, rented to a tenant.
func (h helpdesk) let(name string, tenant apply.Tenant, facts fact.Update) *domain.UnitChange {
	h.T.Helper()
	facts.Occupied = fact.Set(true)
	change := apply.Change{Name: fact.Set(name), Listed: fact.Set(true), Tenant: fact.Set(tenant), Update: facts}
	return h.run(apply.Batch{Changes: []apply.Change{change}}).Results[0].Unit
}

// newcomer is a tenant who has no record yet.
func newcomer(name, phone string) apply.Tenant {
	first, last, _ := strings.Cut(name, " ")
	return apply.Tenant{Details: fact.Details{FirstName: fact.Set(first), LastName: fact.Set(last), Phone: fact.Set(phone)}}
}

func holderOf(u *domain.UnitChange) apply.Tenant { return apply.Tenant{ID: u.After.TenantID} }

func tenantPath(u *domain.UnitChange) string { return "/tenants/" + u.TenantAfter.ULID }

func unitElement(u *domain.UnitChange) string { return `[data-unit="` + u.After.ULID + `"]` }
