package domain

import "time"

// ZoneID identifies a zone.
type ZoneID = ID[Zone]

// Zone is a group of units that the same gates and doors lead to.
type Zone struct {
	ID          ID[Zone]
	ULID        string
	LocationID  LocationID
	Name        string
	IsDefault   bool   // new units land here
	AccessStart string // HH:MM at the facility, or "" for all day
	AccessEnd   string
	Gated       bool // derived: an entry point with a lock or a keypad serves it
}

// OpenAt reports whether a time on the facility's clock is within the zone's hours, which may pass midnight.
func (z *Zone) OpenAt(t time.Time) bool {
	clock := t.Format("15:04")
	if z.AccessStart < z.AccessEnd {
		return z.AccessStart <= clock && clock < z.AccessEnd
	}
	return z.AccessStart <= clock || clock < z.AccessEnd
}

// EntryPointID identifies an entry point.
type EntryPointID = ID[EntryPoint]

// EntryPointType says what sort of way in an entry point is.
type EntryPointType string

// The types of entry point.
const (
	Gate         EntryPointType = "gate"
	InteriorDoor EntryPointType = "interior"
	ExteriorDoor EntryPointType = "exterior"
	RollUpDoor   EntryPointType = "roll_up"
	OtherEntry   EntryPointType = "other"
)

// EntryPoint is a gate or door that leads to one or more zones.
type EntryPoint struct {
	ID         ID[EntryPoint]
	ULID       string
	LocationID LocationID
	Name       string
	Type       EntryPointType
	LockID     LockID
	HasKeypad  bool
	Zones      []ZoneID
}

// LockID identifies a lock.
type LockID = ID[Lock]

// Lock is a smart lock. It is paired with one unit, one entry point, or nothing.
type Lock struct {
	ID         ID[Lock]
	ULID       string
	CompanyID  CompanyID
	LocationID LocationID
	Name       string
	Serial     string
	SealedKey  []byte

	// Derived: what it is paired with.
	UnitID       UnitID
	EntryPointID EntryPointID
}

// ListedLock is a lock with the name of what it is paired with.
type ListedLock struct {
	ULID, Name, Serial string
	UnitULID, UnitName string
	EntryPointName     string
}

// Spare reports whether the lock is paired with nothing.
func (k ListedLock) Spare() bool { return k.UnitName == "" && k.EntryPointName == "" }

// Keyed reports whether the entry point has hardware, and so whether anybody has a key to it.
func (e *EntryPoint) Keyed() bool { return e.LockID != 0 || e.HasKeypad }

// Site is a location with its zones and the ways into them.
type Site struct {
	Location    Location
	Zones       []Zone
	EntryPoints []EntryPoint
}
