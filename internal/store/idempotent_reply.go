package store

import (
	"time"

	"hasp/internal/domain"
)

// IdempotentReply is the answer to a write, kept so that a retry gets it again.
type IdempotentReply struct {
	Owner       string // whose keys it is among
	Key         string
	RequestHash string
	Locations   []domain.LocationID // those that it speaks of
	Status      int
	Body        []byte
	ExpiresAt   time.Time
}

var idempotentReplyTable = tableOf("idempotent_replies", func(r *IdempotentReply) row {
	return row{
		{"owner", &r.Owner}, {"idempotency_key", &r.Key}, {"request_hash", &r.RequestHash}, {"locations", asJSON(&r.Locations)},
		{"status", &r.Status}, {"body", &r.Body}, {"expires_at", &r.ExpiresAt},
	}
})

// IdempotentReply returns the unexpired reply that is kept under a key.
func (tx *Tx) IdempotentReply(owner, key string) (IdempotentReply, error) {
	return one(tx, "reply", idempotentReplyTable.fields, idempotentReplyTable.selectAs("r")+`
		WHERE r.owner = $1 AND r.idempotency_key = $2 AND r.expires_at > $3`, owner, key, tx.Now)
}

// KeepIdempotentReply stores a reply, in place of an expired one with the same key.
func (tx *Tx) KeepIdempotentReply(r *IdempotentReply) error {
	return tx.upsert("idempotent_replies", idempotentReplyTable.row(r), "owner", "idempotency_key")
}

// DeleteExpiredReplies forgets up to limit replies whose time is up, and returns how many.
func (tx *Tx) DeleteExpiredReplies(limit int) (int64, error) {
	c := new(conditions).add("expires_at <= ?", tx.Now)
	// The outer test spares a row that another server has just reused.
	return tx.execCount(`DELETE FROM idempotent_replies`+c.where()+
		` AND id IN (SELECT id FROM idempotent_replies`+c.where()+c.limit(domain.Page{Size: limit})+`)`, c.args...)
}
