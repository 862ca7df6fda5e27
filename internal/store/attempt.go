package store

import "time"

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

// ForgiveAttempt takes back one attempt on a subject.
func (tx *Tx) ForgiveAttempt(subject string) error {
	return tx.exec(`UPDATE attempts SET attempts = attempts - 1 WHERE subject = $1 AND attempts > 0`, subject)
}

// ClearAttempts forgets every attempt on a subject.
func (tx *Tx) ClearAttempts(subject string) error {
	return tx.exec(`DELETE FROM attempts WHERE subject = $1`, subject)
}
