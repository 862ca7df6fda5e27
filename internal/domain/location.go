package domain

import (
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
)

// LocationID identifies a location.
type LocationID = ID[Location]

// Location is one facility.
type Location struct {
	ID        ID[Location]
	ULID      string
	CompanyID CompanyID
	Name      string
	Country   string
	Code      string // what a partner or PMS calls it
	Policy    access.Policy
	LateFee   rent.LateFee
	Sources
	Features
	CreatedAt time.Time
	Revision  Revision // when it was read
}

// Features says which of the optional parts are in use. Pages leave the others out.
type Features struct {
	SendsNotices bool // some kind of notice to tenants is on
	KeepsBooks   bool // a rent has been started, or money recorded
}

// Sources says who, besides staff, may write a location's facts.
type Sources struct {
	PullSource  string     // the connected PMS's source identifier, or ""
	PullFacts   fact.Kinds // what its sweeps read; managers may keep the rest by hand
	SweptAt     time.Time  // when its last whole roster was observed
	PushRefused bool       // a partner was disconnected, and has not been let back
}

// Scope returns the scope that sees this location alone.
func (l Location) Scope() Scope {
	return Scope{Company: l.CompanyID, Limited: true, Locations: []LocationID{l.ID}}
}

// Currency returns the currency of the location's country.
func (l Location) Currency() money.Currency { return money.CurrencyOf(l.Country) }

// DefaultCountry is that of a location which names none.
const DefaultCountry = "US"

// Place is as much of a location as it takes to show one of its units.
type Place struct {
	ULID    string
	Name    string
	Country string
	Zone    *time.Location
}

// Place returns the part of the location that is shown with its units.
func (l Location) Place() Place { return Place{l.ULID, l.Name, l.Country, l.Policy.Zone} }

// LocationName is enough of a location to show it and link to it.
type LocationName struct {
	ID          LocationID
	ULID        string
	Name        string
	CompanyName string
}

// Revision moves on whenever anything changes at the locations that it covers.
// It is a count and not a time, because writes do not commit in the order that they began.
type Revision int64

// PolicyVersion is a location's policy from one moment until the next version.
type PolicyVersion struct {
	At         time.Time
	AuthorName string
	Policy     access.Policy
}

// LocationRef names a location by its ULID or by a partner's code. The zero LocationRef names none.
type LocationRef struct{ ULID, Code string }

// Placed is a record and where it is.
type Placed[T any] struct {
	Found    T
	Location Location
}

// PlacedUnit is a unit with its location.
type PlacedUnit = Placed[ListedUnit]

// PlacedTenant is a tenant with their location.
type PlacedTenant = Placed[Tenant]
