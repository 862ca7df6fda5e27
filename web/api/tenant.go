package api

import (
	"hasp/internal/base/fault"
	"hasp/internal/source/partner"
	"hasp/internal/store"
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

func tenantDataOf(t *store.Tenant, locations *partner.Locations) (tenantData, error) {
	at, err := locations.ByID(t.LocationID)
	return tenantData{
		tenantIDsOf(t.ULID, t.ExternalID), orNull(t.FirstName), orNull(t.LastName), orNull(t.Phone), orNull(t.Email), locationIDsOf(at), "primary",
	}, err
}

func listTenants(c *call, tx *store.Tx) (reply, error) {
	q := c.query()
	page := q.page()
	id, _ := q.filter(tenantIDField...)
	at, err := q.location(tx, c.bearer.Reach)
	if err != nil {
		return reply{}, err
	}
	rows, total, err := tx.PortfolioTenants(c.bearer.Reach, at.ID, id, page)
	if err != nil {
		return reply{}, err
	}
	locations := partner.NewLocations(tx, c.bearer.Reach)
	list, err := shapeAll(rows, func(t *store.Tenant) (tenantData, error) { return tenantDataOf(t, locations) })
	return paged("Tenants listed.", list, page, total), err
}

func showTenant(c *call, tx *store.Tx) (reply, error) { return tenantReply(c, tx, "Tenant found.") }

func updateTenant(c *call, body *object) work {
	correction := partner.Correction{Person: body.person(), ExternalID: body.text(tenantIDField...)}
	return func(tx *store.Tx) (reply, error) {
		if err := partner.As(tx, c.bearer).Correct(c.id("tenant_id"), correction); err != nil {
			return reply{}, err
		}
		return tenantReply(c, tx, "Tenant updated.")
	}
}

func tenantReply(c *call, tx *store.Tx, message string) (reply, error) {
	tenant, err := tx.Tenant(c.bearer.Reach, c.id("tenant_id"))
	if err != nil {
		return reply{}, err
	}
	if tenant.MergedInto != 0 {
		return reply{}, fault.Missing("tenant")
	}
	data, err := tenantDataOf(&tenant, partner.NewLocations(tx, c.bearer.Reach))
	r := ok(message, data)
	r.locations = []store.LocationID{tenant.LocationID}
	return r, err
}
