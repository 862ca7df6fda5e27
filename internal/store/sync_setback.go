package store

import (
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// SetbackKind is something that a sweep or poll did to a tenancy with no manager looking.
type SetbackKind string

// The kinds.
const (
	CutOff      SetbackKind = "cut_off"      // the tenant lost the unit's key, at once or from the next day
	DateBlanked SetbackKind = "date_blanked" // a debtor's paid-through date was cleared
	Vanished    SetbackKind = "vanished"     // the unit was archived while it was rented
)

const (
	fromSetbacks  = ` FROM pms_setbacks s JOIN units u ON u.id = s.unit_id`
	stillVanished = `s.kind = 'vanished' AND u.archived_at IS NOT NULL`
)

// AddSetback records that something happened just now to a unit, which is given as it was before.
func (tx *Tx) AddSetback(connection domain.ConnectionID, kind SetbackKind, unit *domain.Unit) error {
	return tx.upsert("pms_setbacks", row{
		{"connection_id", connection}, {"kind", string(kind)}, {"unit_id", unit.ID}, {"tenant_id", unit.TenantID}, {"happened_at", tx.Now},
	}, "connection_id", "kind", "unit_id")
}

// SetBackTenant is a tenant whose setback still stands.
type SetBackTenant struct {
	ID      domain.TenantID
	Sitting bool // they still hold a live unit
}

// TenantsSetBack returns who has been cut off, or has had a date blanked, since a time. Those who have been put right are left out.
func (tx *Tx) TenantsSetBack(connection domain.ConnectionID, kind SetbackKind, since time.Time) ([]SetBackTenant, error) {
	stands := `u.tenant_id = s.tenant_id AND u.paid_through_date IS NULL`
	if kind == CutOff {
		stands = `(u.tenant_id IS NULL OR u.tenant_id <> s.tenant_id OR u.loses_on IS NOT NULL OR COALESCE(u.access_state, '') <> '` + string(access.StatePermitted) + `')`
	}
	return list(tx, func(t *SetBackTenant) []any { return []any{&t.ID, &t.Sitting} },
		`SELECT DISTINCT s.tenant_id, EXISTS (SELECT 1 FROM units o WHERE o.tenant_id = s.tenant_id AND o.occupied = TRUE AND o.archived_at IS NULL)`+
			fromSetbacks+` WHERE s.connection_id = $1 AND s.kind = $2 AND s.happened_at > $3 AND s.happened_at <= $4 AND `+stands,
		connection, string(kind), since, tx.horizon())
}

// VanishedUnits returns the rented units that a connection's sweeps archived, until they return or a manager accepts it.
func (tx *Tx) VanishedUnits(connection domain.ConnectionID) ([]domain.ListedUnit, error) {
	return list(tx, listedUnitFields, selectListedUnits+` WHERE u.id IN (SELECT s.unit_id`+fromSetbacks+
		` WHERE s.connection_id = $1 AND `+stillVanished+`) ORDER BY u.sort_key, u.id`, connection)
}

// ForgetSetbacks drops a connection's setbacks of one kind.
func (tx *Tx) ForgetSetbacks(connection domain.ConnectionID, kind SetbackKind) error {
	return tx.exec(`DELETE FROM pms_setbacks WHERE connection_id = $1 AND kind = $2`, connection, string(kind))
}
