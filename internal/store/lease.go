package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"sync"
	"time"
)

// Leases are short-lived values that every server sees at once. They are outside any
// transaction and never wait for one, so a long write can post them as it goes.
type Leases interface {
	// Post sets a lease for a length of time, and reports whether it did. It replaces a live one only if told to.
	Post(ctx context.Context, name string, value []byte, life time.Duration, replace bool) (bool, error)
	// Read returns a live lease, or nil.
	Read(ctx context.Context, name string) ([]byte, error)
	Remove(ctx context.Context, name string) error
}

// localLeases are for SQLite, which has one server.
type localLeases struct {
	clock  Clock
	mu     sync.Mutex
	posted map[string]lease
}

type lease struct {
	value     []byte
	expiresAt time.Time
}

// lock drops the leases whose time is up, and returns the time.
func (n *localLeases) lock() time.Time {
	n.mu.Lock()
	now := n.clock()
	maps.DeleteFunc(n.posted, func(_ string, old lease) bool { return !old.expiresAt.After(now) })
	return now
}

func (n *localLeases) Post(_ context.Context, name string, value []byte, life time.Duration, replace bool) (bool, error) {
	now := n.lock()
	defer n.mu.Unlock()
	if _, live := n.posted[name]; live && !replace {
		return false, nil
	}
	n.posted[name] = lease{value, now.Add(life)}
	return true, nil
}

func (n *localLeases) Read(_ context.Context, name string) ([]byte, error) {
	n.lock()
	defer n.mu.Unlock()
	return n.posted[name].value, nil
}

func (n *localLeases) Remove(_ context.Context, name string) error {
	n.lock()
	defer n.mu.Unlock()
	delete(n.posted, name)
	return nil
}

// sharedLeases are for PostgreSQL. They use the readers' connections, since every writer's may be waiting for a lock.
type sharedLeases struct{ db *DB }

func (n sharedLeases) Post(ctx context.Context, name string, value []byte, life time.Duration, replace bool) (bool, error) {
	now := n.db.Now()
	_, err := n.execCount(ctx, `DELETE FROM notices WHERE name IN (SELECT name FROM notices WHERE expires_at <= $1 FOR UPDATE SKIP LOCKED)`, now)
	if err != nil {
		return false, err
	}
	posted, err := n.execCount(ctx, `INSERT INTO notices (name, sealed, expires_at) VALUES ($1, $2, $3) ON CONFLICT (name)
		DO UPDATE SET sealed = excluded.sealed, expires_at = excluded.expires_at WHERE $4 OR notices.expires_at <= $5`, name, value, now.Add(life), replace, now)
	return posted > 0, err
}

func (n sharedLeases) Read(ctx context.Context, name string) (value []byte, err error) {
	err = n.db.reader.QueryRowContext(ctx, `SELECT sealed FROM notices WHERE name = $1 AND expires_at > $2`, name, instant(n.db.Now())).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, n.db.engine.explain(err)
}

func (n sharedLeases) Remove(ctx context.Context, name string) error {
	_, err := n.execCount(ctx, `DELETE FROM notices WHERE name = $1`, name)
	return err
}

func (n sharedLeases) execCount(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := n.db.reader.ExecContext(ctx, query, adapt(args)...)
	if err != nil {
		return 0, n.db.engine.explain(queryError(query, err))
	}
	return result.RowsAffected()
}
