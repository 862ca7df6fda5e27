package domain

import "time"

// AccessLogID identifies an access log.
type AccessLogID = ID[AccessLog]

// Visitor says who made an attempt, when it was neither a tenant nor staff.
type Visitor string

// The visitors.
const (
	PassVisitor    Visitor = "pass"
	UnknownVisitor Visitor = "unknown" // a keypad reported a code that is not Hasp's
)

// AccessLog is an app's report of one attempt to open or close a lock or entry point.
type AccessLog struct {
	ID            ID[AccessLog]
	ULID          string
	CompanyID     CompanyID
	LocationID    LocationID
	UnitID        UnitID // zero at a gate or door
	HardwareULID  string
	HardwareName  string
	Key           string
	TenantID      TenantID // zero for staff
	Visitor       Visitor
	PerformerULID string
	PerformerName string
	Reason        string
	HappenedAt    time.Time
	ReceivedAt    time.Time

	// Derived: where it happened.
	Place    Place
	UnitULID string
	UnitName string

	TenantExternalID string // derived: what their source calls the tenant now
}
