package pmssync

import (
	"context"

	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

// Health is how one location's source stands. Connector is nil if it has no PMS.
type Health struct {
	domain.SyncStatus
	Sources        domain.SourceCounts
	Connector      *pms.Connector
	Reads          pms.Reads
	Schedule       pms.Schedule
	Sweeping       domain.SyncRun // zero unless a sweep is queued or running
	FailedWebhooks int
	LastRun        domain.SyncRun // of any kind; zero if there has been none
}

// HealthOf reports on a location that the caller may see.
func (s *Service) HealthOf(tx *store.Tx, location domain.Location) (Health, error) {
	h := Health{SyncStatus: domain.SyncStatus{Location: location}}
	last, err := tx.SyncRuns(location.ID, store.RunFilter{}, 1)
	if err != nil {
		return h, err
	}
	if len(last) > 0 {
		h.LastRun = last[0]
	}
	if h.Sources, err = tx.CountSources(location.ID); err != nil {
		return h, err
	}
	l, err := s.linkAt(tx, location.ID)
	if err != nil {
		return h, unlessMissing(err)
	}
	h.Connector, h.Reads, h.Schedule = l.connector, l.connector.Reads(l.settings), s.ScheduleOf(l.connector)
	if h.SyncStatus, err = tx.SyncStatus(location.ID); err != nil {
		return h, err
	}
	open, err := tx.OpenSyncRuns(location.ID, domain.MechanismSweep, "")
	if err != nil {
		return h, err
	}
	if len(open) > 0 {
		h.Sweeping = open[0]
	}
	h.FailedWebhooks, err = tx.CountWebhooks(l.ID, domain.WebhookFailed)
	return h, err
}

// Setup is what an admin may see of a connection. It holds none of the PMS's own secrets.
type Setup struct {
	Settings      outbound.Settings
	WebhookPath   string
	WebhookSecret string
}

// WebhookPrefix is followed by a connection's ULID in the path to which its PMS sends webhooks.
const WebhookPrefix = "/hooks/pms/"

// SetupOf returns a location's connection as an admin may see it.
func (s *Service) SetupOf(ctx context.Context, actor permission.Actor, locationULID string) (Setup, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (Setup, error) {
		l, err := s.linkFor(tx, actor, permission.Administer, locationULID)
		if err != nil {
			return Setup{}, err
		}
		for _, f := range l.connector.Fields {
			if f.Secret {
				delete(l.settings, f.Key)
			}
		}
		shared, err := s.box.Open(l.SealedSecret)
		return Setup{l.settings, WebhookPrefix + l.ULID, string(shared)}, err
	})
}
