// Package app opens an install and wires its services together, for commands, the server and tests alike.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/gofrs/flock"

	"hasp/internal/base/crypt"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/identity/account"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/locksmith"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/clockjump"
	"hasp/internal/manage/hardware"
	"hasp/internal/manage/location"
	"hasp/internal/manage/notes"
	"hasp/internal/manage/overlock"
	"hasp/internal/manage/pass"
	"hasp/internal/manage/tenant"
	"hasp/internal/manage/unit"
	"hasp/internal/ops/idempotency"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/metrics"
	"hasp/internal/report/activity"
	"hasp/internal/report/attention"
	"hasp/internal/report/comingup"
	"hasp/internal/report/gateside"
	"hasp/internal/report/kept"
	"hasp/internal/report/ledger"
	"hasp/internal/report/lookback"
	"hasp/internal/report/overview"
	"hasp/internal/report/portfolio"
	"hasp/internal/report/search"
	"hasp/internal/report/tenants"
	"hasp/internal/report/units"
	"hasp/internal/source/pmssync"
	"hasp/internal/source/scheduler"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/store"
)

// App is an open install.
type App struct {
	Config    Config // with its defaults filled in
	DB        *store.DB
	Key       crypt.Key
	Log       *slog.Logger
	Locksmith locksmith.Locksmith
	Jobs      *jobs.Runner
	Metrics   *metrics.Metrics

	Accounts      *account.Service
	Activity      *activity.Service
	Watcher       *activity.Watcher
	Locations     *location.Service
	Imports       *importer.Service
	Attention     *attention.Service
	ClockJumps    *clockjump.Service
	Overview      *overview.Service
	Overlocks     *overlock.Service
	Notes         *notes.Service
	Gates         *gatesync.Service
	Passes        *pass.Service
	GateReports   *gateside.Service
	Hardware      *hardware.Service
	Portfolio     *portfolio.Service
	Search        *search.Service
	Lookback      *lookback.Service
	Tenants       *tenant.Service
	Tokens        *apitoken.Service
	Units         *unit.Service
	UnitReports   *units.Service
	TenantReports *tenants.Service
	Billing       *billing.Service
	Ledgers       *ledger.Service
	ComingUp      *comingup.Service
	Sync          *pmssync.Service
	Messaging

	workers workers
	locks   []*flock.Flock
}

// Open opens the database, making and migrating it if need be, and checks the secret key against it.
func Open(ctx context.Context, config Config) (*App, error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	a := &App{Config: config, Log: config.Logger}
	err := a.keepLock(shareFolder)
	if err == nil {
		a.DB, err = store.Open(ctx, cmp.Or(config.Database, config.sqliteFile()), config.Clock)
	}
	if err == nil {
		if err = a.prepare(ctx); err != nil {
			err = errors.Join(err, a.DB.Close())
		}
	}
	if err != nil {
		a.releaseLocks()
		return nil, err
	}
	return a, nil
}

