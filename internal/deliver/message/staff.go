package message

import (
	"context"
	"fmt"
	"slices"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/store"
)

// EmailStaff queues an email to someone who signs in, unless email is not set up.
// The message needs its kind, subject and body, and its location if it is about one. The path follows the body, as a link.
func (s *Service) EmailStaff(tx *store.Tx, to domain.User, m domain.Message, path string) error {
	if !s.HasEmail() {
		return nil
	}
	m.CompanyID, m.UserID, m.Channel, m.Address = to.CompanyID, to.ID, domain.ByEmail, to.Email
	if path != "" {
		s.SetLink(&m, path)
	}
	return Queue(tx, &m)
}

// reviewForStaff cancels an email to someone who may no longer see what it says.
func reviewForStaff(tx *store.Tx, m *domain.Message, canSend bool) error {
	to, err := tx.UserByID(m.UserID)
	switch {
	case err != nil:
	case !canSend:
		m.End(domain.MessageCancelled, "Email is no longer set up.")
	case !to.Active() || m.LocationID != 0 && to.Limited && !slices.Contains(to.Locations, m.LocationID):
		m.End(domain.MessageCancelled, "They no longer work there.")
	}
	return err
}

// emailPasswordLink queues an invitation, or a link to choose a new password. madeBy is blank if they asked for it themselves.
func (s *Service) emailPasswordLink(tx *store.Tx, link account.Link, madeBy string) error {
	m := domain.Message{Kind: domain.MessagePassword, Urgent: true, ExpiresAt: link.ExpiresAt, AuthorName: madeBy, Subject: "Choose a new password for Hasp"}
	life := text.Count(int(account.ResetLifetime.Hours()), "hour")
	switch {
	case !link.For.Joined():
		company, err := tx.Company(link.For.CompanyID)
		if err != nil {
			return err
		}
		m.Subject, life = "Join "+company.Name+" on Hasp", text.Count(int(account.InvitationLifetime.Hours()/24), "day")
		m.Body = fmt.Sprintf("%s has invited you to Hasp, where %s manages access to its facilities.", madeBy, company.Name)
	case madeBy != "":
		m.Body = madeBy + " has made a link for you to choose a new password. Your present one works until you do."
	default:
		m.Body = "Somebody asked to reset your Hasp password. If it was not you, ignore this, and nothing will change."
	}
	m.Body += fmt.Sprintf("\n\nChoose a password for %s with this link. It works once, within %s.", link.For.Email, life)
	return s.EmailStaff(tx, link.For, m, link.Path())
}

// EmailResetLink queues a link that its holder has asked for.
func (s *Service) EmailResetLink(tx *store.Tx, link account.Link) error {
	return s.emailPasswordLink(tx, link, "")
}

// SendPasswordLink queues a link that an admin has just made.
func (s *Service) SendPasswordLink(ctx context.Context, link account.Link, madeBy string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return s.emailPasswordLink(tx, link, madeBy) })
}
