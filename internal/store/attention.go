package store

import (
	"time"

	"hasp/internal/domain"
)

// InconsistentUnits returns a location's rented units whose facts are missing or contradict each other.
// The condition is spelled as in its index, which is how both engines know to use it.
func (tx *Tx) InconsistentUnits(location domain.LocationID) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.location_id = $1
		AND occupied = TRUE AND archived_at IS NULL AND (tenant_id IS NULL OR access_state IS NULL
			OR balance_due <= 0 AND (pms_auction = TRUE OR pms_lockout = TRUE) OR balance_due > 0 AND paid_through_date IS NULL)
		ORDER BY u.sort_key`, location)
}

// UnitsInDoubt returns a location's units that may or may not have changed tenant.
func (tx *Tx) UnitsInDoubt(location domain.LocationID) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.id IN (SELECT id FROM units WHERE location_id = $1 AND doubt IS NOT NULL)
		AND u.archived_at IS NULL ORDER BY u.sort_key`, location)
}

// OpenOverrides returns a location's overrides that have not been ended, oldest first.
func (tx *Tx) OpenOverrides(location domain.LocationID) ([]domain.Override, error) {
	return list(tx, overrideTable.fields,
		overrideTable.selectAs("o")+` WHERE o.location_id = $1 AND o.ended_at IS NULL ORDER BY o.created_at, o.unit_id`, location)
}

const stillRenting = ` EXISTS (SELECT 1 FROM units u WHERE u.tenant_id = t.id AND u.occupied = TRUE AND u.archived_at IS NULL)`

// TenantsWithoutPhone returns a location's present tenants who have no phone.
func (tx *Tx) TenantsWithoutPhone(location domain.LocationID) ([]domain.Tenant, error) {
	return list(tx, tenantTable.fields, selectTenants+` WHERE t.location_id = $1 AND t.phone = '' AND`+stillRenting+` ORDER BY t.id`, location)
}

// TenantsSharingDetails returns a location's present tenants whose phone, email or name another record there also has.
func (tx *Tx) TenantsSharingDetails(location domain.LocationID) ([]domain.Tenant, error) {
	sharing := func(column string) string {
		return `SELECT id FROM tenants WHERE location_id = $1 AND ` + column + ` IN (
			SELECT ` + column + ` FROM tenants WHERE location_id = $1 AND ` + column + ` > '' GROUP BY ` + column + ` HAVING COUNT(*) > 1)`
	}
	return list(tx, tenantTable.fields, selectTenants+` WHERE t.id IN (`+
		sharing("phone")+` UNION `+sharing("email")+` UNION `+sharing("name_key")+`) AND`+stillRenting+` ORDER BY t.id`, location)
}

// Snoozes returns when each of a location's snoozed items comes back, or lately came back.
func (tx *Tx) Snoozes(location domain.LocationID) (map[string]time.Time, error) {
	snoozes := map[string]time.Time{}
	var item string
	var until time.Time
	err := tx.each([]any{&item, &until}, func() error {
		snoozes[item] = until
		return nil
	}, `SELECT item, until FROM snoozes WHERE location_id = $1`, location)
	return snoozes, err
}

// Snooze hides items until a time, and forgets the location's snoozes that have been over for a day.
func (tx *Tx) Snooze(location domain.LocationID, items []string, until time.Time) error {
	if err := tx.LockLocation(location); err != nil {
		return err
	}
	for _, item := range items {
		if err := tx.upsert("snoozes", row{{"location_id", location}, {"item", item}, {"until", until}}, "location_id", "item"); err != nil {
			return err
		}
	}
	if err := tx.exec(`DELETE FROM snoozes WHERE location_id = $1 AND until <= $2`, location, tx.Now.Add(-24*time.Hour)); err != nil {
		return err
	}
	return tx.BumpRevision(location)
}

// LocationsWithClockJump returns the locations in scope at which a jump of the clock waits for a manager.
func (tx *Tx) LocationsWithClockJump(scope domain.Scope) ([]domain.Location, error) {
	c := within(scope, "l.company_id", "l.id")
	return list(tx, locationTable.fields, `SELECT `+locationTable.of("l")+` FROM clock_jumps j CROSS JOIN locations l`+c.add("l.id = j.location_id").where(), c.args...)
}
