package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	presenceRetry = 200 * time.Millisecond
	presencePing  = 5 * time.Second
)

// BePresent shows other servers that this one is alive, until leave is called. The sign is an idle connection
// that bears the server's id. PostgreSQL drops it the moment that the process dies, and no clock is involved.
func (db *DB) BePresent(ctx context.Context, server string) (leave func(), err error) {
	if !db.Shared() {
		return func() {}, nil
	}
	config, err := pgx.ParseConfig(db.engine.(postgresEngine).url)
	if err != nil {
		return nil, err
	}
	configurePostgres(config)
	config.RuntimeParams["application_name"] = server
	conn, err := pgconn.ConnectConfig(ctx, &config.Config)
	if err != nil {
		return nil, db.engine.explain(err)
	}

	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	left := make(chan struct{})
	go func() {
		defer close(left)
		for conn != nil {
			holdOpen(ctx, conn)
			conn = reconnect(ctx, &config.Config)
		}
	}()
	return func() {
		cancel()
		<-left
	}, nil
}

// holdOpen returns, with the connection closed, when it breaks or ctx ends.
func holdOpen(ctx context.Context, conn *pgconn.PgConn) {
	defer conn.Close(context.WithoutCancel(ctx))
	briefly := func(do func(context.Context) error) error {
		timed, cancel := context.WithTimeout(ctx, presencePing)
		defer cancel()
		return do(timed)
	}
	// Nothing is ever sent on it, so the wait ends early only if the connection does.
	for ctx.Err() == nil && pgconn.Timeout(briefly(conn.WaitForNotification)) && briefly(conn.Ping) == nil {
		continue
	}
}

// reconnect tries at a steady pace, however often it has had to, and returns nil when ctx ends.
func reconnect(ctx context.Context, config *pgconn.Config) *pgconn.PgConn {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(presenceRetry):
		}
		if conn, err := pgconn.ConnectConfig(ctx, config); err == nil {
			return conn
		}
	}
}
