package store

import "time"

// User is a person who signs in.
type User struct {
	ID            ID[User]
	ULID          string
	CompanyID     CompanyID // zero for support that reads every company
	Email         string
	Name          string
	Role          string
	Limited       bool // to Locations
	Locations     []LocationID
	StaffRoleID   StaffRoleID // which doors they open; zero opens none
	PasswordHash  string      // empty until they accept their invitation
	SealedTOTPKey []byte
	LastTOTPStep  int64 // a code works once
	SignedInAt    time.Time
	DeactivatedAt time.Time
	CreatedAt     time.Time
}

// Active reports whether the person has not been deactivated.
func (u User) Active() bool { return u.DeactivatedAt.IsZero() }

// Joined reports whether the person has chosen a password.
func (u User) Joined() bool { return u.PasswordHash != "" }

// HasSecondFactor reports whether signing in takes a code as well as a password.
func (u User) HasSecondFactor() bool { return len(u.SealedTOTPKey) > 0 }

// Scope returns what the person may see.
func (u User) Scope() Scope {
	return Scope{Company: u.CompanyID, EveryCompany: u.ID != 0 && u.CompanyID == 0, Limited: u.Limited, Locations: u.Locations}
}

var (
	userColumns = columnsOf(`id ulid company_id email name role limited staff_role_id password_hash
		sealed_totp_key last_totp_step signed_in_at deactivated_at created_at`)
	selectUsers = `SELECT ` + userColumns.of("p") + ` FROM users p`
)

func userFields(u *User) []any {
	return []any{
		&u.ID, &u.ULID, &u.CompanyID, &u.Email, &u.Name, &u.Role, &u.Limited, &u.StaffRoleID, &u.PasswordHash,
		&u.SealedTOTPKey, &u.LastTOTPStep, &u.SignedInAt, &u.DeactivatedAt, &u.CreatedAt,
	}
}

// HoldUsers serialises writes to people and their credentials. Take it before reading a person to update.
func (tx *Tx) HoldUsers() error { return tx.Exclude("users") }

// InsertUser adds a person and sets their ids.
func (tx *Tx) InsertUser(u *User) error {
	u.ULID, u.CreatedAt = NewULID(tx.Now), tx.Now
	if err := insert(tx, &u.ID, userColumns[1:].insertInto("users"), userFields(u)[1:]...); err != nil {
		return err
	}
	return tx.SetUserLocations(u.ID, u.Locations)
}

// UpdateUser saves all of a person but their list of locations.
func (tx *Tx) UpdateUser(u User) error {
	return tx.exec(userColumns[1:].updateIn("users"), append(userFields(&u)[1:], u.ID)...)
}

// SetUserLocations replaces the locations to which a person is limited.
func (tx *Tx) SetUserLocations(id UserID, locations []LocationID) error {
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
func (tx *Tx) User(company CompanyID, ulid string) (User, error) {
	return tx.userWhere(`p.company_id = $1 AND p.ulid = $2`, company, ulid)
}

// UserByID returns the person that a row in hand refers to.
func (tx *Tx) UserByID(id UserID) (User, error) { return tx.userWhere(`p.id = $1`, id) }

// UserByEmail returns the person with that email, in whichever company.
func (tx *Tx) UserByEmail(email string) (User, error) { return tx.userWhere(`p.email = $1`, email) }

func (tx *Tx) userWhere(clause string, args ...any) (User, error) {
	u, err := one(tx, "person", userFields, selectUsers+` WHERE `+clause, args...)
	if err != nil {
		return u, err
	}
	return u, tx.readUserLocations(&u)
}

func (tx *Tx) readUserLocations(u *User) (err error) {
	if u.Limited {
		u.Locations, err = list(tx, itself[LocationID], `SELECT location_id FROM user_locations WHERE user_id = $1 ORDER BY location_id`, u.ID)
	}
	return err
}

// Users returns a page of a company's people, by name, with the deactivated last.
func (tx *Tx) Users(company CompanyID, page Page) ([]User, error) {
	c := new(conditions).add("p.company_id = ?", company)
	query := selectUsers + c.where() + ` ORDER BY p.deactivated_at IS NOT NULL, LOWER(p.name), p.id` + c.limit(page)
	users, err := list(tx, userFields, query, c.args...)
	for i := 0; i < len(users) && err == nil; i++ {
		err = tx.readUserLocations(&users[i])
	}
	return users, err
}

// CountUsers returns how many people a company has.
func (tx *Tx) CountUsers(company CompanyID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM users WHERE company_id = $1`, company)
}

// HasUsers reports whether anyone has an account on this install.
func (tx *Tx) HasUsers() (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM users)`)
}

// HasOtherUserInRole reports whether someone else in a person's company has that role and can sign in.
func (tx *Tx) HasOtherUserInRole(u User, role string) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM users
		WHERE company_id = $1 AND id <> $2 AND role = $3 AND deactivated_at IS NULL AND password_hash <> '')`, u.CompanyID, u.ID, role)
}

// UserName is enough of a person to list them.
type UserName struct {
	ID         UserID
	ULID, Name string
}

// UserNames returns the people in scope's company who work at any of its locations, by name.
func (tx *Tx) UserNames(scope Scope) ([]UserName, error) {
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
