package pmssync

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

// Receive authenticates a webhook and stores its events, each with the job that will act on it.
func (s *Service) Receive(ctx context.Context, connectionULID string, delivery pms.Delivery) error {
	l, err := store.Reading(ctx, s.db, func(tx *store.Tx) (*link, error) { return s.linkNamed(tx, connectionULID) })
	if err != nil {
		return err
	}
	shared, err := s.box.Open(l.SealedSecret)
	if err != nil {
		return err
	}
	delivery.Now = s.db.Now()
	if err := l.connector.Authenticate(l.settings, string(shared), delivery); err != nil {
		return err
	}
	webhooks, unreadable := parse(l, delivery.Body)
	if len(webhooks) == 0 {
		return nil
	}
	return cmp.Or(s.db.Write(ctx, func(tx *store.Tx) error {
		if _, err := s.linkNamed(tx, connectionULID); err != nil {
			return err
		}
		for _, webhook := range webhooks {
			webhook.ConnectionID = l.ID
			stored, err := tx.InsertWebhook(&webhook)
			if stored && unreadable == nil {
				err = enqueueWebhook(tx, l, webhook)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}), unreadable)
}

func (s *Service) linkNamed(tx *store.Tx, ulid string) (*link, error) {
	connection, err := tx.Connection(ulid)
	if err != nil {
		return nil, err
	}
	l, err := s.linkAt(tx, connection.LocationID)
	if err == nil && (l.ULID != ulid || l.State == domain.ConnectionDraft) {
		err = fault.Missing("PMS connection")
	}
	return l, err
}

// parse returns the rows to store for a body. One that cannot be read gives a failed row as well as a refusal.
func parse(l *link, body []byte) ([]domain.Webhook, error) {
	events, err := l.connector.Events(l.settings, body)
	webhooks := make([]domain.Webhook, len(events))
	for i, event := range events {
		for _, value := range []string{event.ID, event.Type, event.UnitID, event.TenantID, event.LedgerID} {
			if _, unfit := text.Line(value, text.MaxLength); unfit != nil {
				err = outbound.Errorf(outbound.Unreadable, "The webhook has an id or type that cannot be stored: %s.", unfit)
			}
		}
		data, unfit := json.Marshal(event)
		err = cmp.Or(err, unfit)
		webhooks[i] = domain.Webhook{Type: event.Type, Event: string(data), Status: domain.WebhookPending}
		if event.ID != "" {
			webhooks[i].Key = fmt.Sprintf("%s/%d", event.ID, i)
		}
	}
	if err != nil {
		return []domain.Webhook{{Type: "unreadable", Status: domain.WebhookFailed, Attempts: 1, Error: err.Error()}}, fault.New(fault.Invalid, "%s", err)
	}
	return webhooks, nil
}

func enqueueWebhook(tx *store.Tx, l *link, webhook domain.Webhook) error {
	return tx.Enqueue(jobargs.Webhook{Location: int64(l.LocationID), ULID: webhook.ULID})
}

// RetryWebhook acts on a failed webhook again. For one whose body could not be read, it sweeps instead.
func (s *Service) RetryWebhook(ctx context.Context, actor permission.Actor, locationULID, webhookULID string) error {
	return s.settleWebhook(ctx, actor, locationULID, webhookULID, domain.WebhookPending)
}

// DiscardWebhook gives up on a failed webhook.
func (s *Service) DiscardWebhook(ctx context.Context, actor permission.Actor, locationULID, webhookULID string) error {
	return s.settleWebhook(ctx, actor, locationULID, webhookULID, domain.WebhookDone)
}

func (s *Service) settleWebhook(ctx context.Context, actor permission.Actor, locationULID, webhookULID string, status domain.WebhookStatus) error {
	return s.change(ctx, actor, permission.Manage, locationULID, func(tx *store.Tx, l *link) error {
		webhook, err := tx.Webhook(l.ID, webhookULID)
		if err != nil || webhook.Status != domain.WebhookFailed {
			return err
		}
		webhook.Status = status
		if err := tx.UpdateWebhook(&webhook); err != nil {
			return err
		}
		if status == domain.WebhookPending {
			return enqueueWebhook(tx, l, webhook)
		}
		return recordActivity(tx, actor, l, "Discarded a failed webhook from %s")
	})
}
