package store

import "hasp/internal/domain"

var userTable = tableOf("users", func(u *domain.User) row {
	return row{
		{"id", &u.ID}, {"ulid", &u.ULID}, {"company_id", &u.CompanyID}, {"email", &u.Email}, {"name", &u.Name}, {"role", &u.Role},
		{"limited", &u.Limited}, {"staff_role_id", &u.StaffRoleID}, {"password_hash", &u.PasswordHash}, {"sealed_totp_key", &u.SealedTOTPKey},
		{"last_totp_step", &u.LastTOTPStep}, {"signed_in_at", &u.SignedInAt}, {"deactivated_at", &u.DeactivatedAt},
		{"created_at", &u.CreatedAt},
	}
})

var selectUsers = userTable.selectAs("p")

// LockUsers serialises writes to people and their credentials. Take it before reading a person to update.
func (tx *Tx) LockUsers() error { return tx.AdvisoryLock("users") }

// InsertUser adds a person and sets their ids.
func (tx *Tx) InsertUser(u *domain.User) error {
	u.ULID, u.CreatedAt = NewULID(tx.Now), tx.Now
	if err := userTable.insert(tx, u); err != nil {
		return err
	}
	return tx.SetUserLocations(u.ID, u.Locations)
}

// UpdateUser saves all of a person but their list of locations.
func (tx *Tx) UpdateUser(u domain.User) error {
	return update(tx, "users", u.ID, userTable.row(&u).without("id"))
}

// SetUserLocations replaces the locations to which a person is limited.
func (tx *Tx) SetUserLocations(id domain.UserID, locations []domain.LocationID) error {
	if err := tx.exec(`DELETE FROM user_locations WHERE user_id = $1`, id); err != nil {
		return err
	}
	for _, location := range locations {
		if err := tx.exec(`INSERT INTO user_locations (user_id, location_id) VALUES ($1, $2)`, id, location); err != nil {
			return err
		}
	}
	return nil
}

// User returns a company's person with that ULID.
func (tx *Tx) User(company domain.CompanyID, ulid string) (domain.User, error) {
	return tx.userWhere(`p.company_id = $1 AND p.ulid = $2`, company, ulid)
}

// UserByID returns the person that a row in hand refers to.
func (tx *Tx) UserByID(id domain.UserID) (domain.User, error) { return tx.userWhere(`p.id = $1`, id) }

// UserByEmail returns the person with that email, in whichever company.
func (tx *Tx) UserByEmail(email string) (domain.User, error) {
	return tx.userWhere(`p.email = $1`, email)
}

func (tx *Tx) userWhere(clause string, args ...any) (domain.User, error) {
	u, err := one(tx, "person", userTable.fields, selectUsers+` WHERE `+clause, args...)
	if err != nil {
		return u, err
	}
	return u, tx.readUserLocations(&u)
}

func (tx *Tx) readUserLocations(u *domain.User) (err error) {
	if u.Limited {
		u.Locations, err = list(tx, single[domain.LocationID], `SELECT location_id FROM user_locations WHERE user_id = $1 ORDER BY location_id`, u.ID)
	}
	return err
}

// Users returns a page of a company's people, by name, with the deactivated last.
func (tx *Tx) Users(company domain.CompanyID, page domain.Page) ([]domain.User, error) {
	c := new(conditions).add("p.company_id = ?", company)
	query := selectUsers + c.where() + ` ORDER BY p.deactivated_at IS NOT NULL, LOWER(p.name), p.id` + c.limit(page)
	users, err := list(tx, userTable.fields, query, c.args...)
	for i := 0; i < len(users) && err == nil; i++ {
		err = tx.readUserLocations(&users[i])
	}
	return users, err
}

// CountUsers returns how many people a company has.
func (tx *Tx) CountUsers(company domain.CompanyID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM users WHERE company_id = $1`, company)
}

// HasUsers reports whether anyone has an account on this install.
func (tx *Tx) HasUsers() (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM users)`)
}

// HasOtherUserInRole reports whether someone else in a person's company has that role and can sign in.
func (tx *Tx) HasOtherUserInRole(u domain.User, role string) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM users
		WHERE company_id = $1 AND id <> $2 AND role = $3 AND deactivated_at IS NULL AND password_hash <> '')`, u.CompanyID, u.ID, role)
}

// UserName is enough of a person to list them.
type UserName struct {
	ID         domain.UserID
	ULID, Name string
}

// UserNames returns the people in scope's company who work at any of its locations, by name.
func (tx *Tx) UserNames(scope domain.Scope) ([]UserName, error) {
	c := new(conditions).add("p.company_id = ?", scope.Company)
	shared := "TRUE"
	if scope.Limited {
		theirs := &conditions{args: c.args}
		oneOf(theirs, "location_id", scope.Locations)
		c.args, shared = theirs.args, `(p.limited = FALSE OR p.id IN (SELECT user_id FROM user_locations`+theirs.where()+`))`
	}
	return list(tx, func(u *UserName) []any { return []any{&u.ID, &u.ULID, &u.Name} },
		`SELECT p.id, p.ulid, p.name FROM users p`+c.add(shared).where()+` ORDER BY LOWER(p.name), p.id`, c.args...)
}
