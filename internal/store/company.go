package store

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

const selectCompanies = `SELECT id, ulid, name, created_at, require_second_factor FROM companies`

func companyFields(c *Company) []any {
	return []any{&c.ID, &c.ULID, &c.Name, &c.CreatedAt, &c.RequireSecondFactor}
}

// InsertCompany adds a company and sets its ids.
func (tx *Tx) InsertCompany(c *Company) error {
	c.ULID, c.CreatedAt = NewULID(tx.Now), tx.Now
	return insert(tx, &c.ID, `INSERT INTO companies (ulid, name, created_at) VALUES ($1, $2, $3)`, c.ULID, c.Name, c.CreatedAt)
}

// RenameCompany changes a company's name.
func (tx *Tx) RenameCompany(id CompanyID, name string) error {
	return tx.exec(`UPDATE companies SET name = $1 WHERE id = $2`, name, id)
}

// SetRequireSecondFactor says whether a company's people must have a second factor.
func (tx *Tx) SetRequireSecondFactor(id CompanyID, required bool) error {
	return tx.exec(`UPDATE companies SET require_second_factor = $1 WHERE id = $2`, required, id)
}

// Company returns one company.
func (tx *Tx) Company(id CompanyID) (Company, error) {
	return one(tx, "company", companyFields, selectCompanies+` WHERE id = $1`, id)
}

// Companies returns every company, by name.
func (tx *Tx) Companies() ([]Company, error) {
	return list(tx, companyFields, selectCompanies+` ORDER BY name, id`)
}
