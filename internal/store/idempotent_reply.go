package store

import "time"

// IdempotentReply is the answer to a write, kept so that a retry gets it again.
type IdempotentReply struct {
	Owner       string // whose keys it is among
	Key         string
	RequestHash string
	Locations   []LocationID // those that it speaks of
	Status      int
	Body        []byte
	ExpiresAt   time.Time
}

var idempotentReplyColumns = columnsOf(`owner idempotency_key request_hash locations status body expires_at`)

func idempotentReplyFields(r *IdempotentReply) []any {
	return []any{&r.Owner, &r.Key, &r.RequestHash, asJSON(&r.Locations), &r.Status, &r.Body, &r.ExpiresAt}
}

// IdempotentReply returns the unexpired reply that is kept under a key.
func (tx *Tx) IdempotentReply(owner, key string) (IdempotentReply, error) {
	return one(tx, "reply", idempotentReplyFields, `SELECT `+idempotentReplyColumns.of("r")+` FROM idempotent_replies r
		WHERE r.owner = $1 AND r.idempotency_key = $2 AND r.expires_at > $3`, owner, key, tx.Now)
}

// KeepIdempotentReply stores a reply, in place of an expired one with the same key.
func (tx *Tx) KeepIdempotentReply(r *IdempotentReply) error {
	return tx.exec(idempotentReplyColumns.insertInto("idempotent_replies")+` ON CONFLICT (owner, idempotency_key) DO UPDATE SET
		request_hash = excluded.request_hash, locations = excluded.locations, status = excluded.status,
		body = excluded.body, expires_at = excluded.expires_at`, idempotentReplyFields(r)...)
}

// DeleteExpiredReplies forgets up to limit replies whose time is up, and returns how many.
func (tx *Tx) DeleteExpiredReplies(limit int) (int64, error) {
	c := new(conditions).add("expires_at <= ?", tx.Now)
	// The outer test spares a row that another server has just reused.
	return tx.affect(`DELETE FROM idempotent_replies`+c.where()+
		` AND id IN (SELECT id FROM idempotent_replies`+c.where()+c.limit(Page{Size: limit})+`)`, c.args...)
}
