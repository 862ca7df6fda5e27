package domain

import (
	"time"

	"hasp/internal/domain/access"
)

// ListedTenant is a tenant with what tells them apart from a namesake.
type ListedTenant struct {
	Tenant
	Place    Place
	Units    []HeldUnit // those that they rent now, in natural order
	LastUnit string     // the one that they left last, if they rent none
	LeftAt   time.Time
}

// HeldUnit is one of a listed tenant's units.
type HeldUnit struct {
	ULID, Name string
	Outcome    access.Outcome
}

// TenantGroup narrows a list of tenants.
type TenantGroup string

// The groups, named as in the list's URL.
const (
	PresentTenants TenantGroup = ""
	FormerTenants  TenantGroup = "former"
	AllTenants     TenantGroup = "all"
)

// TenantChoices is what a form offers when it asks for one of a location's tenants.
type TenantChoices struct {
	Tenants []ListedTenant
	More    bool // others match too
}
