package store

import (
	"context"
	"database/sql"
	"net/url"
)

// CopySQLite writes one consistent view of a SQLite database to a file, which must be empty. It only reads
// the original, so that may be in use, of any version, or on a disk that cannot be written.
func CopySQLite(ctx context.Context, from, to string) error {
	return withSQLite(from, url.Values{"mode": {"ro"}, "_pragma": {sqliteBusyTimeout}}, func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, `VACUUM INTO $1`, to)
		return sqliteEngine{}.explain(err)
	})
}

// withSQLite gives fn a connection outside the pools, for long work that must not use up one of theirs.
func withSQLite(path string, settings url.Values, fn func(*sql.DB) error) error {
	connector, err := sqliteConnector(path, settings)
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	return fn(db)
}
