// Package tenant draws the tenant page and its forms.
package tenant

import (
	"hasp/internal/report/tenants"
	"hasp/views/ui"
)

// URL returns the address of a tenant's page.
func URL(ulid string) string { return "/tenants/" + ulid }

// Back returns the link to a tenant's page from a page beneath it.
func Back(d *tenants.Detail) ui.Link { return ui.Link{Label: d.Label(), Href: URL(d.ULID)} }
