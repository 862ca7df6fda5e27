package pmssync

import (
	"cmp"
	"context"
	"errors"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Someone is waiting on a page for the test of their credentials.
const maxCheck = 20 * time.Second

// Connect tests credentials and stores them. For a new connection it then queues the first sweep, which
// changes nothing until it is approved. For the location's present PMS it replaces the settings and resumes syncing.
func (s *Service) Connect(ctx context.Context, actor permission.Actor, locationULID, connectorKey string, typed outbound.Settings) (domain.SyncRun, error) {
	return s.ConnectAsWarned(ctx, actor, locationULID, connectorKey, typed, fact.Value[string]{})
}

// ConnectAsWarned is Connect for a form. Settings that would clear paid-through dates are refused
// with a domain.UnconfirmedError, unless warned is the Digest of its Impact.
func (s *Service) ConnectAsWarned(ctx context.Context, actor permission.Actor, locationULID, connectorKey string, typed outbound.Settings, warned fact.Value[string]) (domain.SyncRun, error) {
	tried, err := store.Reading(ctx, s.db, func(tx *store.Tx) (*link, error) { return s.buildLink(tx, actor, locationULID, connectorKey, typed) })
	if err == nil {
		err = s.check(ctx, tried)
	}
	if err != nil {
		return domain.SyncRun{}, err
	}
	return store.Writing(ctx, s.db, func(tx *store.Tx) (domain.SyncRun, error) {
		l, err := s.buildLink(tx, actor, locationULID, connectorKey, tried.settings)
		if err == nil {
			l.Timezone = tried.Timezone
			err = s.saveSettings(tx, actor, l, warned)
		}
		if err != nil || l.stopped() != nil {
			return domain.SyncRun{}, err
		}
		return request(tx, l, domain.SyncRun{Mechanism: domain.MechanismSweep, Trigger: actor.Author.Name})
	})
}

// buildLink returns the connection that these settings would make.
func (s *Service) buildLink(tx *store.Tx, actor permission.Actor, locationULID, connectorKey string, typed outbound.Settings) (*link, error) {
	location, err := locate(tx, actor, permission.Administer, locationULID)
	if err != nil {
		return nil, err
	}
	connector, err := s.Connector(connectorKey)
	if err != nil {
		return nil, err
	}
	l, err := s.linkAt(tx, location.ID)
	switch {
	case err == nil && l.connector == connector:
		typed = connector.Fields.KeepSecrets(typed, l.settings)
	case err == nil && l.State != domain.ConnectionDraft:
		return nil, fault.New(fault.Conflict, "%s is connected to %s. Switch source to replace it.", location.Name, l.connector.Name)
	case unlessMissing(err) != nil:
		return nil, err
	default:
		l = &link{location: location, connector: connector, Connection: domain.Connection{
			CompanyID: location.CompanyID, LocationID: location.ID, Connector: connector.Key, State: domain.ConnectionDraft,
		}}
	}
	l.settings, err = connector.Validate(typed, s.client.Guard().AllowPrivate)
	return l, err
}

func (s *Service) check(ctx context.Context, l *link) error {
	timed, cancel := context.WithTimeout(ctx, maxCheck)
	defer cancel()
	var last outbound.Call
	session, err := s.open(l, func(call outbound.Call) { last = call })
	if err != nil {
		return err
	}
	err = session.Check(timed)
	l.Timezone = session.Timezone()
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Invalid, "%s", cmp.Or(last.Error, "The PMS did not answer in time."))
	}
	return outbound.AsRefusal(err)
}

