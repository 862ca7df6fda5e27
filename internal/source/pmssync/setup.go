package pmssync

import (
	"context"

	"hasp/internal/base/outbound"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Setup is what an admin may see of a connection. It holds none of the PMS's own secrets.
type Setup struct {
	Settings      outbound.Settings
	WebhookPath   string
	WebhookSecret string
}

// WebhookPrefix is followed by a connection's ULID in the path to which its PMS sends webhooks.
const WebhookPrefix = "/hooks/pms/"

// SetupOf returns a location's connection as an admin may see it.
func (s *Service) SetupOf(ctx context.Context, actor permission.Actor, locationULID string) (Setup, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (Setup, error) {
		l, err := s.linkFor(tx, actor, permission.Administer, locationULID)
		if err != nil {
			return Setup{}, err
		}
		shared, err := s.box.Open(l.SealedSecret)
		return Setup{l.connector.Fields.WithoutSecrets(l.settings), WebhookPrefix + l.ULID, string(shared)}, err
	})
}
