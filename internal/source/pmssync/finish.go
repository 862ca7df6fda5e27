package pmssync

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

const maxRefusalNotes = 10

// errOvertaken ends a read whose connection was paused, changed or removed while it was fetching.
var errOvertaken = fault.New(fault.Conflict, "The connection was changed while the PMS was being read.")

// finish applies what a run read and records the result, in one transaction.
func (s *Service) finish(ctx context.Context, r *reading) error {
	write := s.db.Write
	if r.run.Mechanism == domain.MechanismSweep && r.err == nil {
		write = s.db.WriteBulk
	}
	save := func(tx *store.Tx) error { return s.saveResult(tx, *r) }
	err := write(ctx, save)
	if err != nil && r.err == nil && !errors.Is(err, errOvertaken) {
		r.err = err
		err = s.db.Write(ctx, save)
	}
	if errors.Is(err, errOvertaken) {
		r.err, err = err, nil
	}
	return err
}

// saveResult takes a copy of the reading, so that a transaction that fails leaves no mark on it.
func (s *Service) saveResult(tx *store.Tx, r reading) error {
	l, err := s.current(tx, &r)
	if err != nil {
		return err
	}
	run := &r.run
	if domain.InFuture(run.StartedAt, tx.Now) && r.err == nil {
		r.err = fault.New(fault.Conflict, "The server's clock went back while the PMS was being read, so the age of its answer is not known.")
	}
	run.Status, run.FinishedAt, run.Notes = domain.RunSucceeded, tx.Now, r.snapshot.Warnings
	if r.err != nil {
		run.Status, run.Error = domain.RunFailed, s.explain(l, r.err)
		s.noteFailure(tx.Now, l, run, r.err)
	} else if err := s.applySnapshot(tx, l, run, r.snapshot); err != nil {
		return err
	}

	save := tx.UpdateSyncRun
	if run.ID == 0 {
		save = tx.InsertSyncRun
	}
	if err := save(run); err != nil {
		return err
	}
	if err := tx.InsertCalls(run.CallLog(), r.calls); err != nil {
		return err
	}
	if l.State == domain.ConnectionRejected {
		if err := tx.FailOpenSyncRuns(l.LocationID, l.Error); err != nil {
			return err
		}
	}
	return tx.UpdateConnection(&l.Connection)
}

// current returns the connection as it is now, provided that the run still speaks for it.
func (s *Service) current(tx *store.Tx, r *reading) (*link, error) {
	l, err := s.linkAt(tx, r.link.LocationID)
	if fault.Is(err, fault.NotFound) || err == nil && (l.stopped() != nil || !bytes.Equal(l.SealedSettings, r.link.SealedSettings)) {
		return nil, errOvertaken
	}
	if err != nil || r.run.ID == 0 {
		return l, err
	}
	stored, err := tx.SyncRunByID(r.run.ID)
	if err == nil && !stored.Open() {
		err = errOvertaken
	}
	return l, err
}

// explain words a failure for the dashboard. What is not the PMS's doing or a refusal goes to the log.
func (s *Service) explain(l *link, err error) string {
	if failure, ok := errors.AsType[*outbound.Error](err); ok {
		return failure.Message
	}
	if refusal, ok := fault.As(err); ok {
		return refusal.Message
	}
	s.log.Error("a sync failed", "location", l.location.ULID, "error", err)
	return "Hasp could not store what it read. The server's log has the cause."
}

func (s *Service) noteFailure(now time.Time, l *link, run *domain.SyncRun, err error) {
	var asked time.Duration
	if failure, ok := errors.AsType[*outbound.Error](err); ok {
		asked = failure.RetryAfter
	}
	t := s.timetable(l)
	switch {
	case outbound.Is(err, outbound.BadCredentials) && l.State == domain.ConnectionActive:
		l.State = domain.ConnectionRejected
	case run.Mechanism == domain.MechanismSweep || run.Mechanism == domain.MechanismPoll && asked > 0:
		l.Failures++
		l.SweepDueAt = t.retryAt(now, l.Failures, asked)
	default:
		return
	}
	l.Error = run.Error
	t.plan(&l.Connection, now)
	s.log.Warn("a PMS could not be read", "location", l.location.ULID, "pms", l.Connector, "error", run.Error)
}

