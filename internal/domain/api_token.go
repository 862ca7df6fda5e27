package domain

import "time"

// APITokenID identifies a company token.
type APITokenID = ID[APIToken]

// APIToken is a company's token for a partner or app. Only the hash of its secret is stored.
type APIToken struct {
	ID         ID[APIToken]
	ULID       string
	CompanyID  CompanyID
	Name       string
	Ending     string // the secret's last four characters
	Scopes     []string
	Limited    bool // to Locations
	Locations  []LocationID
	CreatedBy  string
	CreatedAt  time.Time
	LastUsedAt time.Time
	RevokedAt  time.Time
}

// Revoked reports whether the token has stopped working.
func (t APIToken) Revoked() bool { return !t.RevokedAt.IsZero() }

// Reach returns what the token may see.
func (t APIToken) Reach() Scope {
	return Scope{Company: t.CompanyID, Limited: t.Limited, Locations: t.Locations}
}
