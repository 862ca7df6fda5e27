package store

import (
	"slices"
	"time"
)

// SessionID identifies a session.
type SessionID = ID[Session]

// Session is one browser's sign-in.
type Session struct {
	ID        ID[Session]
	ULID      string
	UserID    UserID
	Address   string
	UserAgent string
	CreatedAt time.Time
	ExpiresAt time.Time
}

// SignedIn is a session with its person, and what every page needs of their company.
type SignedIn struct {
	Session             Session
	User                User
	CompanyName         string
	RequireSecondFactor bool
}

var (
	sessionColumns = columnsOf(`id ulid user_id address user_agent created_at expires_at`)
	selectSignedIn = `SELECT ` + sessionColumns.of("s") + `, ` + userColumns.of("p") + `,
		COALESCE(c.name, ''), COALESCE(c.require_second_factor, FALSE)
		FROM sessions s JOIN users p ON p.id = s.user_id LEFT JOIN companies c ON c.id = p.company_id
		WHERE s.token_hash = $1 AND s.expires_at > $2 AND p.deactivated_at IS NULL`
)

func sessionFields(s *Session) []any {
	return []any{&s.ID, &s.ULID, &s.UserID, &s.Address, &s.UserAgent, &s.CreatedAt, &s.ExpiresAt}
}

func signedInFields(s *SignedIn) []any {
	return slices.Concat(sessionFields(&s.Session), userFields(&s.User), []any{&s.CompanyName, &s.RequireSecondFactor})
}

// InsertSession adds a session and sets its ids.
func (tx *Tx) InsertSession(s *Session, tokenHash string) error {
	s.ULID, s.CreatedAt = NewULID(tx.Now), tx.Now
	statement := append(columns{"token_hash"}, sessionColumns[1:]...).insertInto("sessions")
	return insert(tx, &s.ID, statement, append([]any{tokenHash}, sessionFields(s)[1:]...)...)
}

// SignedIn returns who holds a token, unless it has expired or they have been deactivated.
func (tx *Tx) SignedIn(tokenHash string) (SignedIn, error) {
	s, err := one(tx, "session", signedInFields, selectSignedIn, tokenHash, tx.Now)
	if err != nil {
		return s, err
	}
	return s, tx.readUserLocations(&s.User)
}

// Sessions returns a person's open sessions, newest first.
func (tx *Tx) Sessions(user UserID) ([]Session, error) {
	return list(tx, sessionFields, `SELECT `+sessionColumns.of("s")+` FROM sessions s
		WHERE s.user_id = $1 AND s.expires_at > $2 ORDER BY s.id DESC`, user, tx.Now)
}

// EndSession ends one of a person's sessions.
func (tx *Tx) EndSession(user UserID, ulid string) error {
	_, err := one(tx, "session", itself[SessionID], `DELETE FROM sessions WHERE user_id = $1 AND ulid = $2 RETURNING id`, user, ulid)
	return err
}

// EndSessionByToken ends the session with that token, if there is one.
func (tx *Tx) EndSessionByToken(tokenHash string) error {
	return tx.exec(`DELETE FROM sessions WHERE token_hash = $1`, tokenHash)
}

// EndSessions signs a person out everywhere, apps included, but in one session, which may be zero.
func (tx *Tx) EndSessions(user UserID, except SessionID) error {
	if err := tx.exec(`DELETE FROM app_tokens WHERE user_id = $1`, user); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM sessions WHERE user_id = $1 AND id <> $2`, user, int64(except))
}

// DeleteExpiredCredentials forgets the sessions, links and counts of attempts whose time is up.
func (tx *Tx) DeleteExpiredCredentials() error {
	for _, table := range []string{"sessions", "password_links", "attempts"} {
		if err := tx.exec(`DELETE FROM `+table+` WHERE expires_at <= $1`, tx.Now); err != nil {
			return err
		}
	}
	return nil
}
