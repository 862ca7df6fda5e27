package store

import "hasp/internal/domain"

// TenantKept returns a tenant or, for a duplicate, the record that it ended up in.
func (tx *Tx) TenantKept(t domain.Tenant) (_ domain.Tenant, err error) {
	for t.MergedInto != 0 && err == nil {
		t, err = tx.TenantByID(t.MergedInto)
	}
	return t, err
}

// TenantRecords returns a tenant's id, and those of the duplicates that were merged into it.
func (tx *Tx) TenantRecords(id domain.TenantID) ([]domain.TenantID, error) {
	return list(tx, itself[domain.TenantID], `WITH RECURSIVE records (id) AS (
			SELECT id FROM tenants WHERE id = $1
			UNION SELECT t.id FROM tenants t JOIN records r ON t.merged_into = r.id)
		SELECT id FROM records`, id)
}

// UnmatchedUnitsOf returns the units that are a tenant's but not linked to them: the link was lost, or only their id is on the unit.
func (tx *Tx) UnmatchedUnitsOf(t domain.Tenant) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.location_id = $1 AND u.occupied AND u.tenant_id IS NULL AND u.archived_at IS NULL
		AND (u.lapsed_tenant_id = $2 OR u.source_type = $3 AND u.pms_tenant_id = $4) ORDER BY u.sort_key, u.id`,
		t.LocationID, t.ID, string(t.Source), optional(&t.ExternalID))
}

// TenantHistory returns up to limit of the changes to units while these records held them, newest first.
// It starts below an entry's id or, given zero, at the newest.
func (tx *Tx) TenantHistory(records []domain.TenantID, before domain.ID[domain.HistoryEntry], limit int) ([]domain.HistoryEntry, error) {
	c := new(conditions)
	heldBy(c, records)
	if before != 0 {
		c.add("h.id < ?", before)
	}
	query := selectHistory + c.where() + ` ORDER BY h.id DESC` + c.limit(domain.Page{Size: limit})
	return list(tx, historyTable.fields, query, c.args...)
}

// heldBy keeps the history entries of these records' tenancies, with those that ended one.
func heldBy(c *conditions, records []domain.TenantID) {
	oneOf(c, "tenant_id", records)
	oneOf(c, "former_tenant_id", records)
	rest := len(c.clauses) - 2
	c.clauses = append(c.clauses[:rest], `h.id IN (SELECT id FROM unit_history WHERE `+c.clauses[rest]+
		` UNION ALL SELECT id FROM unit_history WHERE `+c.clauses[rest+1]+`)`)
}
