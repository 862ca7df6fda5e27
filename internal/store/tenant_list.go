package store

import (
	"cmp"
	"slices"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// TenantIDs returns a page of a group of tenants, and whether there are more. Former tenants
// come in the order that they left, the latest first, and the other groups by name.
func (tx *Tx) TenantIDs(scope domain.Scope, group domain.TenantGroup, page domain.Page) (ids []domain.TenantID, more bool, err error) {
	c, from, order := withinNarrowed(scope, scope.Limited, "t.company_id", "t.location_id"), "tenants t", "t.search_text, t.id"
	switch group {
	case domain.PresentTenants:
		c.add(stillRenting)
	case domain.FormerTenants:
		c, from, order = within(scope, "y.company_id", "y.location_id"), "tenancies y JOIN tenants t ON t.id = y.tenant_id", "y.ended_at DESC, y.id DESC"
		c.add("y.ended_at IS NOT NULL").add("NOT" + stillRenting).add("y.id = (" + lastLeft + ")")
	default:
	}
	c.add("t.merged_into IS NULL")
	query := `SELECT t.id FROM ` + from + c.where() + ` ORDER BY ` + order + c.limitFrom((page.Number-1)*page.Size, page.Size+1)
	ids, err = list(tx, single[domain.TenantID], query, c.args...)
	return ids[:min(len(ids), page.Size)], len(ids) > page.Size, err
}

// lastLeft selects the tenancy of t's that ended last.
const lastLeft = `SELECT z.id FROM tenancies z WHERE z.tenant_id = t.id AND z.ended_at IS NOT NULL ORDER BY z.ended_at DESC, z.id DESC LIMIT 1`

// ListedTenants returns the tenants that rows in hand refer to, in the same order.
func (tx *Tx) ListedTenants(ids []domain.TenantID) ([]domain.ListedTenant, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	c := new(conditions)
	oneOf(c, "t.id", ids)
	tenants, err := list(tx, func(t *domain.ListedTenant) []any {
		return append(tenantTable.fields(&t.Tenant),
			&t.Place.ULID, &t.Place.Name, &t.Place.Country, timezone{&t.Place.Zone}, optional(&t.LastUnit), &t.LeftAt)
	}, `SELECT `+tenantTable.of("t")+`, l.ulid, l.name, l.country, l.timezone, u.name, y.ended_at
		FROM tenants t JOIN locations l ON l.id = t.location_id
		LEFT JOIN tenancies y ON y.id = (`+lastLeft+`) LEFT JOIN units u ON u.id = y.unit_id`+c.where(), c.args...)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(tenants, func(a, b domain.ListedTenant) int {
		return cmp.Compare(slices.Index(ids, a.ID), slices.Index(ids, b.ID))
	})
	held, err := tx.unitsHeldBy(ids)
	for i := range tenants {
		tenants[i].Units = held[tenants[i].ID]
	}
	return tenants, err
}

func (tx *Tx) unitsHeldBy(tenants []domain.TenantID) (map[domain.TenantID][]domain.HeldUnit, error) {
	c := new(conditions).add("occupied = TRUE AND archived_at IS NULL")
	oneOf(c, "tenant_id", tenants)
	held := map[domain.TenantID][]domain.HeldUnit{}
	var tenant domain.TenantID
	var unit domain.HeldUnit
	var state access.State
	var reason access.Reason
	err := tx.each([]any{&tenant, &unit.ULID, &unit.Name, optional(&state), optional(&reason)}, func() (err error) {
		unit.Outcome, err = access.OutcomeOf(state, reason, true)
		held[tenant] = append(held[tenant], unit)
		return err
	}, `SELECT tenant_id, ulid, name, access_state, access_reason FROM units`+c.where()+` ORDER BY tenant_id, sort_key, id`, c.args...)
	return held, err
}
