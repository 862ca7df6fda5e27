package domain

import (
	"strings"
	"time"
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
	ObservedAt time.Time  // when the update that last changed the details was observed
	CreatedAt  time.Time
	UpdatedAt  time.Time // zero until the record is changed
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
