// Package pmssync keeps a location's facts in step with its PMS. It schedules and
// makes the reads, holds those that look wrong, and sends the rest down the apply line.
//
// Each read is a run. Asking for one stores it as queued, and a job then works through
// the queued runs of that kind; so requests coalesce, and none is lost to a read that had already begun.
package pmssync

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/lease"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

// Config says which PMSs can be read, and how.
type Config struct {
	Connectors []*pms.Connector
	Interval   time.Duration // between sweeps, for connectors that are not nightly; zero leaves it to each
	Client     outbound.Options
}

// Service syncs every connected location.
type Service struct {
	db     *store.DB
	box    crypt.Box
	log    *slog.Logger
	config Config
	client *outbound.Client

	urgent, routine, failing *limiter
}

// New returns the service, and has the runner work its jobs.
func New(db *store.DB, key crypt.Key, runner *jobs.Runner, log *slog.Logger, config Config) *Service {
	config.Client.Servers = lease.VendorLimits(db, key)
	config.Client.Now = db.Now
	s := &Service{
		db: db, box: key.Box("pms connection"), log: log, config: config, client: outbound.NewClient(pms.Peer, config.Client),
		urgent: newLimiter(maxReads), routine: newLimiter(maxReads), failing: newLimiter(maxFailingReads),
	}
	jobs.Handle(runner, s.workReads)
	jobs.Handle(runner, s.workWebhook)
	return s
}

// Close drops idle connections to PMSs.
func (s *Service) Close() { s.client.Close() }

// Connectors returns the PMSs that can be connected.
func (s *Service) Connectors() []*pms.Connector { return s.config.Connectors }

// Connector returns the connector with that key.
func (s *Service) Connector(key string) (*pms.Connector, error) {
	at := slices.IndexFunc(s.config.Connectors, func(c *pms.Connector) bool { return c.Key == key })
	if at < 0 {
		return nil, fault.Missing("PMS")
	}
	return s.config.Connectors[at], nil
}

// link is a connection, opened.
type link struct {
	domain.Connection
	location  domain.Location
	connector *pms.Connector
	settings  outbound.Settings
}

// linkAt opens a location's connection. In a write it locks the location first.
func (s *Service) linkAt(tx *store.Tx, location domain.LocationID) (*link, error) {
	if err := tx.LockLocation(location); err != nil {
		return nil, err
	}
	var l link
	var err error
	if l.Connection, err = tx.ConnectionAt(location); err != nil {
		return nil, err
	}
	if domain.InFuture(l.SavedAt, tx.Now) && l.State != domain.ConnectionDraft {
		// The clock has gone back, so none of its times mean anything until it is swept again.
		l.SweepDueAt, l.OverdueAt = tx.Now, tx.Now
		if l.State == domain.ConnectionActive {
			l.DueAt = tx.Now
		}
	}
	if l.location, err = tx.LocationByID(location); err != nil {
		return nil, err
	}
	if l.connector, err = s.Connector(l.Connector); err != nil {
		return nil, fmt.Errorf("%s is connected through %q, which this build of Hasp does not have", l.location.Name, l.Connector)
	}
	return &l, s.box.OpenJSON(l.SealedSettings, &l.settings)
}

// locate finds a location for someone who needs a permission. In a write it locks it.
func locate(tx *store.Tx, actor permission.Actor, need permission.Permission, ulid string) (domain.Location, error) {
	if err := actor.Require(need); err != nil {
		return domain.Location{}, err
	}
	return tx.LocationForUpdate(actor.Scope, ulid)
}

// linkFor is linkAt for someone who needs a permission. A connection that is still being set up is an admin's.
func (s *Service) linkFor(tx *store.Tx, actor permission.Actor, need permission.Permission, locationULID string) (*link, error) {
	location, err := locate(tx, actor, need, locationULID)
	if err != nil {
		return nil, err
	}
	l, err := s.linkAt(tx, location.ID)
	if err == nil && l.State == domain.ConnectionDraft {
		err = actor.Require(permission.Administer)
	}
	return l, err
}

// change runs a write on the connection that linkFor finds.
func (s *Service) change(ctx context.Context, actor permission.Actor, need permission.Permission, locationULID string, fn func(*store.Tx, *link) error) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		l, err := s.linkFor(tx, actor, need, locationULID)
		if err != nil {
			return err
		}
		return fn(tx, l)
	})
}

func (s *Service) open(l *link, record func(outbound.Call)) (*pms.Session, error) {
	zone, _ := civil.LoadZone(l.Timezone) // the PMS's dates are on its own calendar
	return l.connector.Open(s.client, pms.Connection{Settings: l.settings, Zone: cmp.Or(zone, l.location.Policy.Zone), Country: l.location.Country, Record: record})
}

// otherZone returns the timezone that the PMS gave, if its clocks differ from the location's.
func otherZone(c *domain.Connection, at domain.Location, now time.Time) *time.Location {
	zone, err := civil.LoadZone(c.Timezone)
	if err != nil || civil.SameClocks(zone, at.Policy.Zone, now) {
		return nil
	}
	return zone
}

// recordActivity records something that a person did to a location's source, when it changes no unit.
func recordActivity(tx *store.Tx, actor permission.Actor, l *link, format string) error {
	return tx.InsertActivity(&domain.Activity{
		CompanyID: l.CompanyID, LocationID: l.LocationID, Author: actor.Author,
		Topic: domain.TopicSource, Summary: fmt.Sprintf(format, l.connector.Name),
	})
}

// unlessMissing drops the error of work whose connection has since been removed.
func unlessMissing(err error) error { return fault.IfMissing(err, nil) }
