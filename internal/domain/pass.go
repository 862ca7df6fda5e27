package domain

import (
	"slices"
	"time"

	"hasp/internal/domain/access"
)

// PassID identifies a pass.
type PassID = ID[Pass]

// PassKind says whom a pass is for, and so what it opens and for how long.
type PassKind string

// The kinds of pass.
const (
	GuestPass      PassKind = "guest"
	BuyerPass      PassKind = "buyer"
	ContractorPass PassKind = "contractor"
)

// PassStatus says how a pass stands. The last three are also why one ended.
type PassStatus string

// The statuses.
const (
	PassUpcoming  PassStatus = "upcoming"
	PassActive    PassStatus = "active"
	PassSuspended PassStatus = "suspended" // its time has come, but its unit is not in the state that it needs
	PassExpired   PassStatus = "expired"
	PassRevoked   PassStatus = "revoked"
	PassLapsed    PassStatus = "tenancy_ended"
)

// Pass is access for somebody who is not the tenant. It changes no unit's state.
type Pass struct {
	ID                 ID[Pass]
	ULID               string
	CompanyID          CompanyID
	LocationID         LocationID
	Kind               PassKind
	Name, Phone, Email string
	From, Until        time.Time // only a guest's may have no end

	UnitID    UnitID // of a guest or buyer
	TenancyID TenancyID
	Zones     []ZoneID // of a contractor
	Units     []UnitID

	GivenBy   string
	ByTenant  bool // the tenant gave it, on their own page
	CreatedAt time.Time

	// The apply line keeps these.
	Status  PassStatus
	Doors   []PassDoor // what it has keys to now
	EndedAt time.Time
}

// PassDoor is a door that a pass opens.
type PassDoor struct {
	Door
	ULID, Name string
}

// ListedPass is a pass with what lists show beside it.
type ListedPass struct {
	Pass
	Place              Place
	UnitULID, UnitName string
}

// Ended reports whether the pass is over for good.
func (p *Pass) Ended() bool { return !p.EndedAt.IsZero() }

// UnitIDs returns the units that the pass is about.
func (p *Pass) UnitIDs() []UnitID {
	if p.UnitID != 0 {
		return []UnitID{p.UnitID}
	}
	return p.Units
}

// DueAt returns when the time alone will next change the pass, if it will.
func (p *Pass) DueAt() time.Time {
	switch {
	case p.Ended():
		return time.Time{}
	case p.Status == PassUpcoming:
		return p.From
	}
	return p.Until
}

// Admits reports whether a unit is in the state in which a pass of this kind opens it.
func (k PassKind) Admits(u *Unit) bool {
	switch k {
	case GuestPass:
		return u.OpensForTenant()
	case BuyerPass:
		return u.Decision.Outcome == access.Auction
	default:
		return !u.Archived() && !u.Occupied && !u.Auction
	}
}

// StatusAt works out how the pass stands at a time, given its units.
func (p *Pass) StatusAt(now time.Time, units []Unit) PassStatus {
	switch {
	case p.Ended():
		return p.Status
	case !p.Until.IsZero() && !now.Before(p.Until):
		return PassExpired
	case p.UnitID != 0 && units[0].TenancyID != p.TenancyID:
		return PassLapsed
	case now.Before(p.From):
		return PassUpcoming
	case p.UnitID != 0 && !p.Kind.Admits(&units[0]):
		return PassSuspended
	}
	return PassActive
}

// Opens returns those of its units that the pass opens at a time, and the zones whose gates it opens.
func (p *Pass) Opens(now time.Time, units []Unit) ([]Unit, []ZoneID) {
	switch {
	case p.StatusAt(now, units) != PassActive:
		return nil, nil
	case p.UnitID != 0:
		return units, []ZoneID{units[0].ZoneID}
	}
	return slices.DeleteFunc(slices.Clone(units), func(u Unit) bool { return !p.Kind.Admits(&u) }), p.Zones
}

// Over reports whether the status is one from which a pass does not come back by itself.
func (s PassStatus) Over() bool { return s == PassExpired || s == PassRevoked || s == PassLapsed }
