package store

import (
	"cmp"
	"time"

	"hasp/internal/domain"
)

var keyChangeTable = tableOf("key_changes", func(k *domain.KeyChange) row {
	return row{
		{"id", &k.ID}, {"company_id", &k.CompanyID}, {"location_id", &k.LocationID}, {"activity_id", &k.ActivityID}, {"at", &k.At},
		{"tenant_id", &k.TenantID}, {"pass_id", &k.PassID}, {"unit_id", &k.UnitID}, {"entry_point_id", &k.EntryPointID},
		{"door_ulid", &k.DoorULID}, {"door_name", &k.DoorName}, {"gained", &k.Gained}, {"carried", &k.Carried},
	}
})

// AppendKeyChange records that somebody gained or lost a door, and sets its id.
func (w FactWriter) AppendKeyChange(k *domain.KeyChange) error { return keyChangeTable.insert(w.Tx, k) }

// KeyChangeFilter narrows a location's key changes. Its zero fields do not.
type KeyChangeFilter struct {
	Tenants     []domain.TenantID
	Activity    domain.ActivityID
	From, Until time.Time // Until is not included
}

// KeyChanges returns a page of a location's key changes, oldest first.
func (tx *Tx) KeyChanges(location domain.LocationID, f KeyChangeFilter, page domain.Page) ([]domain.KeyChange, error) {
	c := new(conditions).add("k.location_id = ?", location)
	if f.Tenants != nil || f.Activity != 0 {
		c = new(conditions).add("k.location_id + 0 = ?", location) // keeps the planner on the narrower index
	}
	if f.Tenants != nil {
		oneOf(c, "k.tenant_id", f.Tenants)
	}
	ifSet(c, "k.activity_id = ?", f.Activity)
	ifSet(c, "k.at >= ?", f.From)
	ifSet(c, "k.at < ?", f.Until)
	var changes []domain.KeyChange
	var k domain.KeyChange
	var t domain.Tenant
	var passName string
	err := tx.each(append(keyChangeTable.fields(&k), optional(&t.FirstName), optional(&t.LastName), optional(&t.ExternalID), optional(&passName)), func() error {
		k.Holder = cmp.Or(passName, t.Label())
		changes = append(changes, k)
		return nil
	}, `SELECT `+keyChangeTable.of("k")+`, t.first_name, t.last_name, t.external_id, s.name FROM key_changes k
		LEFT JOIN tenants t ON t.id = k.tenant_id LEFT JOIN passes s ON s.id = k.pass_id`+
		c.where()+` ORDER BY k.id`+c.limit(page), c.args...)
	return changes, err
}