func (a *App) prepare(ctx context.Context) (err error) {
	if err := a.migrate(ctx); err != nil {
		return err
	}
	if a.Key, err = loadKey(ctx, a.DB, a.Config); err != nil {
		return err
	}
	a.DB.UseKey(a.Key)
	a.Locksmith = locksmith.New(a.Key)
	a.Accounts = account.New(a.DB, a.Key, a.Config.PasswordCost)
	a.Locations = location.New(a.DB, a.Key, a.Accounts)
	a.Attention = attention.New(a.DB)
	a.Overview = overview.New(a.DB, a.Attention)
	a.ClockJumps = clockjump.New(a.DB)
	a.Overlocks = overlock.New(a.DB)
	a.Notes = notes.New(a.DB)
	a.Hardware = hardware.New(a.DB, a.Locksmith)
	a.Units = unit.New(a.DB, a.Locksmith)
	a.UnitReports = units.New(a.DB)
	a.TenantReports = tenants.New(a.DB)
	a.Billing = billing.New(a.DB)
	a.Ledgers = ledger.New(a.DB)
	a.ComingUp = comingup.New(a.DB)
	a.Portfolio = portfolio.New(a.DB)
	a.Search = search.New(a.DB)
	a.Lookback = lookback.New(a.DB)
	a.Tenants = tenant.New(a.DB)
	a.Metrics = metrics.New(a.DB, a.Config.scheduledBackups())
	if a.Jobs, err = jobs.New(a.DB, a.Log, a.Metrics.JobFailures); err != nil {
		return err
	}
	a.Imports = importer.New(a.DB, a.Key, a.Jobs)
	a.Sync = pmssync.New(a.DB, a.Key, a.Jobs, a.Log, a.Config.Sync)
	a.Gates = gatesync.New(a.DB, a.Key, a.Jobs, a.Config.Gates)
	a.Passes = pass.New(a.DB)
	a.GateReports = gateside.New(a.DB)
	a.Activity = activity.New(a.DB)
	a.prepareMessaging()
	a.Watcher = activity.NewWatcher(a.DB)
	a.Tokens = apitoken.New(a.DB, a.Accounts, a.Log)
	return nil
}

// Start does what must precede the first request, and starts the background workers. Only a server calls it.
// The workers outlive ctx, so that requests still being answered at shutdown have them; Close stops them.
func (a *App) Start(ctx context.Context) error {
	if err := a.keepLock(lockServer); err != nil {
		return err
	}
	if err := a.CatchUp(ctx); err != nil {
		return fmt.Errorf("catch up with the time: %w", err)
	}
	a.workers.begin(ctx, a.Log, a.Metrics)
	if err := a.Jobs.Start(a.workers.ctx); err != nil {
		return fmt.Errorf("start the job queue: %w", err)
	}
	a.workers.run(func(context.Context) { a.Jobs.Wait() })
	a.startFileUpkeep()
	if err := a.startMessaging(ctx); err != nil {
		return err
	}
	a.workers.every(pmssync.ScheduleEvery, "queue the syncs that are due", a.Sync.Schedule)
	a.workers.every(gatesync.ScheduleEvery, "queue the keypads that are due", a.Gates.Schedule)
	a.workers.every(pmssync.PruneEvery, "prune sync records", a.Sync.Prune)
	a.workers.every(scheduler.Tick, "catch up with the time", func(ctx context.Context) error { return scheduler.KeepUp(ctx, a.DB) })
	a.workers.every(jobs.HastenEvery, "free the jobs that a wrong clock put off", a.Jobs.Hasten)
	a.workers.nowAndEvery(kept.RefreshEvery, "sum up each location", a.SumUp)
	a.workers.every(comingup.CloseEvery, "sum the days that are over", a.ComingUp.CloseDays)
	a.workers.every(time.Hour, "forget expired sessions", a.Accounts.DeleteExpired)
	a.workers.every(time.Hour, "forget expired tokens", a.Tokens.DeleteExpired)
	a.workers.every(time.Hour, "forget expired API replies", func(ctx context.Context) error { return idempotency.DeleteExpired(ctx, a.DB) })
	a.workers.every(time.Hour, "forget expired uploads", a.Imports.DeleteExpired)
	return nil
}

// CatchUp makes the changes that have fallen due.
func (a *App) CatchUp(ctx context.Context) error { return scheduler.CatchUp(ctx, a.DB) }

// SumUp works out what pages remember about each location, wherever that is out of date.
func (a *App) SumUp(ctx context.Context) error {
	return errors.Join(a.Attention.Refresh(ctx), a.Overview.Refresh(ctx), a.Ledgers.Refresh(ctx))
}

// Close stops the workers, waits for them, and closes the database.
func (a *App) Close() error {
	defer a.releaseLocks()
	a.workers.drain()
	a.closeMessaging()
	a.Sync.Close()
	a.Gates.Close()
	return a.DB.Close()
}
