package store

import (
	"cmp"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// KnownUnit is a unit that a partner or PMS has an id for.
type KnownUnit struct {
	ID         domain.UnitID
	LocationID domain.LocationID
	Source     domain.SourceType
	ExternalID string
	Tenant     string // the source's id for its tenant
	TenantID   domain.TenantID
}

// UnitsKnownAs returns a company's units that have any of those ids: a partner's, and a PMS's unless archived.
func (tx *Tx) UnitsKnownAs(company domain.CompanyID, externalIDs []string) ([]KnownUnit, error) {
	c := new(conditions).add("company_id = ?", company).add("(source_type = "+textArg+" OR archived_at IS NULL)", string(domain.Push))
	oneOf(c, "crm_unit_id", externalIDs)
	fields := func(u *KnownUnit) []any {
		return []any{&u.ID, &u.LocationID, &u.Source, &u.ExternalID, optional(&u.Tenant), &u.TenantID}
	}
	return list(tx, fields, `SELECT id, location_id, source_type, crm_unit_id, pms_tenant_id, tenant_id FROM units`+c.where(), c.args...)
}

// PartnerTenants returns the records in scope that a partner knows by any of those ids.
func (tx *Tx) PartnerTenants(scope domain.Scope, externalIDs ...string) ([]domain.Tenant, error) {
	c := within(scope, "t.company_id", "t.location_id + 0").add("t.source_type = ?", string(domain.Push))
	oneOf(c, "t.external_id", externalIDs)
	return list(tx, tenantTable.fields, selectTenants+c.where()+` ORDER BY t.external_id, t.location_id`, c.args...)
}

// PortfolioUnits returns a page of the units in scope, one location after another, and how many there are in all.
// The filter may name a location, a state and a reason. The kept counts skip whole locations, so a late page costs no more than the first.
func (tx *Tx) PortfolioUnits(scope domain.Scope, filter domain.UnitFilter, page domain.Page) (_ []domain.PlacedUnit, total int, err error) {
	var units []domain.ListedUnit
	shares, err := tx.unitsByLocation(scope, filter)
	if err != nil {
		return nil, 0, err
	}
	first := (page.Number - 1) * page.Size
	for _, share := range shares {
		if skip := max(0, first-total); skip < share.units && len(units) < page.Size {
			filter.Location = share.location
			c := unitConditions(filter, domain.Everything)
			ids := `SELECT u.id FROM units u` + c.where() + ` ORDER BY u.sort_key, u.id` + c.limitFrom(skip, page.Size)
			more, err := list(tx, listedUnitFields, selectListedUnits+` WHERE u.id IN (`+ids+`) ORDER BY u.sort_key, u.id`, c.args...)
			if err != nil {
				return nil, 0, err
			}
			units = append(units, more[:min(len(more), page.Size-len(units))]...)
		}
		total += share.units
	}
	placed, err := place(tx, units, func(u *domain.ListedUnit) domain.LocationID { return u.LocationID })
	return placed, total, err
}

type locationShare struct {
	location domain.LocationID
	units    int
}

func (tx *Tx) unitsByLocation(scope domain.Scope, filter domain.UnitFilter) ([]locationShare, error) {
	var outcomes []string
	for o := range access.Outcome(access.OutcomeCount) {
		if filter.Admits(o) {
			outcomes = append(outcomes, o.String())
		}
	}
	c := within(scope, "l.company_id", "l.id")
	oneOf(c, "n.outcome", outcomes)
	ifSet(c, "l.id = ?", filter.Location)
	return list(tx, func(s *locationShare) []any { return []any{&s.location, &s.units} },
		`SELECT l.id, CAST(SUM(n.units) AS BIGINT) FROM locations l JOIN unit_counts n ON n.location_id = l.id`+
			c.where()+` GROUP BY l.id ORDER BY l.id`, c.args...)
}

// PlacedPartnerTenants is PartnerTenants with each record's location.
func (tx *Tx) PlacedPartnerTenants(scope domain.Scope, externalIDs []string) ([]domain.PlacedTenant, error) {
	tenants, err := tx.PartnerTenants(scope, externalIDs...)
	if err != nil {
		return nil, err
	}
	return place(tx, tenants, func(t *domain.Tenant) domain.LocationID { return t.LocationID })
}

// TenantsWithPhone returns a location's records that have that phone, oldest first, without merged ones.
func (tx *Tx) TenantsWithPhone(location domain.LocationID, phone string) ([]domain.Tenant, error) {
	return list(tx, tenantTable.fields, selectTenants+` WHERE t.location_id = $1 AND t.phone = $2 AND t.merged_into IS NULL ORDER BY t.id`, location, phone)
}

// TenantFilter narrows a list of tenants. Its zero fields do not.
type TenantFilter struct {
	ExternalID  string
	PhoneDigits string // any part of the number
}

// PortfolioTenants returns a page of the tenants in scope, oldest first within each location, and how many there are in all.
// A location or filter narrows it. Merged records are left out.
func (tx *Tx) PortfolioTenants(scope domain.Scope, location domain.LocationID, filter TenantFilter, page domain.Page) ([]domain.PlacedTenant, int, error) {
	c, order := within(scope, "t.company_id", "t.location_id"), ` ORDER BY t.location_id, t.id`
	ifSet(c, "t.location_id = ?", location)
	if filter.PhoneDigits != "" {
		c.add("t.phone LIKE ?", "%"+filter.PhoneDigits+"%")
	}
	if filter.ExternalID != "" {
		c.add("t.external_id = ?", filter.ExternalID) // a merged record has none
	} else {
		c.add("t.merged_into IS NULL")
	}
	total, err := scalar[int](tx, `SELECT COUNT(*) FROM tenants t`+c.where(), c.args...)
	if err != nil {
		return nil, 0, err
	}
	ids := `SELECT t.id FROM tenants t` + c.where() + order + c.limit(page)
	tenants, err := list(tx, tenantTable.fields, selectTenants+` WHERE t.id IN (`+ids+`)`+order, c.args...)
	placed, failure := place(tx, tenants, func(t *domain.Tenant) domain.LocationID { return t.LocationID })
	return placed, total, cmp.Or(err, failure)
}

// PortfolioUnit returns the unit with that ULID, unless it is archived.
func (tx *Tx) PortfolioUnit(scope domain.Scope, ulid string) (u domain.PlacedUnit, err error) {
	if u.Found, err = tx.ListedUnit(scope, ulid); err != nil || u.Found.Archived() {
		return u, cmp.Or[error](err, fault.Missing("unit"))
	}
	u.Location, err = tx.LocationByID(u.Found.LocationID)
	return u, err
}

// PortfolioTenant returns the tenant with that ULID, unless the record was merged away.
func (tx *Tx) PortfolioTenant(scope domain.Scope, ulid string) (t domain.PlacedTenant, err error) {
	if t.Found, err = tx.Tenant(scope, ulid); err != nil || t.Found.MergedInto != 0 {
		return t, cmp.Or[error](err, fault.Missing("tenant"))
	}
	t.Location, err = tx.LocationByID(t.Found.LocationID)
	return t, err
}

// place gives their locations to rows that come one location after another.
func place[T any](tx *Tx, rows []T, locationOf func(*T) domain.LocationID) (placed []domain.Placed[T], err error) {
	var at domain.Location
	for i := 0; i < len(rows) && err == nil; i++ {
		if id := locationOf(&rows[i]); id != at.ID {
			at, err = tx.LocationByID(id)
		}
		placed = append(placed, domain.Placed[T]{Found: rows[i], Location: at})
	}
	return placed, err
}
