package pmssync

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

// A refresh's subject is one of these and then the PMS's id.
const (
	aboutTenant = "tenant "
	aboutUnit   = "unit "
)

// request queues a run, or returns the same one that is already queued. One that
// is running will not do: it may have read the PMS before the reason for asking.
func request(tx *store.Tx, l *link, run domain.SyncRun) (domain.SyncRun, error) {
	open, err := tx.OpenSyncRuns(l.LocationID, run.Mechanism, run.Subject)
	if err != nil {
		return run, err
	}
	if last := len(open) - 1; last >= 0 && open[last].Status == domain.RunQueued {
		run = open[last]
	} else {
		run.LocationID, run.Status, run.StartedAt = l.LocationID, domain.RunQueued, tx.Now
		if err := tx.InsertSyncRun(&run); err != nil {
			return run, err
		}
	}
	job := jobargs.Read{Location: int64(l.LocationID), Mechanism: string(run.Mechanism), Subject: run.Subject, Queue: jobargs.Bulk}
	if run.Mechanism == domain.MechanismRefresh {
		job.Queue = jobargs.Urgent
	}
	return run, tx.Enqueue(job)
}

// stopped returns why the PMS is not to be called, if it is not.
func (l *link) stopped() error {
	switch l.State {
	case domain.ConnectionPaused:
		return fault.New(fault.Conflict, "Syncing with %s is paused at %s. A manager can resume it.", l.connector.Name, l.location.Name)
	case domain.ConnectionRejected:
		return fault.New(fault.Conflict, "%s refused the credentials of %s. An admin can correct them.", l.connector.Name, l.location.Name)
	default:
		return nil
	}
}

// SyncNow queues a sweep.
func (s *Service) SyncNow(ctx context.Context, actor permission.Actor, locationULID string) (domain.SyncRun, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (domain.SyncRun, error) {
		l, err := s.linkFor(tx, actor, permission.Manage, locationULID)
		if err == nil {
			err = l.stopped()
		}
		if err != nil {
			return domain.SyncRun{}, err
		}
		return request(tx, l, domain.SyncRun{Mechanism: domain.MechanismSweep, Trigger: actor.Author.Name})
	})
}

// FetchUnit queues a refresh of a unit's tenant, or of the unit itself if it has none.
func (s *Service) FetchUnit(ctx context.Context, actor permission.Actor, unitULID string) (domain.SyncRun, error) {
	return s.fetchFor(ctx, actor, func(tx *store.Tx) (domain.LocationID, string, error) {
		unit, err := tx.Unit(actor.Scope, unitULID)
		switch {
		case unit.Source.Type != domain.Pull:
			return 0, "", err
		case unit.PMSTenantID != "":
			return unit.LocationID, aboutTenant + unit.PMSTenantID, nil
		}
		return unit.LocationID, aboutUnit + unit.ExternalID, nil
	})
}

// FetchTenant queues a refresh of a tenant.
func (s *Service) FetchTenant(ctx context.Context, actor permission.Actor, tenantULID string) (domain.SyncRun, error) {
	return s.fetchFor(ctx, actor, func(tx *store.Tx) (domain.LocationID, string, error) {
		tenant, err := tx.Tenant(actor.Scope, tenantULID)
		return tenant.LocationID, subjectOf(tenant), err
	})
}

func subjectOf(tenant domain.Tenant) string {
	if tenant.Source != domain.Pull || tenant.ExternalID == "" {
		return ""
	}
	return aboutTenant + tenant.ExternalID
}

func (s *Service) fetchFor(ctx context.Context, actor permission.Actor, find func(*store.Tx) (domain.LocationID, string, error)) (domain.SyncRun, error) {
	return permission.Writing(ctx, s.db, actor, permission.FetchFacts, func(tx *store.Tx) (domain.SyncRun, error) {
		location, subject, err := find(tx)
		if err != nil {
			return domain.SyncRun{}, err
		}
		return s.refresh(tx, location, subject, actor.Author.Name)
	})
}

func (s *Service) refresh(tx *store.Tx, location domain.LocationID, subject, trigger string) (domain.SyncRun, error) {
	if subject == "" {
		return domain.SyncRun{}, fault.New(fault.Conflict, "These facts do not come from a PMS, so there is nothing to fetch.")
	}
	l, err := s.linkAt(tx, location)
	if err == nil {
		err = l.stopped()
	}
	if err != nil {
		return domain.SyncRun{}, err
	}
	return request(tx, l, domain.SyncRun{Mechanism: domain.MechanismRefresh, Subject: subject, Trigger: trigger})
}
