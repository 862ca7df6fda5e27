package store

import (
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

var selectStaffRoles = `SELECT ` + staffRoleTable.of("r") + `, (SELECT COUNT(*) FROM users p
		WHERE p.company_id = r.company_id AND p.staff_role_id = r.id AND p.deactivated_at IS NULL) FROM staff_roles r`

var staffRoleTable = tableOf("staff_roles", func(r *domain.StaffRole) row {
	return row{
		{"id", &r.ID}, {"ulid", &r.ULID}, {"company_id", &r.CompanyID}, {"name", &r.Name}, {"allow_vacant", &r.AllowVacant},
		{"allow_tenant_permitted", &r.AllowPermitted}, {"allow_tenant_denied", &r.AllowDenied}, {"allow_auction", &r.AllowAuction},
		{"allow_unrentable", &r.AllowUnrentable},
	}
})

func staffRoleFields(r *domain.StaffRole) []any { return append(staffRoleTable.fields(r), &r.Holders) }

// InsertStaffRole adds a staff role and sets its ids.
func (tx *Tx) InsertStaffRole(r *domain.StaffRole) error {
	r.ULID = NewULID(tx.Now)
	return staffRoleTable.insert(tx, r)
}

// UpdateStaffRole saves a staff role.
func (tx *Tx) UpdateStaffRole(r domain.StaffRole) error {
	return update(tx, "staff_roles", r.ID, staffRoleTable.row(&r).without("id"))
}

// DeleteStaffRole takes a staff role from everyone who has it, and removes it.
func (tx *Tx) DeleteStaffRole(id domain.StaffRoleID) error {
	if err := tx.exec(`UPDATE users SET staff_role_id = NULL WHERE staff_role_id = $1`, id); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM staff_roles WHERE id = $1`, id)
}

// StaffRole returns a company's staff role with that ULID.
func (tx *Tx) StaffRole(company domain.CompanyID, ulid string) (domain.StaffRole, error) {
	return one(tx, "staff role", staffRoleFields, selectStaffRoles+` WHERE r.company_id = $1 AND r.ulid = $2`, company, ulid)
}

// StaffRoleOf returns what a person may open, which is nothing if they have no staff role.
func (tx *Tx) StaffRoleOf(u domain.User) (access.StaffRole, error) {
	if u.StaffRoleID == 0 {
		return access.StaffRole{}, nil
	}
	role, err := one(tx, "staff role", staffRoleFields, selectStaffRoles+` WHERE r.id = $1`, u.StaffRoleID)
	return role.StaffRole, err
}

// StaffRoles returns a company's staff roles, by name.
func (tx *Tx) StaffRoles(company domain.CompanyID) ([]domain.StaffRole, error) {
	return list(tx, staffRoleFields, selectStaffRoles+` WHERE r.company_id = $1 ORDER BY LOWER(r.name), r.id`, company)
}

// StaffRoleHolders returns the names of the people who have a staff role, can sign in, and work at a location.
func (tx *Tx) StaffRoleHolders(role domain.StaffRole, location domain.LocationID) ([]string, error) {
	return list(tx, single[string], `SELECT p.name FROM users p
		WHERE p.company_id = $1 AND p.staff_role_id = $2 AND p.deactivated_at IS NULL AND p.password_hash <> ''
		AND (p.limited = FALSE OR EXISTS (SELECT 1 FROM user_locations WHERE user_id = p.id AND location_id = $3))
		ORDER BY LOWER(p.name), p.id`, role.CompanyID, role.ID, location)
}
