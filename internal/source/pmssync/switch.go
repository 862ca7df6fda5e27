package pmssync

import (
	"context"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Disconnect releases the units of a location's PMS or partner to staff, with facts and access untouched,
// and refuses that source's writes from then on. It returns how many live units it released.
func (s *Service) Disconnect(ctx context.Context, actor permission.Actor, locationULID string, source domain.SourceType) (released int, err error) {
	err = s.db.WriteBulk(ctx, func(tx *store.Tx) error {
		location, err := locate(tx, actor, permission.Administer, locationULID)
		if err != nil {
			return err
		}
		batch := apply.Batch{Location: location.ID, Author: actor.Author, Disconnect: source, Topic: domain.TopicSource}
		switch source {
		case domain.Pull:
			batch.Summary, batch.AlwaysLog = "Disconnected "+s.nameOf(location.PullSource), location.PullSource != ""
			if err := remove(tx, location.ID); err != nil {
				return err
			}
		case domain.Push:
			batch.Summary, batch.AlwaysLog = "Disconnected the partner", !location.PushRefused
		default:
			return fault.Field("from", "Choose the source to disconnect.")
		}
		plan, err := apply.Run(tx, batch)
		if err != nil {
			return err
		}
		released = len(plan.Where(func(u *domain.UnitChange) bool { return u.Before.Source.Type == source && !u.After.Archived() }))
		return nil
	})
	return released, err
}

// nameOf returns what people call the PMS with that connector key.
func (s *Service) nameOf(key string) string {
	if connector, err := s.Connector(key); err == nil {
		return connector.Name
	}
	return key
}

// Abandon forgets a connection whose first sweep has not been confirmed.
func (s *Service) Abandon(ctx context.Context, actor permission.Actor, locationULID string) error {
	return s.change(ctx, actor, permission.Administer, locationULID, func(tx *store.Tx, l *link) error {
		if l.State != domain.ConnectionDraft {
			return fault.New(fault.Conflict, "%s has been connected meanwhile. Switch source to disconnect it.", l.connector.Name)
		}
		return remove(tx, l.LocationID)
	})
}

// remove deletes a location's connection, if it has one, and ends whatever it had under way.
func remove(tx *store.Tx, location domain.LocationID) error {
	connection, err := tx.ConnectionAt(location)
	if err != nil {
		return unlessMissing(err)
	}
	if err := tx.EndHeldSync(connection.ID, domain.RunDismissed); err != nil {
		return err
	}
	if err := tx.FailOpenSyncRuns(location, "The PMS was disconnected first."); err != nil {
		return err
	}
	return tx.DeleteConnection(connection.ID)
}

// AllowPush lets partners write to a location again, after one was disconnected.
func (s *Service) AllowPush(ctx context.Context, actor permission.Actor, locationULID string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		location, err := locate(tx, actor, permission.Administer, locationULID)
		if err != nil {
			return err
		}
		_, err = apply.Run(tx, apply.Batch{
			Location: location.ID, Author: actor.Author, Source: domain.Source{Type: domain.Push}, Connect: true,
			Topic: domain.TopicSource, Summary: "Let partners push again", AlwaysLog: location.PushRefused,
		})
		return err
	})
}
