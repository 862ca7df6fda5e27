package storetest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"hasp/migrations"
)

// PostgresEnv names the variable that, set to a server's URL, runs tests on PostgreSQL.
const PostgresEnv = "HASP_TEST_POSTGRES"

// SecretKey is the key of every install that Prepare puts on PostgreSQL, where Hasp makes none itself.
const SecretKey = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

// OnPostgres reports whether tests are running on PostgreSQL.
func OnPostgres() bool { return os.Getenv(PostgresEnv) != "" }

// NeedPostgres skips a test that cannot run on SQLite.
func NeedPostgres(t testing.TB) {
	t.Helper()
	if !OnPostgres() {
		t.Skip("this runs with make test-postgres")
	}
}

// BarePostgres returns the URL of a database that has no tables. On SQLite it skips the test.
func BarePostgres(t testing.TB) string {
	t.Helper()
	NeedPostgres(t)
	return createDatabase(t, "template0")
}

func preparePostgres(t testing.TB, dir string) string {
	t.Helper()
	template, err := migratedDatabase()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "secret.key"), []byte(SecretKey), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return createDatabase(t, template)
}

func createDatabase(t testing.TB, template string) string {
	t.Helper()
	run := func(statement string) {
		if err := administer(func(conn *pgx.Conn) error { return execute(conn, statement) }); err != nil {
			t.Fatal(err)
		}
	}
	name := "test_" + strings.ToLower(rand.Text())
	run("CREATE DATABASE " + name + " TEMPLATE " + template)
	t.Cleanup(func() { run("DROP DATABASE " + name + " WITH (FORCE)") })
	return addressOf(name)
}

// migratedDatabase runs the migrations once for every package of tests that uses the server, and names the result.
var migratedDatabase = sync.OnceValues(func() (string, error) {
	digest := sha256.New()
	files, err := fs.Glob(migrations.Files, "*.sql")
	if err != nil {
		return "", err
	}
	for _, file := range files {
		text, err := fs.ReadFile(migrations.Files, file)
		if err != nil {
			return "", err
		}
		digest.Write(text)
	}
	name := fmt.Sprintf("template_%.8x", digest.Sum(nil))
	return name, administer(func(conn *pgx.Conn) error {
		if err := execute(conn, "SELECT pg_advisory_lock(0)"); err != nil {
			return err
		}
		var made bool
		err := conn.QueryRow(context.Background(), "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&made)
		if err != nil || made {
			return err
		}
		if err := execute(conn, "DROP DATABASE IF EXISTS template_draft", "CREATE DATABASE template_draft"); err != nil {
			return err
		}
		if err := migrate(addressOf("template_draft")); err != nil {
			return err
		}
		return execute(conn, "ALTER DATABASE template_draft RENAME TO "+name)
	})
})

// addressOf is called only once the server's URL has been connected to, so that it can be parsed.
func addressOf(database string) string {
	address, _ := url.Parse(os.Getenv(PostgresEnv))
	address.Path = "/" + database
	return address.String()
}

func administer(fn func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(context.Background(), os.Getenv(PostgresEnv))
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	return fn(conn)
}

func execute(conn *pgx.Conn, statements ...string) error {
	for _, statement := range statements {
		if _, err := conn.Exec(context.Background(), statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}
