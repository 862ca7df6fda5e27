// Package migrations holds the schema as numbered SQL files, which only go forward.
// A released file is never edited. They are written for SQLite, in types that
// the store can respell for PostgreSQL.
package migrations

import "embed"

// Files holds every migration.
//
//go:embed *.sql
var Files embed.FS
