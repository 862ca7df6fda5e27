// Package idempotency runs a write once for each key, and gives a retry the first answer again.
package idempotency

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// KeptFor is how long a successful reply can be replayed.
const KeptFor = 24 * time.Hour

const (
	compressFrom = 4 << 10 // a day of roster loads would otherwise outweigh the units themselves
	pruneBatch   = 1000
)

var errReused = fault.New(fault.Conflict, "This Idempotency-Key was used for a different request. Use a new key for each new request.").
	WithCode("idempotency_key_reused")

// Request is a write, and who is asking.
type Request struct {
	Owner string // whose keys this one is among
	Key   string
	Hash  string // of everything that makes it this request
	Reach domain.Scope
}

// Reply is a write's answer. Its body is JSON.
type Reply struct {
	Status   int
	Body     []byte
	Failed   bool // what was written stays, but the reply is not kept
	Replayed bool
}

// Write is a change that a request asks for. Run returns its result, and the locations that this speaks of.
type Write[T any] struct {
	Run  func(*store.Tx) (T, []domain.LocationID, error)
	Bulk bool // it may be long
}

// Do runs a write and keeps the answer to it in the same transaction, unless the request has been answered already.
// Two requests with one key take turns, on however many servers.
func Do[T any](ctx context.Context, db *store.DB, req Request, write Write[T], answer func(T) (Reply, error)) (reply Reply, err error) {
	transact := db.Write
	if write.Bulk {
		transact = db.WriteBulk
	}
	err = transact(ctx, func(tx *store.Tx) (err error) {
		reply, err = once(tx, req, write, answer)
		return err
	})
	return reply, err
}

func once[T any](tx *store.Tx, req Request, write Write[T], answer func(T) (Reply, error)) (reply Reply, err error) {
	if err := tx.AdvisoryLock("idempotency " + req.Owner + "\n" + req.Key); err != nil {
		return reply, err
	}
	kept, err := tx.IdempotentReply(req.Owner, req.Key)
	repeated := err == nil
	unreachable := func(id domain.LocationID) bool { return req.Reach.Limited && !slices.Contains(req.Reach.Locations, id) }
	switch {
	case !repeated && !fault.Is(err, fault.NotFound):
		return reply, err
	case repeated && kept.RequestHash != req.Hash:
		return reply, errReused
	case repeated && !slices.ContainsFunc(kept.Locations, unreachable):
		body, err := unpack(kept.Body)
		return Reply{Status: kept.Status, Body: body, Replayed: true}, err
	}

	result, locations, err := write.Run(tx)
	if err == nil {
		reply, err = answer(result)
	}
	if err != nil || reply.Failed {
		return reply, err
	}
	if repeated {
		// Another token was told of places that this one cannot reach. It has had no refusal of its own, so the write is undone.
		return Reply{}, errReused
	}
	return reply, tx.KeepIdempotentReply(&store.IdempotentReply{
		Owner: req.Owner, Key: req.Key, RequestHash: req.Hash, Locations: locations,
		Status: reply.Status, Body: pack(reply.Body), ExpiresAt: tx.Now.Add(KeptFor),
	})
}

// DeleteExpired deletes the replies whose time is up, in short writes.
func DeleteExpired(ctx context.Context, db *store.DB) error {
	for {
		deleted, err := store.Writing(ctx, db, func(tx *store.Tx) (int64, error) { return tx.DeleteExpiredReplies(pruneBatch) })
		if err != nil || deleted < pruneBatch {
			return err
		}
	}
}

// pack cannot fail: the level is valid, and it writes to memory.
func pack(body []byte) []byte {
	if len(body) < compressFrom {
		return body
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(body)
	w.Close()
	return packed.Bytes()
}

func unpack(stored []byte) ([]byte, error) {
	if bytes.HasPrefix(stored, []byte("{")) {
		return stored, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(stored))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
