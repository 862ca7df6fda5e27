// Package notice decides what tenants are told, and when. A notice is queued as no more than a tenant,
// a kind and a cause. Its words are written as it leaves, from the facts of that moment.
package notice

import (
	"context"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/deliver/message"
	"hasp/internal/deliver/portal"
	"hasp/internal/domain"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

var channels = []domain.Channel{domain.ByText, domain.ByEmail}

// lifetimes say when a notice that is still true has become too old to send.
var lifetimes = map[domain.MessageKind]time.Duration{
	domain.NoticeBack: 2 * 24 * time.Hour, domain.NoticeWelcome: 14 * 24 * time.Hour, domain.MessageLink: 2 * 24 * time.Hour,
}

// Service queues notices, and keeps the settings that govern them.
type Service struct {
	db       *store.DB
	messages *message.Service
	portal   *portal.Service
}

// New returns the service, registers its jobs, and makes it the reviewer of every message to a tenant.
func New(db *store.DB, runner *jobs.Runner, messages *message.Service, pages *portal.Service) *Service {
	s := &Service{db, messages, pages}
	messages.Review = s.review
	jobs.Handle(runner, s.queueChanges)
	jobs.Handle(runner, s.queueWarnings)
	return s
}

// Schedule starts a job for each location that may have a tenant to warn, and returns how many there are.
func (s *Service) Schedule(ctx context.Context) (int, error) {
	return jobs.EnqueueDue(ctx, s.db, (*store.Tx).LocationsToWarn, func(id domain.LocationID) store.Job { return jobargs.Warnings{Location: int64(id)} })
}

// site is a location with its settings, within one transaction.
type site struct {
	tx       *store.Tx
	location domain.Location
	settings domain.TenantSettings
}

func siteOf(tx *store.Tx, id domain.LocationID) (at site, err error) {
	at.tx = tx
	if at.location, err = tx.LocationByID(id); err == nil {
		at.settings, err = tx.TenantSettings(id)
	}
	return at, err
}

func (at site) today() civil.Date { return civil.Of(at.tx.Now, at.location.Policy.Zone) }

// tenant returns a tenant or, for a record that has been merged, the one that was kept.
func (at site) tenant(id domain.TenantID) (domain.Tenant, error) {
	t, err := at.tx.TenantByID(id)
	if err != nil {
		return t, err
	}
	return at.tx.TenantKept(t)
}

func newMessage(tx *store.Tx, to domain.Tenant, kind domain.MessageKind, r Reach) domain.Message {
	m := domain.Message{CompanyID: to.CompanyID, LocationID: to.LocationID, TenantID: to.ID, Kind: kind, Channel: r.Channel, Address: r.Address}
	m.Urgent = kind == domain.NoticeBack || kind == domain.MessageLink
	if life := lifetimes[kind]; life != 0 {
		m.ExpiresAt = tx.Now.Add(life)
	}
	return m
}
