package store

import (
	"time"

	"hasp/internal/domain"
)

// SetPasswordLink gives a person a link with which to choose a password, in place of any earlier one.
func (tx *Tx) SetPasswordLink(user domain.UserID, tokenHash string, expires time.Time) error {
	return tx.exec(`INSERT INTO password_links (user_id, token_hash, expires_at) VALUES ($1, $2, $3)
		ON CONFLICT (user_id) DO UPDATE SET token_hash = excluded.token_hash, expires_at = excluded.expires_at`, user, tokenHash, expires)
}

// UserByPasswordLink returns the active person whose unexpired link this is.
func (tx *Tx) UserByPasswordLink(tokenHash string) (domain.User, error) {
	return tx.userWhere(`p.deactivated_at IS NULL
		AND p.id = (SELECT user_id FROM password_links WHERE token_hash = $1 AND expires_at > $2)`, tokenHash, tx.Now)
}

// DeletePasswordLink withdraws a person's link, if they have one.
func (tx *Tx) DeletePasswordLink(user domain.UserID) error {
	return tx.exec(`DELETE FROM password_links WHERE user_id = $1`, user)
}

// SetRecoveryCodes replaces a person's recovery codes.
func (tx *Tx) SetRecoveryCodes(user domain.UserID, hashes []string) error {
	if err := tx.exec(`DELETE FROM recovery_codes WHERE user_id = $1`, user); err != nil {
		return err
	}
	for _, hash := range hashes {
		if err := tx.exec(`INSERT INTO recovery_codes (user_id, code_hash) VALUES ($1, $2)`, user, hash); err != nil {
			return err
		}
	}
	return nil
}

// SpendRecoveryCode uses up a code, and reports whether the person had it.
func (tx *Tx) SpendRecoveryCode(user domain.UserID, hash string) (bool, error) {
	spent, err := tx.execCount(`DELETE FROM recovery_codes WHERE user_id = $1 AND code_hash = $2`, user, hash)
	return spent > 0, err
}

// CountRecoveryCodes returns how many codes a person has left.
func (tx *Tx) CountRecoveryCodes(user domain.UserID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM recovery_codes WHERE user_id = $1`, user)
}

// Attempts is how often something has been tried in its current window.
type Attempts struct {
	Count     int
	ExpiresAt time.Time
}

// CountAttempt counts one more attempt on a subject. The first opens a window of that length.
func (tx *Tx) CountAttempt(subject string, window time.Duration) (Attempts, error) {
	return one(tx, "attempt", func(a *Attempts) []any { return []any{&a.Count, &a.ExpiresAt} },
		`INSERT INTO attempts (subject, attempts, expires_at) VALUES ($1, 1, $2)
		ON CONFLICT (subject) DO UPDATE SET
			attempts = CASE WHEN attempts.expires_at > $3 THEN attempts.attempts + 1 ELSE 1 END,
			expires_at = CASE WHEN attempts.expires_at > $3 THEN attempts.expires_at ELSE excluded.expires_at END
		RETURNING attempts, expires_at`, subject, tx.Now.Add(window), tx.Now)
}

// UndoAttempt takes back one attempt on a subject.
func (tx *Tx) UndoAttempt(subject string) error {
	return tx.exec(`UPDATE attempts SET attempts = attempts - 1 WHERE subject = $1 AND attempts > 0`, subject)
}

// ClearAttempts forgets every attempt on a subject.
func (tx *Tx) ClearAttempts(subject string) error {
	return tx.exec(`DELETE FROM attempts WHERE subject = $1`, subject)
}
