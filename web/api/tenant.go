package api

import (
	"hasp/internal/domain"
	"hasp/internal/source/partner"
)

type tenantData struct {
	tenantIDs
	FirstName   *string `json:"first_name"`
	LastName    *string `json:"last_name"`
	PhoneNumber *string `json:"phone_number"`
	Email       *string `json:"email"`
	locationIDs
	Type string `json:"type"`
}

func tenantDataOf(placed domain.PlacedTenant) tenantData {
	t := &placed.Found
	return tenantData{
		tenantIDsOf(t.ULID, t.ExternalID), orNull(t.FirstName), orNull(t.LastName), orNull(t.Phone), orNull(t.Email), locationIDsOf(placed.Location), "primary",
	}
}

func (a *api) listTenants(c *call) (reply, error) {
	q := c.query()
	filter, _ := q.filter(tenantIDField...)
	query, err := q.list(c.bearer.Reach)
	if err != nil {
		return reply{}, err
	}
	list, err := a.Portfolio.Tenants(c.Context(), query, filter)
	return paged("Tenants listed.", list, query.Page, tenantDataOf), err
}

func (a *api) showTenant(c *call) (reply, error) {
	tenant, err := a.Portfolio.Tenant(c.Context(), c.bearer.Reach, c.id("tenant_id"))
	return ok("Tenant found.", tenantDataOf(tenant)), err
}

func (a *api) updateTenant(c *call, body *object) (reply, error) {
	write := partner.Correct(c.bearer, c.id("tenant_id"), partner.Correction{Person: body.person(), ExternalID: body.text(tenantIDField...)})
	return once(a, c, body, write, func(t domain.PlacedTenant) reply { return ok("Tenant updated.", tenantDataOf(t)) })
}
