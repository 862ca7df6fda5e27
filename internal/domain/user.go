package domain

import (
	"time"

	"hasp/internal/domain/access"
)

// UserID identifies a person who signs in.
type UserID = ID[User]

// User is a person who signs in.
type User struct {
	ID            ID[User]
	ULID          string
	CompanyID     CompanyID // zero for support that reads every company
	Email         string
	Name          string
	Role          string
	Limited       bool // to Locations
	Locations     []LocationID
	StaffRoleID   StaffRoleID // which doors they open; zero opens none
	PasswordHash  string      // empty until they accept their invitation
	SealedTOTPKey []byte
	LastTOTPStep  int64 // a code works once
	SignedInAt    time.Time
	DeactivatedAt time.Time
	CreatedAt     time.Time
}

// Active reports whether the person has not been deactivated.
func (u User) Active() bool { return u.DeactivatedAt.IsZero() }

// Joined reports whether the person has chosen a password.
func (u User) Joined() bool { return u.PasswordHash != "" }

// HasSecondFactor reports whether signing in takes a code as well as a password.
func (u User) HasSecondFactor() bool { return len(u.SealedTOTPKey) > 0 }

// Scope returns what the person may see.
func (u User) Scope() Scope {
	return Scope{Company: u.CompanyID, EveryCompany: u.ID != 0 && u.CompanyID == 0, Limited: u.Limited, Locations: u.Locations}
}

// StaffRoleID identifies a staff role.
type StaffRoleID = ID[StaffRole]

// StaffRole is a company's name for a set of states whose units its holders may open.
type StaffRole struct {
	ID        ID[StaffRole]
	ULID      string
	CompanyID CompanyID
	Name      string
	access.StaffRole

	Holders int // derived: the active people who have it
}

// SessionID identifies a session.
type SessionID = ID[Session]

// Session is one browser's sign-in.
type Session struct {
	ID        ID[Session]
	ULID      string
	UserID    UserID
	Address   string
	UserAgent string
	CreatedAt time.Time
	ExpiresAt time.Time
}
