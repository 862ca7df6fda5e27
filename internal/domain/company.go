package domain

import (
	"slices"
	"time"
)

// CompanyID identifies a company.
type CompanyID = ID[Company]

// Company is an operator of one or more locations. No data crosses between companies.
type Company struct {
	ID        ID[Company]
	ULID      string
	Name      string
	CreatedAt time.Time

	RequireSecondFactor bool // of everyone who signs in
	DeskMayLetIn        bool // its support and staff may let a tenant in for a short while
}

// Scope is what a caller may see. The zero Scope sees nothing.
type Scope struct {
	Company      CompanyID
	EveryCompany bool
	Limited      bool // to Locations, which may be empty
	Locations    []LocationID
}

// Everything is the scope of Hasp's own workers and commands.
var Everything = Scope{EveryCompany: true}

// Includes reports whether the caller may see a location.
func (s Scope) Includes(company CompanyID, location LocationID) bool {
	return (s.EveryCompany || s.Company == company) && (!s.Limited || slices.Contains(s.Locations, location))
}
