package account

import (
	"context"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// How long each kind of link works.
const (
	InvitationLifetime = 7 * 24 * time.Hour
	ResetLifetime      = 24 * time.Hour
)

var errDeadLink = fault.New(fault.NotFound, "This link has been used or replaced, or has expired. Ask an admin for a new one.")

// Link lets one person choose a password, once. Its token is never stored, so it can be shown only now.
type Link struct {
	For       domain.User
	Token     string
	ExpiresAt time.Time
}

// LinkPath is the page at which a link is used.
const LinkPath = "/choose-password"

// Path returns where the link leads.
func (l Link) Path() string { return LinkPath + "?token=" + l.Token }

// Invite adds a person who has no password yet, and returns their link.
func (s *Service) Invite(ctx context.Context, actor permission.Actor, in NewUser) (link Link, err error) {
	err = s.administer(ctx, actor, func(tx *store.Tx) error {
		u, err := insertUser(tx, actor, in, "", "Invited")
		if err == nil {
			link, err = issueLink(tx, u)
		}
		return err
	})
	return link, err
}

// IssueLink returns a new link for someone, in place of any earlier one. Their password works until they use it.
func (s *Service) IssueLink(ctx context.Context, actor permission.Actor, ulid string) (link Link, err error) {
	err = s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, u domain.User) error {
		if !u.Active() {
			return deactivated(u)
		}
		if err := notOneself(actor, u); err != nil {
			return err
		}
		if link, err = issueLink(tx, u); err != nil {
			return err
		}
		return record(tx, u.CompanyID, actor.Author, "Made a link for %s to choose a password", u.Name)
	})
	return link, err
}

// LinkHolder returns whose link this is. Opening a link does not use it up, since mail scanners open them too.
func (s *Service) LinkHolder(ctx context.Context, token string) (domain.User, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (domain.User, error) { return linkHolder(tx, token) })
}

// UseLink sets the password of a link's holder, and returns the token of a session.
// There is none for someone with a second factor, who must still sign in with it.
func (s *Service) UseLink(ctx context.Context, token, password string, from Client) (session string, err error) {
	hash, err := s.hashNew(ctx, password)
	if err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		u, err := linkHolder(tx, token)
		if err != nil {
			return err
		}
		if err := setPassword(tx, &u, hash); err != nil {
			return err
		}
		if err := recordOwn(tx, u, "Chose a password with a one-time link"); err != nil || u.HasSecondFactor() {
			return err
		}
		session, err = startSession(tx, u, from)
		return err
	})
	return session, err
}

func issueLink(tx *store.Tx, u domain.User) (Link, error) {
	link := Link{For: u, Token: crypt.NewToken(), ExpiresAt: tx.Now.Add(InvitationLifetime)}
	if u.Joined() {
		link.ExpiresAt = tx.Now.Add(ResetLifetime)
	}
	return link, tx.SetPasswordLink(u.ID, crypt.Hash(link.Token), link.ExpiresAt)
}

func linkHolder(tx *store.Tx, token string) (domain.User, error) {
	u, err := tx.UserByPasswordLink(crypt.Hash(token))
	return u, fault.IfMissing(err, errDeadLink)
}
