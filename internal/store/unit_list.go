package store

import (
	"slices"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

const saleDate = `CASE WHEN u.pms_auction = TRUE THEN (SELECT a.sale_date FROM auction_sales a WHERE a.unit_id = u.id) END`

// Each pair of orders is one index read forwards or backwards.
var unitOrders = map[domain.UnitOrder]string{
	"":                       "u.sort_key, u.id",
	domain.ByName:            "u.sort_key, u.id",
	domain.ByNameDesc:        "u.sort_key DESC, u.id DESC",
	domain.ByBalance:         "u.balance_due, u.sort_key DESC, u.id DESC",
	domain.ByBalanceDesc:     "u.balance_due DESC, u.sort_key, u.id",
	domain.ByPaidThrough:     "u.paid_through_date NULLS LAST, u.sort_key, u.id",
	domain.ByPaidThroughDesc: "u.paid_through_date DESC NULLS LAST, u.sort_key DESC, u.id DESC",
	domain.BySaleDate:        saleDate + " NULLS LAST, u.sort_key, u.id",
	domain.BySaleDateDesc:    saleDate + " DESC NULLS LAST, u.sort_key, u.id",
	domain.ByLastOpened:      "u.last_accessed_at NULLS LAST, u.sort_key DESC, u.id DESC",
	domain.ByLastOpenedDesc:  "u.last_accessed_at DESC NULLS LAST, u.sort_key, u.id",
}

var selectListedUnits = `SELECT ` + unitTable.of("u") + `, l.ulid, l.name, l.country, l.timezone, z.name, k.serial,
		t.ulid, t.external_id, t.first_name, t.last_name, t.phone, t.email,
		CASE WHEN u.source_type = 'pull' AND u.archived_at IS NULL AND l.swept_at > COALESCE(o.confirmed_at, 0)
			THEN l.swept_at ELSE o.confirmed_at END, ` + saleDate + `
	FROM units u JOIN locations l ON l.id = u.location_id
	LEFT JOIN zones z ON z.id = u.zone_id LEFT JOIN locks k ON k.id = u.lock_id
	LEFT JOIN tenants t ON t.id = u.tenant_id LEFT JOIN unit_observations o ON o.unit_id = u.id`

func listedUnitFields(u *domain.ListedUnit) []any {
	t := &u.Tenant
	return slices.Concat(unitTable.fields(&u.Unit), []any{
		&u.Place.ULID, &u.Place.Name, &u.Place.Country, timezone{&u.Place.Zone}, optional(&u.ZoneName), optional(&u.LockSerial),
		optional(&t.ULID), optional(&t.ExternalID), optional(&t.FirstName), optional(&t.LastName), optional(&t.Phone), optional(&t.Email),
		&u.LastSyncedAt, &u.SaleDate,
	})
}

const maxSearchWords = 8

func unitConditions(f domain.UnitFilter, scope domain.Scope) *conditions {
	narrowed := scope.Limited || f.Location != 0 || f.Tenant != 0 || f.ByPrefix
	c := withinNarrowed(scope, narrowed, "u.company_id", "u.location_id")
	if f.Archived {
		c.add("u.archived_at IS NOT NULL")
	} else {
		c.add("u.archived_at IS NULL")
	}
	ifSet(c, "u.location_id = ?", f.Location)
	for _, o := range access.Reasoned { // a reason implies its state, which is indexed
		if o.Reason() == f.Reason && !f.State.Mentioned() {
			f.State = fact.Set(o.State())
		}
	}
	if state, ok := f.State.Get(); ok && state == access.StateNone {
		c.add("u.access_state IS NULL")
	} else if ok {
		c.add("u.access_state = "+textArg, string(state))
	}
	ifSet(c, "u.access_reason = ?", f.Reason)
	ifSet(c, "u.zone_id = ?", f.Zone)
	ifSet(c, "u.size = ?", f.Size)
	ifSet(c, "u.source_type = "+textArg, f.Source)
	ifSet(c, "u.tenant_id = ?", f.Tenant)
	words := text.Words(f.Search)
	if f.Search != "" && len(words) == 0 {
		c.add("FALSE")
	}
	if f.ByPrefix {
		c.add(`u.id IN (WITH hits AS (` + prefixHits(f, c, scope) + `) SELECT row_id FROM hits WHERE kind = '` + string(UnitHit) + `'
			UNION ALL SELECT id FROM units WHERE tenant_id IN (SELECT row_id FROM hits WHERE kind = '` + string(TenantHit) + `'))`)
	}
	for _, word := range words[:min(len(words), maxSearchWords)] {
		pattern := "%" + word + "%" // words hold only letters and digits
		c.add(`(u.search_text LIKE ? ESCAPE '\' OR EXISTS (
			SELECT 1 FROM tenants s WHERE s.id = u.tenant_id AND s.search_text LIKE ? ESCAPE '\'))`, pattern, pattern)
	}
	return c
}

// prefixHits selects the terms that begin with the filter's prefixes, and binds its arguments in outer.
func prefixHits(f domain.UnitFilter, outer *conditions, scope domain.Scope) string {
	var selects []string
	for _, prefix := range f.Prefixes() {
		c := &conditions{args: outer.args}
		selects = append(selects, `SELECT * FROM (`+firstHits(termsBeginning(c, scope, prefix), f.MaxHits)+`) found`)
		outer.args = c.args
	}
	return strings.Join(selects, ` UNION ALL `)
}

// ListUnits returns a page of the units in scope that pass a filter.
func (tx *Tx) ListUnits(scope domain.Scope, filter domain.UnitFilter, order domain.UnitOrder, page domain.Page) ([]domain.ListedUnit, error) {
	c := unitConditions(filter, scope)
	chosen := c.where() + ` ORDER BY ` + unitOrders[order] + c.limit(page)
	// The first page of one location in name order comes straight off an index.
	// Otherwise picking the page first keeps the joins to the rows that are shown.
	if filter.Location == 0 || page.Number > 1 || unitOrders[order] != unitOrders[domain.ByName] {
		chosen = ` WHERE u.id IN (SELECT u.id FROM units u` + chosen + `) ORDER BY ` + unitOrders[order]
	}
	return appendRows(make([]domain.ListedUnit, 0, page.Size), tx, listedUnitFields, selectListedUnits+chosen, c.args...)
}

// UnitsToLet returns the first of a location's empty, unflagged standalone units, whatever their state.
func (tx *Tx) UnitsToLet(scope domain.Scope, location domain.LocationID, limit int) ([]domain.ListedUnit, error) {
	c := unitConditions(domain.UnitFilter{Location: location, Source: domain.Standalone}, scope).
		add("u.occupied = FALSE AND u.pms_auction = FALSE AND u.pms_unrentable = FALSE")
	return list(tx, listedUnitFields, selectListedUnits+c.where()+` ORDER BY u.sort_key, u.id`+c.limit(domain.Page{Size: limit}), c.args...)
}

// ListedUnit returns the unit with that ULID, archived or not.
func (tx *Tx) ListedUnit(scope domain.Scope, ulid string) (domain.ListedUnit, error) {
	c := within(scope, "u.company_id", "u.location_id").add("u.ulid = ?", ulid)
	return one(tx, "unit", listedUnitFields, selectListedUnits+c.where(), c.args...)
}
