package api

import (
	"cmp"
	"regexp"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/report/portfolio"
	"hasp/internal/source/partner"
)

type tenantData struct {
	tenantIDs
	FirstName   *string `json:"first_name"`
	LastName    *string `json:"last_name"`
	PhoneNumber *string `json:"phone_number"`
	Email       *string `json:"email"`
	locationIDs
	Type      string  `json:"type"`
	CreatedAt *string `json:"created_at"`
	UpdatedAt *string `json:"updated_at"`
}

// primary is the only type of tenant that Hasp has.
const primary = "primary"

type listedTenantData struct {
	tenantData
	Memberships []membershipData `json:"memberships"`
}

type membershipData struct {
	ID               string  `json:"id"`
	Name             *string `json:"name"`
	ExternalTenantID *string `json:"external_tenant_id"`
	LocationID       string  `json:"location_id"`
	Type             string  `json:"type"`
	IsSecondary      bool    `json:"is_secondary"`
}

func listedTenantDataOf(tenant portfolio.ListedTenant) listedTenantData {
	data := listedTenantData{tenantData: tenantDataOf(tenant.PlacedTenant)}
	for _, record := range tenant.Records {
		t := &record.Found
		data.Memberships = append(data.Memberships, membershipData{
			ID: t.ULID, Name: text.OrNil(t.FullName()), ExternalTenantID: text.OrNil(t.ExternalID), LocationID: record.Location.ULID, Type: primary,
		})
	}
	return data
}

func tenantDataOf(placed domain.PlacedTenant) tenantData {
	t := &placed.Found
	return tenantData{
		tenantIDsOf(t.ULID, t.ExternalID), text.OrNil(t.FirstName), text.OrNil(t.LastName), text.OrNil(t.Phone), text.OrNil(t.Email), locationIDsOf(placed.Location), primary,
		instant(t.CreatedAt), cmp.Or(instant(t.UpdatedAt), instant(t.CreatedAt)),
	}
}

func (a *api) listTenants(c *call) (reply, error) {
	q := c.query()
	filter := tenantFilter(q)
	return listed(c, q, "Tenants listed.", func(page portfolio.Query) (portfolio.List[portfolio.ListedTenant], error) {
		return a.Portfolio.Tenants(c.Context(), page, filter)
	}, listedTenantDataOf)
}

func tenantFilter(q *query) (filter portfolio.TenantFilter) {
	filter.ExternalID, _ = q.identifier(tenantIDField...)
	phone, key := q.identifier("phone_number", "phone")
	if filter.PhoneDigits = notDigit.ReplaceAllString(phone, ""); phone != "" && filter.PhoneDigits == "" {
		q.matchNothing(key + " has no digits, so nothing matches.")
	}
	if kind, key := q.filter("type"); kind != "" && !strings.EqualFold(kind, primary) {
		q.matchNothing("Every tenant is primary, so nothing matches " + key + ".")
	}
	return filter
}

var notDigit = regexp.MustCompile(`\D`)

func (a *api) showTenant(c *call) (reply, error) {
	tenant, err := a.Portfolio.Tenant(c.Context(), c.bearer.Reach, c.id("tenant_id"))
	return ok("Tenant found.", tenantDataOf(tenant)), err
}

func (a *api) updateTenant(c *call, body *object) (reply, error) {
	write := partner.Correct(c.bearer, c.id("tenant_id"), partner.Correction{Person: body.person(), ExternalID: body.text(tenantIDField...)})
	return once(a, c, body, write, func(t domain.PlacedTenant) reply { return ok("Tenant updated.", tenantDataOf(t)) })
}
