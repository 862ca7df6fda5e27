package domain

import "time"

// AccessLogID identifies an access log.
type AccessLogID = ID[AccessLog]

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
