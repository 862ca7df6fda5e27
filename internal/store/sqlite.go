package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"hasp/internal/base/fault"
)

const (
	sqliteReaders     = 4
	sqliteSlowReaders = 16                    // opened only while slow reads hold the others
	sqliteBusyTimeout = "busy_timeout(30000)" // a command may write while the server does
)

// Settings go in the DSN because a PRAGMA statement would reach only one connection of a pool.
var sqlitePragmas = []string{
	sqliteBusyTimeout,
	"journal_mode(WAL)",
	"synchronous(FULL)",
	"foreign_keys(1)",
	"cache_size(-6000)", // which takes 12 MB, since the driver's allocator rounds each page up
	"journal_size_limit(" + strconv.Itoa(WALLimit) + ")",
}

func openSQLite(ctx context.Context, path string, clock Clock) (*DB, error) {
	// SQLite would make the file readable by everyone. Opening an existing one here
	// would drop this process's locks on it when it closed.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	// A transaction that reads and then writes fails at once under contention, unless it is immediate.
	// Statement journals are kept in memory, since spilling them to a file was a third of an insert's cost.
	writer, err := sqlitePool(ctx, path, 1, url.Values{"_txlock": {"immediate"}, "_pragma": {"temp_store(MEMORY)"}})
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	reader, err := sqlitePool(ctx, path, sqliteReaders, url.Values{"_pragma": {"query_only(1)"}})
	if err != nil {
		writer.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	reader.SetMaxOpenConns(sqliteReaders + sqliteSlowReaders)
	return &DB{
		engine: sqliteEngine{}, reader: reader, writer: writer, clock: clock, path: path, lanes: newLanes(sqliteReaders),
		writeQueue: make(chan struct{}, 1), bulkQueue: make(chan struct{}, 1),
		Leases: &localLeases{clock: clock, posted: map[string]lease{}},
	}, nil
}

func sqliteConnector(path string, settings url.Values) (driver.Connector, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dsn := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings.Encode()}
	return sqlite.NewConnector(dsn.String())
}

func sqlitePool(ctx context.Context, path string, size int, settings url.Values) (*sql.DB, error) {
	settings["_pragma"] = append(sqlitePragmas[:len(sqlitePragmas):len(sqlitePragmas)], settings["_pragma"]...)
	connector, err := sqliteConnector(path, settings)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(cachingConnector{connector})
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)

	// A driver can ignore a setting that it does not know, so read the vital ones back.
	var safe bool
	err = pool.QueryRowContext(ctx, `SELECT journal_mode = 'wal' AND synchronous = 2 AND foreign_keys = 1
		FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys`).Scan(&safe)
	if err == nil && !safe {
		err = errors.New("SQLite refused write-ahead logging or full durability here: keep the data folder on a local disk")
	}
	if err != nil {
		pool.Close()
		return nil, sqliteEngine{}.explain(err)
	}
	return pool, nil
}

type sqliteEngine struct{}

func (sqliteEngine) migrator(db *sql.DB, files fs.FS, steps goose.ProviderOption) (*goose.Provider, error) {
	return goose.NewProvider(goose.DialectSQLite3, db, files, steps)
}

// beginRead does without sql.Tx, which starts a goroutine for itself and for every query.
func (sqliteEngine) beginRead(ctx context.Context, pool *sql.DB) (statements, func() error, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, nil, err
	}
	if _, err := conn.ExecContext(ctx, "BEGIN"); err != nil {
		return nil, nil, errors.Join(err, conn.Close())
	}
	return conn, func() error {
		if _, err := conn.ExecContext(ctx, "ROLLBACK"); err != nil {
			return conn.Raw(func(any) error { return driver.ErrBadConn }) // so that nobody else gets it
		}
		return conn.Close()
	}, nil
}

// lock has nothing to do: there is only ever one writer.
func (sqliteEngine) lock(*Tx, string) error { return nil }

func (sqliteEngine) explain(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	var refusal *fault.Error
	switch cause.Code() & 0xff {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		refusal = fault.New(fault.Unavailable, "Nothing was saved: the server's disk is full or cannot be written. Free some space and try again.").WithCode("disk_full")
	case sqlite3.SQLITE_BUSY:
		refusal = fault.New(fault.Unavailable, "Nothing was saved: another program is holding the database. Try again.").WithCode("database_busy")
	default:
		return err
	}
	return fmt.Errorf("%w (%w)", refusal, err)
}

func (sqliteEngine) integrityProblems(tx *Tx) ([]string, error) {
	return list(tx, single[string], `SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
		UNION ALL SELECT 'a row of ' || "table" || ' refers to a missing row of ' || parent FROM pragma_foreign_key_check`)
}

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
