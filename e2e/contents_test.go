package e2e

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hasp/e2e/harness"
	"hasp/internal/store"
)

// contentsOf returns every row of every table as text, read past the store. Leases, which SQLite keeps in memory, are left out.
func contentsOf(site *harness.Site) map[string]string {
	driver, address := "sqlite", filepath.Join(site.Config.DataDir, store.FileName)
	tables := `SELECT name FROM sqlite_schema WHERE type = 'table'`
	if site.Config.Database != "" {
		driver, address, tables = "pgx", site.Config.Database, `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'notices'`
	}
	db, err := sql.Open(driver, address)
	site.Must(err)
	defer db.Close()

	read := func(query string) (lines []string) {
		rows, err := db.QueryContext(site.T.Context(), query)
		site.Must(err)
		defer rows.Close()
		columns, err := rows.Columns()
		site.Must(err)
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		for rows.Next() {
			site.Must(rows.Scan(targets...))
			lines = append(lines, strings.TrimSpace(fmt.Sprintln(values...)))
		}
		site.Must(rows.Err())
		slices.Sort(lines)
		return lines
	}
	contents := map[string]string{}
	for _, table := range read(tables) {
		contents[table] = strings.Join(read(`SELECT * FROM "`+table+`"`), "\n")
	}
	return contents
}
