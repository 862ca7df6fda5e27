package store

import (
	"slices"
	"strings"
	"time"

	"hasp/internal/base/text"
)

// TenantID identifies a tenant record.
type TenantID = ID[Tenant]

// Person is a tenant's name and how to reach them.
type Person struct {
	FirstName string `json:"first_name,omitzero"`
	LastName  string `json:"last_name,omitzero"`
	Phone     string `json:"phone,omitzero"` // E.164
	Email     string `json:"email,omitzero"`
}

// FullName returns both names, or "" for a tenant known only by an id.
func (p Person) FullName() string { return strings.TrimSpace(p.FirstName + " " + p.LastName) }

// Tenant is one person's record at one location.
type Tenant struct {
	ID         ID[Tenant]
	ULID       string
	CompanyID  CompanyID
	LocationID LocationID
	Source     SourceType
	ExternalID string
	Person
	MergedInto ID[Tenant] // set on a duplicate, which then holds no units
	ObservedAt time.Time  // when the news that last changed the details was observed
	CreatedAt  time.Time
}

// HasCompanyWideID reports whether the same id at another location means the same person. Only a partner's does.
func (t Tenant) HasCompanyWideID() bool { return t.Source == Push && t.ExternalID != "" }

// Label returns the tenant's name, or their id when that is all that is known.
func (t Tenant) Label() string {
	if name := t.FullName(); name != "" {
		return name
	}
	return strings.TrimSpace("Tenant " + t.ExternalID)
}

var (
	tenantColumns = columnsOf(`id ulid company_id location_id source_type external_id
		first_name last_name phone email merged_into observed_at created_at`)
	selectTenants = `SELECT ` + tenantColumns.of("t") + ` FROM tenants t`
	insertTenant  = append(columns{"name_key", "search_text"}, tenantColumns[1:]...).insertInto("tenants")
	updateTenant  = append(columns{"name_key", "search_text"}, tenantColumns[4:]...).updateIn("tenants")
)

func tenantFields(t *Tenant) []any {
	return []any{
		&t.ID, &t.ULID, &t.CompanyID, &t.LocationID, &t.Source, optional(&t.ExternalID),
		&t.FirstName, &t.LastName, &t.Phone, &t.Email, &t.MergedInto, &t.ObservedAt, &t.CreatedAt,
	}
}

func (t *Tenant) searchText() string {
	return text.Fold(t.FullName()) + " " + text.Fold(t.Phone) + " " + text.Fold(t.Email) + " " + text.Fold(t.ExternalID)
}

// InsertTenant adds a tenant and sets their ids. It is for the apply line.
func (tx *Tx) InsertTenant(t *Tenant) error {
	t.ULID, t.CreatedAt = NewULID(tx.Now), tx.Now
	if err := insert(tx, &t.ID, insertTenant, append([]any{text.NameKey(t.FullName()), t.searchText()}, tenantFields(t)[1:]...)...); err != nil {
		return err
	}
	return tx.indexTenant(t, nil)
}

// UpdateTenant saves a tenant. It is for the apply line.
func (tx *Tx) UpdateTenant(t *Tenant) error {
	stored, err := tx.TenantByID(t.ID)
	if err != nil {
		return err
	}
	if err := tx.indexTenant(t, stored.terms()); err != nil {
		return err
	}
	return tx.exec(updateTenant, append(append([]any{text.NameKey(t.FullName()), t.searchText()}, tenantFields(t)[4:]...), t.ID)...)
}

// Tenant returns the tenant with that ULID.
func (tx *Tx) Tenant(scope Scope, ulid string) (Tenant, error) {
	c := within(scope, "t.company_id", "t.location_id").add("t.ulid = ?", ulid)
	return one(tx, "tenant", tenantFields, selectTenants+c.where(), c.args...)
}

// TenantByID returns the tenant that a row in hand refers to.
func (tx *Tx) TenantByID(id TenantID) (Tenant, error) {
	return one(tx, "tenant", tenantFields, selectTenants+` WHERE t.id = $1`, id)
}

// TenantsWithExternalID returns the records in scope that any source knows by that id.
func (tx *Tx) TenantsWithExternalID(scope Scope, externalID string) ([]Tenant, error) {
	c := within(scope, "t.company_id", "t.location_id").add("t.external_id = ?", externalID)
	return list(tx, tenantFields, selectTenants+c.where(), c.args...)
}

// TenantsAt returns every tenant record of a location, merged ones included.
func (tx *Tx) TenantsAt(location LocationID) ([]Tenant, error) {
	return list(tx, tenantFields, selectTenants+` WHERE t.location_id = $1`, location)
}

// TenantsByName returns a location's tenants to choose among, which leaves out merged records.
func (tx *Tx) TenantsByName(location LocationID) ([]Tenant, error) {
	tenants, err := list(tx, tenantFields, selectTenants+` WHERE t.location_id = $1 AND t.merged_into IS NULL ORDER BY t.id`, location)
	slices.SortStableFunc(tenants, func(a, b Tenant) int { return strings.Compare(strings.ToLower(a.Label()), strings.ToLower(b.Label())) })
	return tenants, err
}