// saveSettings stores tested settings. Whatever was read with the old ones no longer counts.
func (s *Service) saveSettings(tx *store.Tx, actor permission.Actor, l *link, warned fact.Value[string]) (err error) {
	if l.SealedSettings, err = s.box.SealJSON(l.settings); err != nil {
		return err
	}
	if l.State == domain.ConnectionDraft {
		if err := remove(tx, l.LocationID); err != nil {
			return err
		}
		l.SealedSecret, l.Failures, l.Error = s.box.Seal([]byte(crypt.NewToken())), 0, ""
		return tx.InsertConnection(&l.Connection)
	}
	if err := declareReadFacts(tx, actor, l, warned); err != nil {
		return err
	}
	if err := tx.EndHeldSync(l.ID, domain.RunReplaced); err != nil {
		return err
	}
	if err := tx.FailOpenSyncRuns(l.LocationID, "The connection's settings were changed first."); err != nil {
		return err
	}
	if l.Cursor = ""; l.State == domain.ConnectionPaused {
		return s.save(tx, l)
	}
	return s.resume(tx, l)
}

// declareReadFacts tells the apply line which facts new settings can read. As in an adoption, a
// paid-through date that they cannot read is cleared: it would freeze while the balance moved.
func declareReadFacts(tx *store.Tx, actor permission.Actor, l *link, warned fact.Value[string]) error {
	batch := apply.Batch{
		Location: l.LocationID, Author: actor.Author, Source: domain.Source{Type: domain.Pull, Identifier: l.Connector},
		Connect: true, Reads: l.connector.Reads(l.settings).Sweep,
		Topic: domain.TopicSource, Summary: "Changed the settings for " + l.connector.Name, AlwaysLog: true,
	}
	if lost := l.location.PullFacts &^ batch.Reads; lost.Has(fact.PaidThrough) {
		units, err := tx.PulledUnits(l.LocationID, "")
		if err != nil {
			return err
		}
		for _, unit := range units {
			batch.Changes = append(batch.Changes, apply.Change{ExternalID: unit.UnitID, Update: fact.Update{PaidThrough: fact.Clear[civil.Date]()}})
		}
	}
	plan, err := apply.Preview(tx, batch)
	if err != nil {
		return err
	}
	if digest := plan.Digest(); len(plan.Where(blanksDate)) > 0 && digest != warned.Or(digest) {
		return &domain.UnconfirmedError{Impact: plan.Impact}
	}
	return plan.Commit(tx)
}

// Pause stops all reading of a location's PMS. Its webhooks are kept until it resumes.
func (s *Service) Pause(ctx context.Context, actor permission.Actor, locationULID string) error {
	return s.change(ctx, actor, permission.Manage, locationULID, func(tx *store.Tx, l *link) error {
		if l.State != domain.ConnectionActive {
			return nil
		}
		l.State = domain.ConnectionPaused
		if err := tx.FailOpenSyncRuns(l.LocationID, "Syncing was paused first."); err != nil {
			return err
		}
		if err := s.save(tx, l); err != nil {
			return err
		}
		return recordActivity(tx, actor, l, "Paused syncing with %s")
	})
}

// Resume starts reading again, with a sweep, after a pause or refused credentials.
func (s *Service) Resume(ctx context.Context, actor permission.Actor, locationULID string) error {
	return s.change(ctx, actor, permission.Manage, locationULID, func(tx *store.Tx, l *link) error {
		if l.stopped() == nil {
			return nil
		}
		if err := s.resume(tx, l); err != nil {
			return err
		}
		if _, err := request(tx, l, domain.SyncRun{Mechanism: domain.MechanismSweep, Trigger: actor.Author.Name}); err != nil {
			return err
		}
		return recordActivity(tx, actor, l, "Resumed syncing with %s")
	})
}

func (s *Service) resume(tx *store.Tx, l *link) error {
	l.State, l.Failures, l.Error = domain.ConnectionActive, 0, ""
	l.SweepDueAt = s.timetable(l).sweepAfter(tx.Now)
	kept, err := tx.Webhooks(l.ID, domain.WebhookPending, domain.Page{})
	if err != nil {
		return err
	}
	for _, webhook := range kept {
		if err := enqueueWebhook(tx, l, webhook); err != nil {
			return err
		}
	}
	return s.save(tx, l)
}
