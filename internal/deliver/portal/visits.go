package portal

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"hasp/internal/domain"
	"hasp/internal/store"
)

// SaveVisitsEvery is how long a visit may be known to one server alone.
const SaveVisitsEvery = 15 * time.Second

// visits are gathered in memory, so that neither a page nor an app's keys wait for a write.
type visits struct {
	mu      sync.Mutex
	unsaved map[domain.TenantID]domain.Visits
}

func (v *visits) add(tenant domain.TenantID, visit domain.Visits) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.unsaved == nil {
		v.unsaved = map[domain.TenantID]domain.Visits{}
	}
	v.unsaved[tenant] = v.unsaved[tenant].Latest(visit)
}

// NotePage records that a tenant's link was opened.
func (s *Service) NotePage(tenant domain.TenantID) {
	s.visits.add(tenant, domain.Visits{Page: s.db.Now()})
}

// NoteApp records that a tenant's app fetched its keys.
func (s *Service) NoteApp(tenant domain.TenantID) {
	s.visits.add(tenant, domain.Visits{App: s.db.Now()})
}

// Visits returns when a tenant last opened their page and their app.
func (s *Service) Visits(tx *store.Tx, tenant domain.TenantID) (domain.Visits, error) {
	saved, err := tx.Visits(tenant)
	s.visits.mu.Lock()
	defer s.visits.mu.Unlock()
	return saved.Latest(s.visits.unsaved[tenant]), err
}

// SaveVisits writes the visits that have been gathered.
func (s *Service) SaveVisits(ctx context.Context) error {
	s.visits.mu.Lock()
	batch := maps.Clone(s.visits.unsaved)
	s.visits.mu.Unlock()
	// In order, so that two servers cannot deadlock, and a few at a time, so that no other write waits long.
	for tenants := range slices.Chunk(slices.Sorted(maps.Keys(batch)), 500) {
		err := s.db.WriteBulk(ctx, func(tx *store.Tx) error {
			for _, tenant := range tenants {
				if err := tx.AddVisits(tenant, batch[tenant]); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	s.visits.mu.Lock()
	defer s.visits.mu.Unlock()
	maps.DeleteFunc(s.visits.unsaved, func(tenant domain.TenantID, v domain.Visits) bool { return v == batch[tenant] })
	return nil
}
