package store

import (
	"context"
	"fmt"

	"hasp/migrations"
)

// Schema says how a database's tables stand against this version of Hasp.
type Schema struct{ Stored, Latest int64 }

// Behind reports whether the database holds data in an older form.
func (s Schema) Behind() bool { return s.Stored > 0 && s.Stored < s.Latest }

// Schema returns the database's schema version, and refuses one from a newer Hasp.
func (db *DB) Schema(ctx context.Context) (Schema, error) {
	migrator, err := db.engine.migrator(db.writer, migrations.Files)
	if err != nil {
		return Schema{}, err
	}
	var s Schema
	if s.Stored, s.Latest, err = migrator.GetVersions(ctx); err != nil {
		return s, fmt.Errorf("read the schema version: %w", db.engine.explain(err))
	}
	if s.Stored > s.Latest {
		return s, fmt.Errorf("this database was made by a newer Hasp (schema %d; this one knows up to %d): upgrade Hasp, or restore an older backup", s.Stored, s.Latest)
	}
	return s, nil
}

// Migrate brings the database's tables up to date.
func (db *DB) Migrate(ctx context.Context) error {
	s, err := db.Schema(ctx)
	if err != nil || s.Stored == s.Latest {
		return err
	}
	migrator, err := db.engine.migrator(db.writer, migrations.Files)
	if err != nil {
		return err
	}
	if _, err := migrator.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", db.engine.explain(err))
	}
	return nil
}
