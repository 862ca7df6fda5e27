package store

import (
	"hasp/internal/base/text"
	"hasp/internal/domain"
)

var tenantTable = tableOf("tenants", func(t *domain.Tenant) row {
	return row{
		{"id", &t.ID}, {"ulid", &t.ULID}, {"company_id", &t.CompanyID}, {"location_id", &t.LocationID}, {"source_type", &t.Source},
		{"external_id", optional(&t.ExternalID)}, {"first_name", &t.FirstName}, {"last_name", &t.LastName}, {"phone", &t.Phone},
		{"email", &t.Email}, {"merged_into", &t.MergedInto}, {"observed_at", &t.ObservedAt}, {"created_at", &t.CreatedAt},
		{"updated_at", &t.UpdatedAt},
	}
})

var selectTenants = tenantTable.selectAs("t")

// tenantKeys are worked out from the details, and never read back.
func tenantKeys(t *domain.Tenant) row {
	searched := text.Fold(t.FullName()) + " " + text.Fold(t.Phone) + " " + text.Fold(t.Email) + " " + text.Fold(t.ExternalID)
	return row{{"name_key", text.NameKey(t.FullName())}, {"search_text", searched}}
}

// InsertTenant adds a tenant and sets their ids.
func (w FactWriter) InsertTenant(t *domain.Tenant) error {
	t.ULID, t.CreatedAt = NewULID(w.Now), w.Now
	if err := tenantTable.insert(w.Tx, t, tenantKeys(t)...); err != nil {
		return err
	}
	return w.indexTenant(t, nil)
}

// UpdateTenant saves a tenant.
func (w FactWriter) UpdateTenant(t *domain.Tenant) error {
	stored, err := w.TenantByID(t.ID)
	if err != nil {
		return err
	}
	if err := w.endLinksIfReplaced(&stored, t); err != nil {
		return err
	}
	if err := w.indexTenant(t, tenantTerms(&stored)); err != nil {
		return err
	}
	t.UpdatedAt = w.Now
	return update(w.Tx, "tenants", t.ID, append(tenantTable.row(t).without("id", "ulid", "company_id", "location_id"), tenantKeys(t)...))
}

// Tenant returns the tenant with that ULID.
func (tx *Tx) Tenant(scope domain.Scope, ulid string) (domain.Tenant, error) {
	c := within(scope, "t.company_id", "t.location_id").add("t.ulid = ?", ulid)
	return one(tx, "tenant", tenantTable.fields, selectTenants+c.where(), c.args...)
}

// TenantByID returns the tenant that a row in hand refers to.
func (tx *Tx) TenantByID(id domain.TenantID) (domain.Tenant, error) {
	return one(tx, "tenant", tenantTable.fields, selectTenants+` WHERE t.id = $1`, id)
}

// TenantsWithExternalID returns the records in scope that any source knows by that id.
func (tx *Tx) TenantsWithExternalID(scope domain.Scope, externalID string) ([]domain.Tenant, error) {
	c := within(scope, "t.company_id", "t.location_id").add("t.external_id = ?", externalID)
	return list(tx, tenantTable.fields, selectTenants+c.where(), c.args...)
}

// TenantsReachedAt returns a location's tenants who have either a phone or an email. A blank one matches nobody.
func (tx *Tx) TenantsReachedAt(location domain.LocationID, phone, email string) ([]domain.Tenant, error) {
	return list(tx, tenantTable.fields, selectTenants+` WHERE t.merged_into IS NULL AND t.id IN (
		SELECT id FROM tenants WHERE location_id = $1 AND phone = $2 AND phone > ''
		UNION SELECT id FROM tenants WHERE location_id = $1 AND email = $3 AND email > '')`, location, phone, email)
}

// TenantsAt returns every tenant record of a location, merged ones included.
func (tx *Tx) TenantsAt(location domain.LocationID) ([]domain.Tenant, error) {
	return list(tx, tenantTable.fields, selectTenants+` WHERE t.location_id = $1`, location)
}

// TenantForUpdate returns a tenant whom no other write can change until this transaction ends.
func (tx *Tx) TenantForUpdate(scope domain.Scope, ulid string) (domain.Tenant, error) {
	tenant, err := tx.Tenant(scope, ulid)
	if err != nil {
		return tenant, err
	}
	if err := tx.LockLocation(tenant.LocationID); err != nil {
		return tenant, err
	}
	return tx.TenantByID(tenant.ID)
}
