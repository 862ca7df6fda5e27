package store

import "hasp/internal/domain"

var selectCompanies = companyTable.selectAs("c")

var companyTable = tableOf("companies", func(c *domain.Company) row {
	return row{
		{"id", &c.ID}, {"ulid", &c.ULID}, {"name", &c.Name}, {"created_at", &c.CreatedAt}, {"require_second_factor", &c.RequireSecondFactor},
		{"desk_may_let_in", &c.DeskMayLetIn},
	}
})

// InsertCompany adds a company and sets its ids.
func (tx *Tx) InsertCompany(c *domain.Company) error {
	c.ULID, c.CreatedAt = NewULID(tx.Now), tx.Now
	return companyTable.insert(tx, c)
}

// RenameCompany changes a company's name.
func (tx *Tx) RenameCompany(id domain.CompanyID, name string) error {
	return tx.exec(`UPDATE companies SET name = $1 WHERE id = $2`, name, id)
}

// SetRequireSecondFactor says whether a company's people must have a second factor.
func (tx *Tx) SetRequireSecondFactor(id domain.CompanyID, required bool) error {
	return tx.exec(`UPDATE companies SET require_second_factor = $1 WHERE id = $2`, required, id)
}

// SetDeskMayLetIn says whether a company's support and staff may let a tenant in.
func (tx *Tx) SetDeskMayLetIn(id domain.CompanyID, allowed bool) error {
	return tx.exec(`UPDATE companies SET desk_may_let_in = $1 WHERE id = $2`, allowed, id)
}

// Company returns one company.
func (tx *Tx) Company(id domain.CompanyID) (domain.Company, error) {
	return one(tx, "company", companyTable.fields, selectCompanies+` WHERE id = $1`, id)
}

// Companies returns every company, by name.
func (tx *Tx) Companies() ([]domain.Company, error) {
	return list(tx, companyTable.fields, selectCompanies+` ORDER BY name, id`)
}
