package pmssync

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

const maxRead = 30 * time.Minute

// reading is a run under way.
type reading struct {
	link     *link // as it was when the run began
	run      domain.SyncRun
	calls    []domain.Call // not yet stored
	snapshot pms.Snapshot
	err      error // why it failed
}

func (s *Service) workReads(ctx context.Context, job *river.Job[jobargs.Read]) error {
	location, mechanism, subject := domain.LocationID(job.Args.Location), domain.Mechanism(job.Args.Mechanism), job.Args.Subject
	for {
		if err := s.ReadNext(ctx, location, mechanism, subject); err != nil {
			return err
		}
		// The job ends under the same lock that requests take, so a late request either is seen here or adds a new job.
		more, err := store.Writing(ctx, s.db, func(tx *store.Tx) (bool, error) {
			if err := tx.LockLocation(location); err != nil {
				return false, err
			}
			if open, err := tx.OpenSyncRuns(location, mechanism, subject); err != nil || len(open) > 0 {
				return true, err
			}
			return false, jobs.Complete(ctx, tx, job)
		})
		if err != nil || !more {
			return err
		}
	}
}

// ReadNext makes a location's next open run of one kind, if it has one. A failure
// of the PMS is the run's result, and not an error. A run cut short starts again.
func (s *Service) ReadNext(ctx context.Context, location domain.LocationID, mechanism domain.Mechanism, subject string) error {
	l, err := store.Reading(ctx, s.db, func(tx *store.Tx) (*link, error) { return s.linkAt(tx, location) })
	if err != nil {
		return unlessMissing(err)
	}
	limiter := s.routine
	if mechanism == domain.MechanismRefresh {
		limiter = s.urgent
	} else if l.Failures > 0 {
		limiter = s.failing
	}
	release, err := limiter.acquire(ctx, l)
	if err != nil {
		return err
	}
	defer release()

	r, err := store.Writing(ctx, s.db, func(tx *store.Tx) (*reading, error) {
		l, err := s.linkAt(tx, location)
		if err != nil {
			return nil, err
		}
		open, err := tx.OpenSyncRuns(location, mechanism, subject)
		if err != nil || len(open) == 0 {
			return nil, err
		}
		r := &reading{link: l, run: open[0]}
		r.run.Status, r.run.StartedAt = domain.RunRunning, tx.Now
		return r, tx.UpdateSyncRun(&r.run)
	})
	if err != nil || r == nil {
		return unlessMissing(err)
	}
	s.fetch(ctx, r)
	return s.finish(ctx, r)
}

// fetch calls the PMS, outside any transaction.
func (s *Service) fetch(ctx context.Context, r *reading) {
	timed, cancel := context.WithTimeout(ctx, maxRead)
	defer cancel()
	r.snapshot, r.err = s.ask(timed, r)
	if errors.Is(r.err, context.DeadlineExceeded) {
		r.err = outbound.Errorf(outbound.Unavailable, "The PMS had not finished after %.0f minutes.", maxRead.Minutes())
	}
}

func (s *Service) ask(ctx context.Context, r *reading) (pms.Snapshot, error) {
	session, err := s.open(r.link, func(call outbound.Call) { s.record(ctx, r, call) })
	if err != nil {
		return pms.Snapshot{}, err
	}
	if unit, ok := strings.CutPrefix(r.run.Subject, aboutUnit); ok {
		return session.Unit(ctx, unit)
	}
	tenant, ofTenant := strings.CutPrefix(r.run.Subject, aboutTenant)
	if !ofTenant {
		tenant = ""
	}
	pulled, err := store.Reading(ctx, s.db, func(tx *store.Tx) ([]store.PulledUnit, error) { return tx.PulledUnits(r.link.LocationID, tenant) })
	if err != nil {
		return pms.Snapshot{}, err
	}
	known := make([]pms.Known, len(pulled))
	for i, unit := range pulled {
		known[i] = pms.Known{UnitID: unit.UnitID, TenantID: unit.TenantID, LockedOut: unit.LockedOut, Unmatched: unit.Unmatched}
	}
	switch {
	case ofTenant:
		snapshot, err := session.Tenant(ctx, tenant, known)
		for _, unit := range pulled {
			if err == nil && !slices.ContainsFunc(snapshot.Units, func(u pms.Unit) bool { return u.ID == unit.UnitID }) {
				snapshot.Warnings = append(snapshot.Warnings, "The PMS did not list unit "+unit.Name+", so it was left as it was.")
			}
		}
		return snapshot, err
	case r.run.Mechanism == domain.MechanismPoll:
		return session.Poll(ctx, r.run.Subject, r.link.Cursor, known)
	}
	return session.Roster(ctx, known)
}

// record notes a call. Calls are stored with the run's result, or one by one if someone may be watching
// or the run is a long one, which must show that it has not stalled.
func (s *Service) record(ctx context.Context, r *reading, call outbound.Call) {
	r.calls = append(r.calls, call)
	watched := r.run.Mechanism == domain.MechanismSweep && r.run.Trigger != scheduled || s.db.Now().Sub(r.run.StartedAt) > time.Minute
	if r.run.ID == 0 || !watched && call.Error == "" {
		return
	}
	if s.db.Write(ctx, func(tx *store.Tx) error { return tx.InsertCalls(r.run.CallLog(), r.calls) }) == nil {
		r.calls = nil // otherwise they are stored at the end
	}
}
