package store

import (
	"slices"

	"hasp/internal/domain"
)

// SignedIn is a session with its person, and what every page needs of their company.
type SignedIn struct {
	Session             domain.Session
	User                domain.User
	CompanyName         string
	RequireSecondFactor bool
	DeskMayLetIn        bool
}

var selectSignedIn = `SELECT ` + sessionTable.of("s") + `, ` + userTable.of("p") + `,
		COALESCE(c.name, ''), COALESCE(c.require_second_factor, FALSE), COALESCE(c.desk_may_let_in, FALSE)
		FROM sessions s JOIN users p ON p.id = s.user_id LEFT JOIN companies c ON c.id = p.company_id
		WHERE s.token_hash = $1 AND s.expires_at > $2 AND p.deactivated_at IS NULL`

var sessionTable = tableOf("sessions", func(s *domain.Session) row {
	return row{
		{"id", &s.ID}, {"ulid", &s.ULID}, {"user_id", &s.UserID}, {"address", &s.Address}, {"user_agent", &s.UserAgent},
		{"created_at", &s.CreatedAt}, {"expires_at", &s.ExpiresAt},
	}
})

func signedInFields(s *SignedIn) []any {
	return slices.Concat(sessionTable.fields(&s.Session), userTable.fields(&s.User), []any{&s.CompanyName, &s.RequireSecondFactor, &s.DeskMayLetIn})
}

// InsertSession adds a session and sets its ids.
func (tx *Tx) InsertSession(s *domain.Session, tokenHash string) error {
	s.ULID, s.CreatedAt = NewULID(tx.Now), tx.Now
	return sessionTable.insert(tx, s, field{"token_hash", tokenHash})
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
func (tx *Tx) Sessions(user domain.UserID) ([]domain.Session, error) {
	return list(tx, sessionTable.fields, sessionTable.selectAs("s")+`
		WHERE s.user_id = $1 AND s.expires_at > $2 ORDER BY s.id DESC`, user, tx.Now)
}

// EndSession ends one of a person's sessions.
func (tx *Tx) EndSession(user domain.UserID, ulid string) error {
	_, err := one(tx, "session", single[domain.SessionID], `DELETE FROM sessions WHERE user_id = $1 AND ulid = $2 RETURNING id`, user, ulid)
	return err
}

// EndSessionByToken ends the session with that token, if there is one.
func (tx *Tx) EndSessionByToken(tokenHash string) error {
	return tx.exec(`DELETE FROM sessions WHERE token_hash = $1`, tokenHash)
}

// EndSessions signs a person out everywhere, apps included, but in one session, which may be zero.
func (tx *Tx) EndSessions(user domain.UserID, except domain.SessionID) error {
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
