package domain

import "time"

// CompanyID identifies a company.
type CompanyID = ID[Company]

// Company is an operator of one or more locations. No data crosses between companies.
type Company struct {
	ID        ID[Company]
	ULID      string
	Name      string
	CreatedAt time.Time

	RequireSecondFactor bool // of everyone who signs in
}
