package store

import "hasp/internal/domain/access"

// StaffRoleID identifies a staff role.
type StaffRoleID = ID[StaffRole]

// StaffRole is a company's name for a set of states whose units its holders may open.
type StaffRole struct {
	ID        ID[StaffRole]
	ULID      string
	CompanyID CompanyID
	Name      string
	access.StaffRole

	Holders int // derived: the active people who have it
}

var (
	staffRoleColumns = columnsOf(`id ulid company_id name
		allow_vacant allow_tenant_permitted allow_tenant_denied allow_auction allow_unrentable`)
	selectStaffRoles = `SELECT ` + staffRoleColumns.of("r") + `, (SELECT COUNT(*) FROM users p
		WHERE p.company_id = r.company_id AND p.staff_role_id = r.id AND p.deactivated_at IS NULL) FROM staff_roles r`
)

func (r *StaffRole) stored() []any {
	return []any{&r.ID, &r.ULID, &r.CompanyID, &r.Name, &r.AllowVacant, &r.AllowPermitted, &r.AllowDenied, &r.AllowAuction, &r.AllowUnrentable}
}

func staffRoleFields(r *StaffRole) []any { return append(r.stored(), &r.Holders) }

// InsertStaffRole adds a staff role and sets its ids.
func (tx *Tx) InsertStaffRole(r *StaffRole) error {
	r.ULID = NewULID(tx.Now)
	return insert(tx, &r.ID, staffRoleColumns[1:].insertInto("staff_roles"), r.stored()[1:]...)
}

// UpdateStaffRole saves a staff role.
func (tx *Tx) UpdateStaffRole(r StaffRole) error {
	return tx.exec(staffRoleColumns[1:].updateIn("staff_roles"), append(r.stored()[1:], r.ID)...)
}

// DeleteStaffRole takes a staff role from everyone who has it, and removes it.
func (tx *Tx) DeleteStaffRole(id StaffRoleID) error {
	if err := tx.exec(`UPDATE users SET staff_role_id = NULL WHERE staff_role_id = $1`, id); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM staff_roles WHERE id = $1`, id)
}

// StaffRole returns a company's staff role with that ULID.
func (tx *Tx) StaffRole(company CompanyID, ulid string) (StaffRole, error) {
	return one(tx, "staff role", staffRoleFields, selectStaffRoles+` WHERE r.company_id = $1 AND r.ulid = $2`, company, ulid)
}

// StaffRoleOf returns what a person may open, which is nothing if they have no staff role.
func (tx *Tx) StaffRoleOf(u User) (access.StaffRole, error) {
	if u.StaffRoleID == 0 {
		return access.StaffRole{}, nil
	}
	role, err := one(tx, "staff role", staffRoleFields, selectStaffRoles+` WHERE r.id = $1`, u.StaffRoleID)
	return role.StaffRole, err
}

// StaffRoles returns a company's staff roles, by name.
func (tx *Tx) StaffRoles(company CompanyID) ([]StaffRole, error) {
	return list(tx, staffRoleFields, selectStaffRoles+` WHERE r.company_id = $1 ORDER BY LOWER(r.name), r.id`, company)
}

// StaffRoleHolders returns the names of the people who have a staff role, can sign in, and work at a location.
func (tx *Tx) StaffRoleHolders(role StaffRole, location LocationID) ([]string, error) {
	return list(tx, itself[string], `SELECT p.name FROM users p
		WHERE p.company_id = $1 AND p.staff_role_id = $2 AND p.deactivated_at IS NULL AND p.password_hash <> ''
		AND (p.limited = FALSE OR EXISTS (SELECT 1 FROM user_locations WHERE user_id = p.id AND location_id = $3))
		ORDER BY LOWER(p.name), p.id`, role.CompanyID, role.ID, location)
}
