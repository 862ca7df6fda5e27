package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/pressly/goose/v3"

	"hasp/migrations"
)

// Schema says how a database's tables stand against this version of Hasp.
type Schema struct{ Stored, Latest int64 }

// Behind reports whether the database holds data in an older form.
func (s Schema) Behind() bool { return s.Stored > 0 && s.Stored < s.Latest }

// Schema returns the database's schema version, and refuses one from a newer Hasp.
func (db *DB) Schema(ctx context.Context) (Schema, error) {
	migrator, err := db.engine.migrator(db.writer, migrations.Files, db.stepsInGo())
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
	migrator, err := db.engine.migrator(db.writer, migrations.Files, db.stepsInGo())
	if err != nil {
		return err
	}
	if _, err := migrator.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", db.engine.explain(err))
	}
	return nil
}

// stepsInGo are the migrations that read JSON, which the two engines' SQL does differently.
func (db *DB) stepsInGo() goose.ProviderOption {
	return goose.WithGoMigrations(goose.NewGoMigration(12, &goose.GoFunc{RunTx: func(ctx context.Context, sqlTx *sql.Tx) error {
		tx := &Tx{Now: db.Now(), db: db, sql: sqlTx, ctx: ctx, uncancelled: ctx}
		if err := buildTenancies(tx); err != nil {
			return err
		}
		return openLedgers(tx)
	}}, nil))
}
