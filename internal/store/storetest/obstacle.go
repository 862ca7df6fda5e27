package storetest

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Obstacle is a transaction that keeps a lock on PostgreSQL, so that a test can stop another at a chosen statement.
type Obstacle struct {
	t    testing.TB
	conn *pgx.Conn
}

// Obstruct runs a statement that takes a lock, and keeps it until Clear or the end of the test.
func Obstruct(t testing.TB, address, statement string) *Obstacle {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	o := &Obstacle{t, conn}
	t.Cleanup(o.Clear)
	if err := execute(conn, "BEGIN", statement); err != nil {
		t.Fatal(err)
	}
	return o
}

// Clear lets the lock go.
func (o *Obstacle) Clear() { o.conn.Close(context.Background()) }

const waiters = `SELECT pid FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))`

// Reached reports whether a transaction is waiting for the lock.
func (o *Obstacle) Reached() bool { return o.ask(`SELECT EXISTS (` + waiters + `)`) }

// ReachedAfterWriting is Reached for a transaction that has already written to a table.
func (o *Obstacle) ReachedAfterWriting(table string) bool {
	return o.ask(`SELECT EXISTS (SELECT FROM pg_locks WHERE relation = $1::text::regclass AND mode = 'RowExclusiveLock' AND pid IN (`+waiters+`))`, table)
}

// DisconnectWaiters has PostgreSQL end their connections, as it does when it shuts down.
func (o *Obstacle) DisconnectWaiters() {
	if !o.ask(`SELECT COALESCE(bool_and(pg_terminate_backend(pid, 60000)), FALSE) FROM (` + waiters + `) AS waiting`) {
		o.t.Fatal("no waiting connection was ended")
	}
}

func (o *Obstacle) ask(query string, args ...any) (yes bool) {
	if err := o.conn.QueryRow(o.t.Context(), query, args...).Scan(&yes); err != nil {
		o.t.Fatal(err)
	}
	return yes
}
