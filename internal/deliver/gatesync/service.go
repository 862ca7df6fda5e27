// Package gatesync keeps each keypad in step with what the apply line wants it to hold, over whichever link it has.
//
// The reconciler stores what it is about to send, sends it, and believes only what it then reads back.
// So a lost reply, a crash or a second run loses nothing and repeats nothing.
package gatesync

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/ops/lease"
	"hasp/internal/store"
)

// ScheduleEvery is how often the server should call Schedule.
const ScheduleEvery = time.Second

// Config says which gate systems can be called, and how.
type Config struct {
	Drivers []*gate.Driver
	Client  outbound.Options
}

// Service looks after every keypad's link.
type Service struct {
	db      *store.DB
	box     crypt.Box
	drivers []*gate.Driver
	client  *outbound.Client
	drafts  lease.Board[*draft]
	shown   lease.Board[bool]

	sessions sessions
}

// New returns the service, and has the runner work its jobs.
func New(db *store.DB, key crypt.Key, runner *jobs.Runner, config Config) *Service {
	config.Client.Servers = lease.VendorLimits(db, key)
	config.Client.Now, config.Client.Timeout = db.Now, cmp.Or(config.Client.Timeout, 15*time.Second)
	s := &Service{
		db: db, box: key.Box("gate link"), drivers: config.Drivers, client: outbound.NewClient(gate.Peer, config.Client),
		drafts: lease.NewBoard[*draft](db, key, "gate drafts"), shown: lease.NewBoard[bool](db, key, "codes shown"),
		sessions: sessions{idle: map[domain.EntryPointID]*session{}},
	}
	jobs.Handle(runner, s.work)
	return s
}

// Close drops idle connections to gates.
func (s *Service) Close() { s.client.Close() }

// Drivers returns the gate systems that can be connected.
func (s *Service) Drivers() []*gate.Driver { return s.drivers }

// Driver returns the driver of a link.
func (s *Service) Driver(link domain.KeypadLink) (*gate.Driver, error) {
	if at := slices.IndexFunc(s.drivers, func(d *gate.Driver) bool { return d.Key == link }); at >= 0 {
		return s.drivers[at], nil
	}
	return nil, fault.Missing("gate system")
}

func (s *Service) settingsOf(k *domain.Keypad) (settings outbound.Settings, err error) {
	err = s.box.OpenJSON(k.SealedSettings, &settings)
	return settings, err
}

func (s *Service) open(k *domain.Keypad, driver *gate.Driver, settings outbound.Settings, record func(domain.Call)) gate.Gate {
	caller := s.client.Caller(string(driver.Key)+" "+k.ULID, driver.Limit, record)
	for _, secret := range driver.Fields.Secrets(settings) {
		caller.Hide(secret)
	}
	return driver.Open(gate.Link{Caller: caller, Settings: settings, Mark: "#" + strings.ToLower(k.ULID[len(k.ULID)-6:])})
}

// Schedule queues the reconciler for each keypad whose retry, read-back or comparison has fallen due.
func (s *Service) Schedule(ctx context.Context) error {
	_, err := jobs.EnqueueDue(ctx, s.db, (*store.Tx).DueKeypads, func(id domain.EntryPointID) store.Job { return jobargs.Reconcile{Keypad: int64(id)} })
	return err
}

func (s *Service) work(ctx context.Context, job *river.Job[jobargs.Reconcile]) error {
	return s.reconcile(ctx, domain.EntryPointID(job.Args.Keypad), func(tx *store.Tx) error { return jobs.Complete(ctx, tx, job) })
}

// Reconcile does a keypad's job at once, for an install whose workers are not running. A gate's failure is stored, and is not an error.
func (s *Service) Reconcile(ctx context.Context, keypad domain.EntryPointID) error {
	return s.reconcile(ctx, keypad, func(*store.Tx) error { return nil })
}

// reconcile ends under the lock that changes take, so a late change either is seen here or adds a new job.
func (s *Service) reconcile(ctx context.Context, keypad domain.EntryPointID, done func(*store.Tx) error) error {
	for {
		if jobs.ShuttingDown(ctx) {
			return jobs.ErrPutBack
		}
		r := &round{Service: s, ctx: ctx, id: keypad, session: &session{}}
		outcome := r.run()
		more, err := r.conclude(outcome, done)
		if outcome == nil && err == nil { // after a failure, what the driver remembers may be wrong
			s.sessions.keep(keypad, r.session)
		}
		if fault.Is(err, fault.NotFound) {
			return nil
		}
		if err != nil || !more {
			return err
		}
	}
}

func record(tx *store.Tx, by domain.Author, k *domain.Keypad, format string, args ...any) error {
	at, err := tx.LocationByID(k.LocationID)
	if err != nil {
		return err
	}
	entry := domain.Activity{CompanyID: at.CompanyID, LocationID: at.ID, Author: by, Topic: domain.TopicGates, Summary: fmt.Sprintf(format, args...)}
	return cmp.Or(tx.InsertActivity(&entry), tx.BumpRevision(at.ID))
}
