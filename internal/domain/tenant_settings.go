package domain

import (
	"slices"
	"time"
)

// TenantSettings are what a location shows its tenants on their own page, and what it tells them.
type TenantSettings struct {
	LocationID  LocationID
	OfficePhone string // E.164
	PayURL      string
	GuestPasses bool

	Notices     []MessageKind // those that are on
	WarnDays    int           // how long before access ends
	ByText      bool
	ByEmail     bool
	LeaseAgrees bool // every tenant has agreed to texts, unless recorded otherwise
}

// DefaultTenantSettings are those of a location where nobody has chosen any. They send nothing.
func DefaultTenantSettings(location LocationID) TenantSettings {
	return TenantSettings{LocationID: location, WarnDays: 3, ByText: true, ByEmail: true}
}

// Sends reports whether a kind of notice is on.
func (s TenantSettings) Sends(kind MessageKind) bool { return slices.Contains(s.Notices, kind) }

// Uses reports whether notices go by a channel.
func (s TenantSettings) Uses(channel Channel) bool {
	return channel == ByText && s.ByText || channel == ByEmail && s.ByEmail
}

// TextConsent is what a tenant said about texts to one number.
type TextConsent struct {
	TenantID   TenantID
	Phone      string
	Agreed     bool
	RecordedBy string
	RecordedAt time.Time
}

// Visits says when a tenant last looked for themselves.
type Visits struct{ Page, App time.Time }

// Latest returns the later of each time.
func (v Visits) Latest(other Visits) Visits {
	if other.Page.After(v.Page) {
		v.Page = other.Page
	}
	if other.App.After(v.App) {
		v.App = other.App
	}
	return v
}