// applySnapshot applies a snapshot, or as much of it as a hold allows.
func (s *Service) applySnapshot(tx *store.Tx, l *link, run *domain.SyncRun, snapshot pms.Snapshot) error {
	if run.Mechanism == domain.MechanismSweep {
		if err := tx.EndHeldSync(l.ID, domain.RunReplaced); err != nil {
			return err
		}
		if l.Failures > 0 {
			l.Failures, l.Error, l.SweepDueAt = 0, "", s.timetable(l).sweepAfter(tx.Now)
			s.timetable(l).plan(&l.Connection, tx.Now)
		}
	}
	if l.State == domain.ConnectionDraft {
		run.Total = len(snapshot.Units)
		return holdForReview(tx, l, run, snapshot, nil)
	}

	batch := l.batchOf(run, snapshot)
	plan, waiting, err := planOrHold(tx, l, run, snapshot, batch)
	if err == nil {
		err = plan.Commit(tx)
	}
	if err != nil {
		return err
	}
	setCounts(run, plan)
	run.Total = len(snapshot.Units)
	if !waiting { // or the next poll would skip what is waiting
		s.advance(l, run, snapshot)
	}
	return nil
}

// advance notes that a snapshot was applied in full.
func (s *Service) advance(l *link, run *domain.SyncRun, snapshot pms.Snapshot) {
	l.Cursor = cmp.Or(snapshot.Cursor, l.Cursor)
	if run.Mechanism == domain.MechanismSweep {
		l.OverdueAt = s.timetable(l).overdueAfter(run.StartedAt)
		l.UnreadUnits = l.countUnread(snapshot)
	}
}

// countUnread counts the units whose occupancy, balance or paid-through date a roster warned that it could not read.
func (l *link) countUnread(snapshot pms.Snapshot) (n int) {
	if len(snapshot.Warnings) == 0 {
		return 0
	}
	needed := l.connector.Reads(l.settings).Sweep & fact.KindsOf(fact.Balance, fact.PaidThrough)
	for _, unit := range snapshot.Units {
		if occupied, known := unit.Facts.Occupied.Get(); !known || occupied && needed&^unit.Facts.Mentions() != 0 {
			n++
		}
	}
	return n
}

func setCounts(run *domain.SyncRun, plan *apply.Plan) {
	run.RunCounts = plan.Counts()
	noted := 0
	for _, result := range plan.Results {
		if result.Refusal != nil && noted < maxRefusalNotes {
			why := result.Refusal.Message
			if result.Refusal.Code == apply.CodeUnknownUnit {
				why = "a unit that is new to Hasp, since the PMS did not make clear whether it is rented."
			}
			run.Notes = append(run.Notes, "Skipped: "+why)
			noted++
		}
	}
	if more := run.Refused - noted; more > 0 {
		run.Notes = append(run.Notes, fmt.Sprintf("Skipped %d more.", more))
	}
}

var viaOf = map[domain.Mechanism]domain.Via{
	domain.MechanismSweep: domain.ViaSweep, domain.MechanismPoll: domain.ViaPoll,
	domain.MechanismRefresh: domain.ViaRefresh, domain.MechanismWebhook: domain.ViaWebhook,
}

// batchOf turns a snapshot into changes, observed when its run began.
func (l *link) batchOf(run *domain.SyncRun, snapshot pms.Snapshot) apply.Batch {
	changes := make([]apply.Change, len(snapshot.Units))
	for i, unit := range snapshot.Units {
		changes[i] = apply.Change{ExternalID: unit.ID, Name: fact.Set(unit.Name), Update: unit.Facts}
		// A unit that may or may not be rented is neither made nor adopted: it would pass for vacant.
		if unit.Facts.Occupied.Mentioned() {
			changes[i].Listed = fact.Set(true)
		}
		if !unit.Facts.Occupied.Or(false) {
			continue
		}
		tenant := apply.Tenant{ExternalID: unit.TenantID, Unlisted: unit.Tenant == nil && unit.TenantID != ""}
		if unit.Tenant != nil {
			tenant.Details = *unit.Tenant
		}
		changes[i].Tenant = fact.Set(tenant)
	}
	return apply.Batch{
		Location: l.LocationID, Source: domain.Source{Type: domain.Pull, Identifier: l.Connector},
		Author:     domain.Author{Name: l.connector.Name, Via: viaOf[run.Mechanism]},
		ObservedAt: run.StartedAt, Changes: changes, Roster: run.Mechanism == domain.MechanismSweep,
	}
}
