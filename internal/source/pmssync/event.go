package pmssync

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/apply"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

// workWebhook makes one attempt at a stored event, and fails if it should be tried again.
func (s *Service) workWebhook(ctx context.Context, job *river.Job[jobargs.Webhook]) error {
	location := domain.LocationID(job.Args.Location)
	var webhook domain.Webhook
	l, err := store.Reading(ctx, s.db, func(tx *store.Tx) (*link, error) {
		l, err := s.linkAt(tx, location)
		if err == nil {
			webhook, err = tx.Webhook(l.ID, job.Args.ULID)
		}
		return l, err
	})
	if err != nil || webhook.Status == domain.WebhookDone {
		return unlessMissing(err)
	}
	event := pms.Event{Kind: pms.RereadAll}
	if webhook.Event != "" {
		if err := json.Unmarshal([]byte(webhook.Event), &event); err != nil {
			return err
		}
	}

	var failure error
	run := domain.SyncRun{LocationID: location, Mechanism: domain.MechanismWebhook, Trigger: "Webhook " + webhook.Type}
	if event.Kind == pms.RereadUnit || event.Kind == pms.RereadTenant {
		if failure, err = s.reread(ctx, l, run, event); err != nil {
			return err
		}
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if l, err = s.linkNamed(tx, l.ULID); err != nil {
			return err
		}
		switch {
		case event.Kind == pms.UnitFacts && l.State != domain.ConnectionPaused:
			failure, err = applyEvent(tx, l, run, event, cmp.Or(event.At, webhook.ReceivedAt))
		case l.stopped() != nil:
			failure, webhook.Status = nil, domain.WebhookPending // until syncing resumes
			return tx.UpdateWebhook(&webhook)
		case event.Kind == pms.RereadAll:
			_, err = request(tx, l, domain.SyncRun{Mechanism: domain.MechanismSweep, Trigger: run.Trigger})
		}
		if err != nil {
			return err
		}
		webhook.Status, webhook.Error = domain.WebhookDone, ""
		if webhook.Attempts++; failure != nil {
			webhook.Status, webhook.Error = domain.WebhookFailed, s.explain(l, failure)
		}
		return tx.UpdateWebhook(&webhook)
	})
	return cmp.Or(unlessMissing(err), failure)
}

// reread asks the PMS about the unit or tenant that an event names. Its run is stored only once it has ended.
func (s *Service) reread(ctx context.Context, l *link, run domain.SyncRun, event pms.Event) (failure, err error) {
	if l.State != domain.ConnectionActive {
		return errOvertaken, nil
	}
	release, err := s.urgent.acquire(ctx, l)
	if err != nil {
		return nil, err
	}
	defer release()
	run.StartedAt, run.Subject = s.db.Now(), aboutUnit+event.UnitID
	if event.Kind == pms.RereadTenant {
		run.Subject = aboutTenant + event.TenantID
	}
	r := &reading{link: l, run: run}
	s.fetch(ctx, r)
	err = s.finish(ctx, r)
	return r.err, err
}

// applyEvent takes an event at its word, at the time that it happened.
func applyEvent(tx *store.Tx, l *link, run domain.SyncRun, event pms.Event, at time.Time) (failure, err error) {
	batch := l.batchOf(&run, pms.Snapshot{})
	batch.ObservedAt, batch.Changes = at, []apply.Change{{
		ExternalID: event.UnitID, Update: event.Facts, OnlyFor: apply.Tenancy{PMSTenantID: event.TenantID, LedgerID: event.LedgerID},
	}}
	plan, err := apply.Run(tx, batch)
	if err != nil {
		return nil, err
	}
	run.Subject, run.Status, run.StartedAt, run.FinishedAt = aboutUnit+event.UnitID, domain.RunSucceeded, tx.Now, tx.Now
	switch result := plan.Results[0]; {
	case result.Refusal != nil && result.Refusal.Code == apply.CodeUnknownUnit:
		// No sweep may ever say this again, so it waits for its unit to arrive.
		return outbound.Errorf(outbound.NotFound, "Hasp does not have the PMS's unit %s yet.", event.UnitID), nil
	case result.Dropped != 0:
		run.Notes = []string{"A newer update had already settled this, or it was about an earlier tenant."}
	}
	setCounts(&run, plan)
	return nil, tx.InsertSyncRun(&run)
}
