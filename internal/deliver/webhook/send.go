package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/riverqueue/river"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/deliver/events"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

// GiveUpAfter is how long an endpoint may fail before it is disabled. Its events are kept for when it is resumed.
const GiveUpAfter = 3 * 24 * time.Hour

// batchSize events are sent between writes, which is the most that a crash can repeat.
const batchSize = 25

var backoff = outbound.Backoff{First: 5 * time.Second, Most: time.Hour}

// delivery is one event, ready to sign.
type delivery struct {
	domain.WebhookEvent
	body []byte
}

func deliveryOf[T events.Data | domain.EventData](e domain.WebhookEvent, data T) (delivery, error) {
	body, err := json.Marshal(struct {
		Type      domain.EventType `json:"type"`
		Timestamp string           `json:"timestamp"`
		Data      T                `json:"data"`
	}{e.Type, e.At.Format(time.RFC3339), data})
	return delivery{e, body}, err
}

// work sends an endpoint its events until it has had them all, or one fails.
func (s *Service) work(ctx context.Context, job *river.Job[jobargs.SendWebhooks]) error {
	for !jobs.ShuttingDown(ctx) {
		var e domain.Endpoint
		var batch []delivery
		err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
			if e, batch, err = next(tx, job.Args.Endpoint); err != nil || len(batch) > 0 {
				return err
			}
			return jobs.Complete(ctx, tx, job)
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := s.deliver(ctx, e, batch); err != nil {
			return err
		}
	}
	return jobs.ErrPutBack
}

func next(tx *store.Tx, ulid string) (e domain.Endpoint, batch []delivery, err error) {
	if e, err = tx.EndpointForUpdate(domain.Everything, ulid); err != nil || e.Disabled() || e.RetryAt.After(tx.Now) {
		return e, nil, fault.IfMissing(err, nil)
	}
	if _, err := tx.NumberWebhookEvents(e.CompanyID); err != nil {
		return e, nil, err
	}
	due, err := tx.WebhookEventsAfter(e, batchSize)
	batch = make([]delivery, len(due))
	for i := 0; i < len(due) && err == nil; i++ {
		batch[i], err = prepare(tx, e.CompanyID, due[i])
	}
	return e, batch, err
}

func prepare(tx *store.Tx, company domain.CompanyID, e domain.WebhookEvent) (delivery, error) {
	if e.HistoryID == 0 {
		return deliveryOf(e, e.Data)
	}
	data, err := events.Of(tx, company, e.HistoryID)
	if err != nil {
		return delivery{}, err
	}
	return deliveryOf(e, data)
}

// deliver sends events in order up to the first failure, and saves how far it came.
func (s *Service) deliver(ctx context.Context, e domain.Endpoint, batch []delivery) error {
	var calls []domain.Call
	var failure error
	accepted := e.Position
	for _, d := range batch {
		if failure = s.post(ctx, e, d, e.Failures, &calls); failure != nil {
			break
		}
		if accepted, e.Failures = d.Position, 0; jobs.ShuttingDown(ctx) {
			break
		}
	}
	return s.db.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		e, err := tx.EndpointForUpdate(domain.Everything, e.ULID)
		if err != nil {
			return fault.IfMissing(err, nil)
		}
		if accepted > e.Position {
			e.Position, e.DeliveredAt = accepted, tx.Now
			e.Failures, e.Error, e.FailingSince, e.RetryAt = 0, "", time.Time{}, time.Time{}
		}
		if failure != nil && ctx.Err() == nil {
			fail(&e, failure, tx.Now)
		}
		return cmp.Or(tx.UpdateEndpoint(&e), tx.InsertCalls(e.CallLog(), calls))
	})
}

func fail(e *domain.Endpoint, failure error, now time.Time) {
	e.Failures++
	e.Error, e.RetryAt = failure.Error(), now.Add(backoff.After(e.Failures, failure))
	if e.FailingSince.IsZero() {
		e.FailingSince = now
	}
	if outbound.StatusOf(failure) == http.StatusGone || now.Sub(e.FailingSince) >= GiveUpAfter {
		e.DisabledAt = now
	}
}

// post makes one attempt, which keeps the event's id and is signed at its own time.
func (s *Service) post(ctx context.Context, e domain.Endpoint, d delivery, failures int, calls *[]domain.Call) error {
	address, err := s.box.Open(e.SealedURL)
	if err != nil {
		return err
	}
	secret, err := s.box.Open(e.SealedSecret)
	if err != nil {
		return err
	}
	signer, err := standardwebhooks.NewWebhook(string(secret))
	if err != nil {
		return err
	}
	id, now := "evt_"+d.ULID, s.db.Now()
	signature, err := signer.Sign(id, now, d.body)
	if err != nil {
		return err
	}
	header := http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	caller := s.client.Caller("", outbound.Limit{}, func(call outbound.Call) {
		call.Attempt += failures
		*calls = append(*calls, call)
	})
	request := outbound.Request{Endpoint: string(d.Type), Params: id, URL: string(address), Header: header, Body: d.body, Once: true, NoRedirect: true, Private: true}
	_, err = outbound.Fetch(ctx, caller, request, readReply)
	return err
}

// readReply takes only a 2xx. Anything else is worth trying again, since the receiver may yet be mended.
func readReply(reply outbound.Reply) (struct{}, error) {
	if reply.Status/100 == 2 {
		return struct{}{}, nil
	}
	failure := peer.Errorf(outbound.Unavailable, "The {peer} answered with status %d.", reply.Status)
	failure.Status = reply.Status
	return struct{}{}, failure
}

// Test sends an event of the type "test" at once, apart from the others, and returns why it was not accepted.
func (s *Service) Test(ctx context.Context, actor permission.Actor, ulid string) error {
	e, err := permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (domain.Endpoint, error) { return tx.Endpoint(actor.Scope, ulid) })
	if err != nil {
		return err
	}
	now := s.db.Now()
	d, err := deliveryOf(domain.WebhookEvent{ULID: store.NewULID(now), Type: domain.EventTest, At: now}, domain.EventData{})
	if err != nil {
		return err
	}
	var calls []domain.Call
	failure := s.post(ctx, e, d, 0, &calls)
	if err := s.db.Write(ctx, func(tx *store.Tx) error { return tx.InsertCalls(e.CallLog(), calls) }); err != nil || failure == nil {
		return err
	}
	return fault.New(fault.Conflict, "%s", failure)
}
