// Package webhook sends a company's events to its own systems, signed to the Standard Webhooks specification.
// There is one log of events, and each endpoint has its own place in it.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/url"
	"strings"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

// MaxEndpoints is how many a company may have.
const MaxEndpoints = 20

var (
	peer     = outbound.Peer{Noun: "receiver", Flag: "--allow-private-webhooks"}
	urlField = outbound.Fields{{Key: "url", Label: "The address", Required: true, URL: true}}
)

// Service keeps endpoints and sends to them.
type Service struct {
	db     *store.DB
	box    crypt.Box
	client *outbound.Client
}

// New returns the service, and registers its job.
func New(db *store.DB, key crypt.Key, runner *jobs.Runner, options outbound.Options) *Service {
	options.Now, options.Timeout, options.MaxBytes = db.Now, cmp.Or(options.Timeout, 15*time.Second), 1<<20
	s := &Service{db, key.Box("webhook endpoints"), outbound.NewClient(peer, options)}
	jobs.Handle(runner, s.work)
	return s
}

// Close drops idle connections.
func (s *Service) Close() { s.client.Close() }

// Schedule starts a job for each endpoint that has events due, and returns how many there are.
func (s *Service) Schedule(ctx context.Context) (int, error) {
	return jobs.EnqueueDue(ctx, s.db, (*store.Tx).DueEndpoints, func(ulid string) store.Job { return jobargs.SendWebhooks{Endpoint: ulid} })
}

// Prune forgets the events that every endpoint has accepted.
func (s *Service) Prune(ctx context.Context) error {
	return s.db.WriteBulk(ctx, (*store.Tx).PruneWebhookEvents)
}

// Add adds an endpoint, which gets the events from now on, and returns its secret.
func (s *Service) Add(ctx context.Context, actor permission.Actor, address string) (e domain.Endpoint, secret string, err error) {
	address = strings.TrimSpace(address)
	key := make([]byte, 32)
	rand.Read(key) // documented never to fail
	secret = "whsec_" + base64.StdEncoding.EncodeToString(key)
	err = permission.Write(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) error {
		if err := urlField.Check(outbound.Settings{"url": address}, s.client.Guard()).Err(); err != nil {
			return err
		}
		shown, err := url.Parse(address)
		if err != nil {
			return err
		}
		shown.RawQuery, shown.Fragment = "", ""
		e = domain.Endpoint{CompanyID: actor.Scope.Company, Label: shown.String(), SealedURL: s.box.Seal([]byte(address)), SealedSecret: s.box.Seal([]byte(secret))}
		if e.Position, err = tx.NumberWebhookEvents(e.CompanyID); err != nil {
			return err
		}
		if others, err := tx.Endpoints(e.CompanyID); err != nil {
			return err
		} else if len(others) >= MaxEndpoints {
			return fault.New(fault.Conflict, "A company can have %d webhooks. Remove one first.", MaxEndpoints)
		}
		if err := tx.InsertEndpoint(&e); err != nil {
			return err
		}
		return record(tx, actor, "Added", e)
	})
	return e, secret, err
}

// record names only the host, since all staff read the activity and a path can be a secret.
func record(tx *store.Tx, actor permission.Actor, verb string, e domain.Endpoint) error {
	address, err := url.Parse(e.Label)
	if err != nil {
		return err
	}
	return tx.InsertActivity(&domain.Activity{CompanyID: e.CompanyID, Topic: domain.TopicMessages, Author: actor.Author, Summary: verb + " the webhook to " + address.Host})
}

// Remove stops sending to an endpoint, and forgets it.
func (s *Service) Remove(ctx context.Context, actor permission.Actor, ulid string) error {
	return s.change(ctx, actor, ulid, "Removed", (*store.Tx).DeleteEndpoint)
}

// Resume sends an endpoint all that it has missed, starting now.
func (s *Service) Resume(ctx context.Context, actor permission.Actor, ulid string) error {
	return s.change(ctx, actor, ulid, "Resumed", func(tx *store.Tx, e domain.Endpoint) error {
		e.Failures, e.Error, e.FailingSince, e.RetryAt, e.DisabledAt = 0, "", time.Time{}, time.Time{}, time.Time{}
		if err := tx.UpdateEndpoint(&e); err != nil {
			return err
		}
		return tx.Enqueue(jobargs.SendWebhooks{Endpoint: e.ULID})
	})
}

func (s *Service) change(ctx context.Context, actor permission.Actor, ulid, verb string, do func(*store.Tx, domain.Endpoint) error) error {
	return permission.Write(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) error {
		e, err := tx.EndpointForUpdate(actor.Scope, ulid)
		if err == nil {
			err = do(tx, e)
		}
		if err != nil {
			return err
		}
		return record(tx, actor, verb, e)
	})
}

// Status is an endpoint with how far behind it is.
type Status struct {
	domain.Endpoint
	Waiting int
}

// List returns the endpoints of the actor's company.
func (s *Service) List(ctx context.Context, actor permission.Actor) ([]Status, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) ([]Status, error) {
		endpoints, err := tx.Endpoints(actor.Scope.Company)
		statuses := make([]Status, len(endpoints))
		for i := 0; i < len(endpoints) && err == nil; i++ {
			statuses[i].Endpoint = endpoints[i]
			statuses[i].Waiting, err = tx.CountWebhookEventsAfter(endpoints[i])
		}
		return statuses, err
	})
}

// Detail is an endpoint with a page of its deliveries, newest first.
type Detail struct {
	Status
	Calls []domain.Call
	Total int
}

// Detail returns one endpoint.
func (s *Service) Detail(ctx context.Context, actor permission.Actor, ulid string, page domain.Page) (Detail, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (d Detail, err error) {
		if d.Endpoint, err = tx.Endpoint(actor.Scope, ulid); err != nil {
			return d, err
		}
		if d.Waiting, err = tx.CountWebhookEventsAfter(d.Endpoint); err != nil {
			return d, err
		}
		if d.Calls, err = tx.LatestCalls(d.CallLog(), page); err == nil {
			d.Total, err = tx.CountCalls(d.CallLog())
		}
		return d, err
	})
}
