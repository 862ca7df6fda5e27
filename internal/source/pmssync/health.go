package pmssync

import (
	"hasp/internal/domain"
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
