package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hasp/internal/ops/integrity"
	"hasp/internal/ops/jobs"
	"hasp/internal/store"
)

// Copy is what CopyTo carried over, and what a check finds on both sides.
type Copy struct {
	store.Copied
	integrity.Report
}

// CopyTo copies an install from SQLite to an empty PostgreSQL database, whole or not at all.
func (a *App) CopyTo(ctx context.Context, url string) (result Copy, err error) {
	if a.Config.Database != "" {
		return result, errors.New("only an install on SQLite can be copied: leave out --database, or use PostgreSQL's own pg_dump")
	}
	if !store.IsPostgres(url) {
		return result, errors.New("the database to copy to must be a postgres:// URL")
	}
	// Whatever a server wrote after the copy would be left behind.
	if err := a.keepLock(lockServer); err != nil {
		return result, err
	}
	target, err := store.Open(ctx, url, a.Config.Clock)
	if err != nil {
		return result, err
	}
	defer target.Close()
	result.Copied, err = a.DB.CopyTo(ctx, target, jobs.Migrate, func(original, copied *store.Tx) (err error) {
		if result.Report, err = integrity.CheckIn(original); err != nil {
			return err
		}
		found, err := integrity.CheckIn(copied)
		if err != nil {
			return err
		}
		return sameFindings(result.Report, found)
	})
	if err != nil {
		return result, fmt.Errorf("nothing was copied: %w", err)
	}
	return result, nil
}

// sameFindings lets through a problem that both sides have, such as a change that fell due after the server stopped.
func sameFindings(original, copied integrity.Report) error {
	if original.Locations != copied.Locations || original.Units != copied.Units {
		return fmt.Errorf("the copy has %d of %d units, at %d of %d locations", copied.Units, original.Units, copied.Locations, original.Locations)
	}
	if !slices.Equal(slices.Sorted(slices.Values(original.Problems)), slices.Sorted(slices.Values(copied.Problems))) {
		return fmt.Errorf("a check finds different problems in the original (%d) and the copy (%d): run hasp check", len(original.Problems), len(copied.Problems))
	}
	return nil
}
