package pmssync

import (
	"context"
	"slices"
	"strings"
	"time"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Estate is one page of the sync health of the locations that someone may see.
type Estate struct {
	Counts    store.SyncCounts
	Total     int // locations, connected or not
	Locations []Health
}

// Estate returns a page of every location, or of only those in trouble.
func (s *Service) Estate(ctx context.Context, actor permission.Actor, onlyTroubled bool, page domain.Page) (Estate, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (e Estate, err error) {
		if e.Counts, err = tx.CountSyncs(actor.Scope); err != nil {
			return e, err
		}
		if e.Total, err = tx.CountLocations(actor.Scope); err != nil {
			return e, err
		}
		locations, err := listLocations(tx, actor.Scope, onlyTroubled, page)
		e.Locations = make([]Health, len(locations))
		for i := 0; i < len(locations) && err == nil; i++ {
			e.Locations[i], err = s.HealthOf(tx, locations[i])
		}
		return e, err
	})
}

func listLocations(tx *store.Tx, scope domain.Scope, onlyTroubled bool, page domain.Page) (locations []domain.Location, err error) {
	if !onlyTroubled {
		return tx.Locations(scope, page)
	}
	troubled, err := tx.TroubledSyncs(scope, page)
	for _, status := range troubled {
		locations = append(locations, status.Location)
	}
	return locations, err
}

// Report is one location's health, with its latest runs.
type Report struct {
	Health
	Calls     int                 // that the open sweep has made so far
	Vanished  []domain.ListedUnit // rented units that sweeps archived
	OtherZone string              // the PMS's timezone, if its clocks differ from the location's
	Runs      []domain.SyncRun
	Older     domain.SyncRunID // where the next page of runs begins; zero at the end
}

// Report returns a location's health and up to limit of its runs.
func (s *Service) Report(ctx context.Context, actor permission.Actor, locationULID string, filter store.RunFilter, limit int) (Report, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (r Report, err error) {
		location, err := locate(tx, actor, permission.Read, locationULID)
		if err != nil {
			return r, err
		}
		if r.Health, err = s.HealthOf(tx, location); err != nil {
			return r, err
		}
		if zone := otherZone(&r.Connection, location, tx.Now); zone != nil {
			r.OtherZone = zone.String()
		}
		if r.Vanished, err = tx.VanishedUnits(r.Connection.ID); err != nil {
			return r, err
		}
		if r.Calls, err = tx.CountCalls(r.Sweeping.CallLog()); err != nil || limit == 0 {
			return r, err
		}
		if r.Runs, err = tx.SyncRuns(location.ID, filter, limit+1); len(r.Runs) > limit {
			r.Runs, r.Older = r.Runs[:limit], r.Runs[limit-1].ID
		}
		return r, err
	})
}

// RunDetail is a run with one page of its calls.
type RunDetail struct {
	domain.SyncRun
	Location  domain.Location
	Calls     []domain.Call
	CallCount int
	Late      bool          // someone has waited on it long enough to be told what is known
	Units     []domain.Unit // that a refresh is about, as Hasp has them
}

// patience is how long someone with a caller on the line is kept waiting for the PMS.
const patience = 10 * time.Second

// Run returns a run and a page of its calls.
func (s *Service) Run(ctx context.Context, actor permission.Actor, ulid string, page domain.Page) (RunDetail, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (d RunDetail, err error) {
		if d.SyncRun, err = tx.SyncRun(actor.Scope, ulid); err != nil {
			return d, err
		}
		if d.Location, err = tx.LocationByID(d.LocationID); err != nil {
			return d, err
		}
		if d.CallCount, err = tx.CountCalls(d.CallLog()); err != nil {
			return d, err
		}
		// StartedAt moves when a run gets its turn, and its id says when it was asked for.
		d.Late = d.Open() && tx.Now.Sub(store.TimeOfULID(d.ULID)) >= patience
		if d.Units, err = unitsAbout(tx, d.Location, d.Subject); err != nil {
			return d, err
		}
		d.Calls, err = tx.Calls(d.CallLog(), page)
		return d, err
	})
}

func unitsAbout(tx *store.Tx, at domain.Location, subject string) (units []domain.Unit, err error) {
	if id, ok := strings.CutPrefix(subject, aboutUnit); ok {
		return tx.UnitsWithExternalID(at.Scope(), id)
	}
	id, ok := strings.CutPrefix(subject, aboutTenant)
	if !ok {
		return nil, nil
	}
	tenants, err := tx.TenantsWithExternalID(at.Scope(), id)
	if i := slices.IndexFunc(tenants, func(t domain.Tenant) bool { return t.Source == domain.Pull }); i >= 0 {
		return tx.UnitsOfTenant(tenants[i].ID)
	}
	return nil, err
}

// FailedWebhooks returns a page of a location's failed webhooks, and how many it has.
func (s *Service) FailedWebhooks(ctx context.Context, actor permission.Actor, locationULID string, page domain.Page) (failed []domain.Webhook, total int, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		location, err := locate(tx, actor, permission.Read, locationULID)
		if err != nil {
			return err
		}
		connection, err := tx.ConnectionAt(location.ID)
		if err != nil {
			return unlessMissing(err)
		}
		if total, err = tx.CountWebhooks(connection.ID, domain.WebhookFailed); err != nil {
			return err
		}
		failed, err = tx.Webhooks(connection.ID, domain.WebhookFailed, page)
		return err
	})
	return failed, total, err
}

// Troubles are the syncs that have any trouble: a few of the worst, and how many there are.
type Troubles struct {
	Worst []domain.SyncStatus
	Total int
}

// Troubles looks at one location or, given the zero Location, at all that someone may see.
func (s *Service) Troubles(ctx context.Context, actor permission.Actor, at domain.Location, limit int) (t Troubles, err error) {
	scope := actor.Scope
	if at.ID != 0 {
		if at.PullSource == "" || !scope.Includes(at.CompanyID, at.ID) {
			return t, nil
		}
		scope = at.Scope()
	}
	err = s.db.Read(ctx, func(tx *store.Tx) (err error) {
		counts, err := tx.CountSyncs(scope)
		if t.Total = counts.Troubled; t.Total > 0 {
			t.Worst, err = tx.TroubledSyncs(scope, domain.Page{Size: limit})
		}
		return err
	})
	return t, err
}
