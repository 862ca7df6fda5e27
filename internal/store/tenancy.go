package store

import (
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
)

var tenancyTable = tableOf("tenancies", func(t *domain.Tenancy) row {
	return row{
		{"id", &t.ID}, {"ulid", &t.ULID}, {"company_id", &t.CompanyID}, {"location_id", &t.LocationID}, {"unit_id", &t.UnitID},
		{"tenant_id", &t.TenantID}, {"began_at", &t.BeganAt}, {"first_version", &t.FirstVersion}, {"ended_at", &t.EndedAt},
		{"last_version", &t.LastVersion}, {"end_reason", optional(&t.EndReason)}, {"closing", nullableJSON(&t.Closing)},
	}
})

var selectTenancies = tenancyTable.selectAs("y")

// NewTenancyIDs returns ids for that many tenancies, so that their units can be written with them first.
func (w FactWriter) NewTenancyIDs(n int) ([]int64, error) { return w.reserveIDs("tenancies", n) }

// StartTenancy adds a tenancy whose id came from NewTenancyIDs, and sets its ULID.
func (w FactWriter) StartTenancy(t *domain.Tenancy) error {
	t.ULID = NewULID(w.Now)
	return w.insertWhole("tenancies", append(tenancyTable.row(t), field{"left_owing", 0}), "")
}

// UpdateTenancy saves whose a tenancy is, and whether and how it has ended.
func (w FactWriter) UpdateTenancy(t *domain.Tenancy) error {
	changed := tenancyTable.row(t).only("tenant_id", "ended_at", "last_version", "end_reason", "closing")
	return update(w.Tx, "tenancies", t.ID, append(changed, field{"left_owing", t.LeftOwing()}))
}

// MoveTenancies gives all of one record's tenancies to another.
func (w FactWriter) MoveTenancies(from, to domain.TenantID) error {
	return w.exec(`UPDATE tenancies SET tenant_id = $1 WHERE tenant_id = $2`, to, from)
}

// Tenancy returns the tenancy with that ULID.
func (tx *Tx) Tenancy(scope domain.Scope, ulid string) (domain.Tenancy, error) {
	c := within(scope, "y.company_id", "y.location_id").add("y.ulid = ?", ulid)
	return one(tx, "tenancy", tenancyTable.fields, selectTenancies+c.where(), c.args...)
}

// TenancyForUpdate is Tenancy, read again once its location is locked.
func (tx *Tx) TenancyForUpdate(scope domain.Scope, ulid string) (t domain.Tenancy, at domain.Location, err error) {
	if t, err = tx.Tenancy(scope, ulid); err != nil {
		return t, at, err
	}
	if err = tx.LockLocation(t.LocationID); err != nil {
		return t, at, err
	}
	if t, err = tx.TenancyByID(t.ID); err != nil {
		return t, at, err
	}
	at, err = tx.LocationByID(t.LocationID)
	return t, at, err
}

// TenancyByID returns the tenancy that a row in hand refers to.
func (tx *Tx) TenancyByID(id domain.TenancyID) (domain.Tenancy, error) {
	return one(tx, "tenancy", tenancyTable.fields, selectTenancies+` WHERE y.id = $1`, id)
}

// LatestTenancy returns a unit's present or last tenancy, which is zero if it has never had one.
func (tx *Tx) LatestTenancy(unit domain.UnitID) (t domain.Tenancy, err error) {
	err = tx.each(tenancyTable.fields(&t), func() error { return nil }, selectTenancies+` WHERE y.unit_id = $1 ORDER BY y.id DESC LIMIT 1`, unit)
	return t, err
}

// FormerTenancies returns those of a tenant's that have ended, the latest first.
func (tx *Tx) FormerTenancies(tenant domain.TenantID) ([]domain.Tenancy, error) {
	return list(tx, tenancyTable.fields, selectTenancies+` WHERE y.tenant_id = $1 AND y.ended_at IS NOT NULL ORDER BY y.ended_at DESC, y.id DESC`, tenant)
}

// UndoableTenancy returns the tenancy whose end can be undone, or a Conflict that says why there is none.
func (tx *Tx) UndoableTenancy(unit *domain.Unit) (domain.Tenancy, error) {
	if unit.Occupied {
		return domain.Tenancy{}, fault.New(fault.Conflict, "%s is rented, so there is no move-out to undo.", unit.Name)
	}
	last, err := tx.LatestTenancy(unit.ID)
	if err == nil && (!last.Ended() || unit.Source.Type != domain.Standalone || unit.Archived()) {
		return domain.Tenancy{}, fault.New(fault.Conflict, "%s has no move-out that can be undone here.", unit.Name)
	}
	return last, err
}

// LeftOwing returns what a tenant still owes on their former tenancies, apart from one.
func (tx *Tx) LeftOwing(tenant domain.TenantID, apartFrom domain.TenancyID) (money.Amount, error) {
	cents, err := scalar[int64](tx, `SELECT CAST(COALESCE(SUM(left_owing), 0) AS BIGINT) FROM tenancies
		WHERE tenant_id = $1 AND left_owing > 0 AND id <> $2`, tenant, int64(apartFrom))
	return money.FromCents(cents), err
}
