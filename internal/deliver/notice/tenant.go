package notice

import (
	"context"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/deliver/message"
	"hasp/internal/deliver/portal"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

const (
	messagesShown = 8
	linksAnHour   = 5
)

// Contact is how one tenant is reached, and what has passed between them and the facility.
type Contact struct {
	Text, Email Reach
	CanText     bool // Twilio is set up
	CanEmail    bool
	Notices     bool // some are on at their location
	Renting     bool // or lately was, so that a link would work
	Links       int
	Visits      domain.Visits
	Messages    []domain.ListedMessage // the latest few
}

// Contact reports on a tenant whom the actor has loaded.
func (s *Service) Contact(ctx context.Context, t domain.Tenant) (Contact, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (c Contact, err error) {
		at, err := siteOf(tx, t.LocationID)
		if err != nil {
			return c, err
		}
		c.Notices, c.CanEmail = at.location.SendsNotices, s.messages.HasEmail()
		if c.CanText, err = s.messages.CanSend(tx, domain.Line{Company: t.CompanyID, Channel: domain.ByText}); err != nil {
			return c, err
		}
		if c.Text, err = at.reach(t, domain.ByText); err != nil {
			return c, err
		}
		if c.Email, err = at.reach(t, domain.ByEmail); err != nil {
			return c, err
		}
		if c.Renting, err = portal.Linkable(tx, t.ID); err != nil {
			return c, err
		}
		if c.Links, err = portal.CountLinks(tx, t.ID); err != nil {
			return c, err
		}
		if c.Visits, err = s.portal.Visits(tx, t.ID); err != nil {
			return c, err
		}
		records, err := tx.TenantRecords(t.ID)
		if err == nil {
			c.Messages, err = tx.Messages(domain.Everything, store.MessageFilter{Tenants: records}, domain.Page{Size: messagesShown})
		}
		return c, err
	})
}

// SendLink sends a tenant the link to their page, at any hour. With no channel, it takes the first that reaches them.
func (s *Service) SendLink(ctx context.Context, actor permission.Actor, tenantULID string, only domain.Channel) (sent Reach, err error) {
	err = portal.Act(ctx, s.db, actor, tenantULID, func(tx *store.Tx, t domain.Tenant) (string, error) {
		if sent, err = s.wayTo(tx, t, only); err != nil {
			return "", err
		}
		if standing, err := portal.StandingOf(tx, t); err != nil {
			return "", err
		} else if len(standing.Units) == 0 {
			return "", fault.New(fault.Conflict, "%s rents nothing here now, so nothing was sent.", t.Label())
		}
		if attempts, err := tx.CountAttempt("link "+t.ULID, time.Hour); err != nil {
			return "", err
		} else if attempts.Count > linksAnHour {
			return "", fault.New(fault.Throttled, "%s has been sent their link %d times within the hour. Check their number or address.", t.Label(), linksAnHour)
		}
		m := newMessage(tx, t, domain.MessageLink, sent)
		m.AuthorName = actor.Author.Name
		return "Sent " + t.Label() + " the link to their page, by " + string(sent.Channel), message.Queue(tx, &m)
	})
	return sent, err
}

func (s *Service) wayTo(tx *store.Tx, t domain.Tenant, only domain.Channel) (Reach, error) {
	at, err := siteOf(tx, t.LocationID)
	if err != nil {
		return Reach{}, err
	}
	why := "That way of sending is not set up"
	for _, channel := range channels {
		if setUp, err := s.messages.CanSend(tx, domain.Line{Company: t.CompanyID, Channel: channel}); err != nil {
			return Reach{}, err
		} else if !setUp || only != "" && only != channel {
			continue
		}
		r, err := at.reach(t, channel)
		if err != nil || r.Obstacle == "" {
			return r, err
		}
		why = string(r.Obstacle)
	}
	return Reach{}, fault.New(fault.Conflict, "%s, so nothing was sent. Make a link, and hand it over yourself.", why)
}
