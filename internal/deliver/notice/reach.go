package notice

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/deliver/portal"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Obstacle is why a tenant cannot be reached by a channel.
type Obstacle string

// The obstacles, as staff read them.
const (
	NoPhone      Obstacle = "They have no phone"
	NoEmail      Obstacle = "They have no email"
	NotAgreed    Obstacle = "They have not agreed to texts"
	Declined     Obstacle = "They asked for no texts"
	Stopped      Obstacle = "They replied STOP"
	Unsubscribed Obstacle = "They unsubscribed"
)

// Reach is whether and where a tenant can be reached by one channel.
type Reach struct {
	Channel  domain.Channel
	Address  string
	Obstacle Obstacle // blank if they can be
}

func (at site) reach(t domain.Tenant, channel domain.Channel) (Reach, error) {
	r, missing, optedOut := Reach{Channel: channel, Address: t.Email}, NoEmail, Unsubscribed
	if channel == domain.ByText {
		r.Address, missing, optedOut = t.Phone, NoPhone, Stopped
	}
	if r.Address == "" {
		r.Obstacle = missing
		return r, nil
	}
	if since, err := at.tx.OptedOutAt(t.CompanyID, r.Address); err != nil || !since.IsZero() {
		r.Obstacle = optedOut
		return r, err
	}
	if channel == domain.ByEmail {
		return r, nil
	}
	// Agreement is to texts at one number. A refusal follows the person.
	consent, err := at.tx.TextConsent(t.ID)
	if consent.TenantID != 0 && !consent.Agreed {
		r.Obstacle = Declined
	} else if consent.Phone != t.Phone && !at.settings.LeaseAgrees {
		r.Obstacle = NotAgreed
	}
	return r, err
}

// reaches returns the ways in which the location's notices get to a tenant.
func (at site) reaches(t domain.Tenant) (open []Reach, err error) {
	for _, channel := range channels {
		if !at.settings.Uses(channel) {
			continue
		}
		r, err := at.reach(t, channel)
		if err != nil {
			return nil, err
		}
		if r.Obstacle == "" {
			open = append(open, r)
		}
	}
	return open, nil
}

// RecordConsent records that a tenant has agreed to texts at their present number, or has asked for none.
// Agreement is refused if shownPhone, the number on the page, is no longer theirs. A script gives none.
func (s *Service) RecordConsent(ctx context.Context, actor permission.Actor, tenantULID string, agreed bool, shownPhone string) error {
	return portal.Act(ctx, s.db, actor, tenantULID, func(tx *store.Tx, t domain.Tenant) (string, error) {
		if t.Phone == "" {
			return "", fault.New(fault.Conflict, "%s has no phone.", t.Label())
		}
		if agreed && shownPhone != "" && shownPhone != t.Phone {
			return "", fault.New(fault.Conflict, "The phone of %s changed while this page was open, so nothing was recorded. Ask whether they agree to texts at the new number.", t.Label())
		}
		summary := "Recorded that " + t.Label() + " wants no texts"
		if agreed {
			summary = "Recorded that " + t.Label() + " agreed to texts"
		}
		return summary, tx.SaveTextConsent(domain.TextConsent{TenantID: t.ID, Phone: t.Phone, Agreed: agreed, RecordedBy: actor.Author.Name, RecordedAt: tx.Now})
	})
}
