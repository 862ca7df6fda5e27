package store

import (
	"cmp"
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain"
)

// Migration 12. Like any other it is never edited, so it uses no table mapping or record that later ones may change.

// pastUnit is as much of a history entry's unit as tells one tenancy from the next.
type pastUnit struct {
	Occupied bool   `json:"occupied"`
	Linked   int64  `json:"tenant_id"`
	Lapsed   int64  `json:"lapsed_tenant_id"`
	SourceID string `json:"pms_tenant_id"`
	Source   struct{ Type string }
	Balance  money.Amount `json:"balance_due"`
	Billing  struct {
		LastDay string `json:"last_day"`
		Ledger  struct{ Number int64 }
	}
	Tenant struct {
		First string `json:"first_name"`
		Last  string `json:"last_name"`
	}
}

func (u *pastUnit) holder() int64 { return cmp.Or(u.Linked, u.Lapsed) }

type pastChange struct {
	unit, version, company, location int64
	at                               time.Time
	note, beforeJSON                 string
	before, after                    pastUnit
}

type pastTenancy struct {
	first, last, ended *pastChange // ended is nil if it still lasts
	ledger             int64
}

// mergedInto follows merges to the record that was kept.
type mergedInto map[int64]int64

func (m mergedInto) kept(tenant int64) int64 {
	for m[tenant] != 0 {
		tenant = m[tenant]
	}
	return tenant
}

// sameTenancy judges a change to a unit that was occupied both before and after it.
func (m mergedInto) sameTenancy(before, after *pastUnit) bool {
	switch {
	case before.holder() == 0 || after.holder() == 0:
		return before.holder() == 0 && (before.SourceID == "" || before.SourceID == after.SourceID)
	case m.kept(before.holder()) == m.kept(after.holder()):
		return true
	}
	// A new source made its own record for the sitting tenant.
	return before.SourceID == "" && after.SourceID != "" && before.Tenant == after.Tenant ||
		before.Source != after.Source && before.Tenant == after.Tenant
}

func (m mergedInto) tenanciesOf(history []pastChange) (all []pastTenancy) {
	for i := range history {
		c := &history[i]
		same := c.before.Occupied && c.after.Occupied && m.sameTenancy(&c.before, &c.after)
		if c.before.Occupied && !same && len(all) > 0 {
			all[len(all)-1].ended = c
		}
		if !c.after.Occupied {
			continue
		}
		if undone := c.note == "The move-out was undone."; !same && !undone || len(all) == 0 {
			all = append(all, pastTenancy{first: c})
		}
		t := &all[len(all)-1]
		t.last, t.ended, t.ledger = c, nil, c.after.Billing.Ledger.Number
	}
	return all
}

func buildTenancies(tx *Tx) error {
	merges := mergedInto{}
	var from, to int64
	err := tx.each([]any{&from, &to}, func() error {
		merges[from] = to
		return nil
	}, `SELECT id, merged_into FROM tenants WHERE merged_into IS NOT NULL`)
	if err != nil {
		return err
	}
	lastUnit, err := scalar[int64](tx, `SELECT COALESCE(MAX(id), 0) FROM units`)
	const unitsAtOnce = 200
	for after := int64(0); after < lastUnit && err == nil; after += unitsAtOnce {
		err = buildTenanciesOf(tx, merges, after, after+unitsAtOnce)
	}
	if err != nil {
		return err
	}
	const insert = `INSERT INTO key_changes (company_id, location_id, at, tenant_id, unit_id, entry_point_id, door_ulid, door_name, gained, carried) `
	const opens = ` u.access_state = 'tenant_permitted' AND u.occupied = TRUE AND u.tenant_id IS NOT NULL`
	err = tx.exec(insert+`SELECT u.company_id, u.location_id, CAST($1 AS BIGINT), u.tenant_id, u.id, CAST(NULL AS BIGINT), u.ulid, u.name, TRUE, TRUE
		FROM units u WHERE u.lock_id IS NOT NULL AND`+opens, tx.Now)
	if err != nil {
		return err
	}
	return tx.exec(insert+`SELECT DISTINCT u.company_id, u.location_id, CAST($1 AS BIGINT), u.tenant_id, CAST(NULL AS BIGINT), e.id, e.ulid, e.name, TRUE, TRUE
		FROM units u JOIN entry_point_zones z ON z.zone_id = u.zone_id JOIN entry_points e ON e.id = z.entry_point_id
		WHERE e.lock_id IS NOT NULL AND`+opens, tx.Now)
}

func buildTenanciesOf(tx *Tx, merges mergedInto, afterUnit, throughUnit int64) error {
	changes, err := list(tx, func(c *pastChange) []any {
		return []any{&c.unit, &c.version, &c.company, &c.location, &c.at, &c.note, &c.beforeJSON, asJSON(&c.before), asJSON(&c.after)}
	}, `SELECT h.unit_id, h.version, u.company_id, u.location_id, h.at, h.note, h.unit_before, h.unit_before, h.unit_after
		FROM unit_history h JOIN units u ON u.id = h.unit_id WHERE h.unit_id > $1 AND h.unit_id <= $2 ORDER BY h.unit_id, h.version`, afterUnit, throughUnit)
	for len(changes) > 0 && err == nil {
		n := 1
		for n < len(changes) && changes[n].unit == changes[0].unit {
			n++
		}
		for _, t := range merges.tenanciesOf(changes[:n]) {
			if err := t.insert(tx, merges.kept(t.last.after.holder())); err != nil {
				return err
			}
		}
		changes = changes[n:]
	}
	return err
}

func (t pastTenancy) insert(tx *Tx, tenant int64) error {
	var id int64
	var end pastChange
	var reason string
	var owing money.Amount
	if t.ended != nil {
		switch end, reason = *t.ended, "moved_out"; {
		case end.before.Billing.LastDay != "":
			reason = "transferred"
		case end.after.Occupied:
			reason = "replaced"
		}
		if end.before.Source.Type == "standalone" {
			owing = end.before.Balance
		}
	}
	first := t.first
	err := tx.insert("tenancies", row{
		{"id", &id}, {"ulid", NewULID(first.at)}, {"company_id", first.company}, {"location_id", first.location}, {"unit_id", first.unit},
		{"tenant_id", domain.TenantID(tenant)}, {"began_at", first.at}, {"first_version", first.version}, {"ended_at", end.at},
		{"last_version", end.version}, {"end_reason", optional(&reason)}, {"closing", optional(&end.beforeJSON)}, {"left_owing", owing},
	})
	if err == nil && t.ended == nil {
		err = tx.exec(`UPDATE units SET tenancy_id = $1 WHERE id = $2`, id, first.unit)
	}
	if err != nil || t.ledger == 0 {
		return err
	}
	return tx.exec(`UPDATE ledger_entries SET tenancy_id = $1 WHERE unit_id = $2 AND ledger = $3`, id, first.unit, t.ledger)
}
