package account

import (
	"context"
	"strings"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// SessionLifetime is how long a sign-in lasts. It is not extended by use, so that reading a page writes nothing.
const SessionLifetime = 14 * 24 * time.Hour

const maxUserAgentBytes = 300

// ErrSignedOut is the refusal of a request that has no live session.
var ErrSignedOut = fault.New(fault.Unauthenticated, "Sign in to continue.")

// Session is a signed-in person.
type Session struct {
	store.SignedIn
	SoleLocation domain.Location // zero unless they may see exactly one
	Features     domain.Features // of their several locations together
}

// MustEnrol reports whether the person must set up a second factor before anything else.
func (s Session) MustEnrol() bool { return s.RequireSecondFactor && !s.User.HasSecondFactor() }

// Actor returns the person as services know them. While they must enrol, they have no role.
func (s Session) Actor() permission.Actor {
	actor := ActorOf(s.User, domain.ViaDashboard)
	if s.MustEnrol() {
		actor.Role = ""
	}
	return actor
}

// SignIn checks credentials and returns the token of a new session.
func (s *Service) SignIn(ctx context.Context, c Credentials) (token string, err error) {
	err = s.check(ctx, c, func(tx *store.Tx, u domain.User) error {
		token, err = startSession(tx, u, c.From)
		return err
	})
	return token, err
}

// Session returns who holds a token. Role and locations are read each time, so a change takes effect at once.
func (s *Service) Session(ctx context.Context, token string) (Session, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (session Session, err error) {
		if session.SignedIn, err = tx.SignedIn(crypt.Hash(token)); err != nil {
			return session, fault.IfMissing(err, ErrSignedOut)
		}
		session.SoleLocation, err = tx.SoleLocation(session.User.Scope())
		if err == nil && session.SoleLocation.ID == 0 {
			session.Features, err = tx.Features(session.User.Scope())
		}
		return session, err
	})
}

// SignOut ends the session with that token, if there is one.
func (s *Service) SignOut(ctx context.Context, token string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.EndSessionByToken(crypt.Hash(token)) })
}

// Security is how a person's own account is protected, and where it is in use.
type Security struct {
	Sessions      []domain.Session
	RecoveryCodes int
}

// Security returns the signed-in person's own sessions and count of recovery codes.
func (s *Service) Security(ctx context.Context, session Session) (Security, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (security Security, err error) {
		if security.Sessions, err = tx.Sessions(session.User.ID); err != nil {
			return security, err
		}
		security.RecoveryCodes, err = tx.CountRecoveryCodes(session.User.ID)
		return security, err
	})
}

// EndSession ends one of the signed-in person's own sessions.
func (s *Service) EndSession(ctx context.Context, session Session, ulid string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.EndSession(session.User.ID, ulid) })
}

// EndOtherSessions signs the person out everywhere but here.
func (s *Service) EndOtherSessions(ctx context.Context, session Session) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.EndSessions(session.User.ID, session.Session.ID) })
}

func startSession(tx *store.Tx, u domain.User, from Client) (token string, err error) {
	u.SignedInAt = tx.Now
	if err := tx.UpdateUser(u); err != nil {
		return "", err
	}
	agent := strings.ToValidUTF8(from.UserAgent[:min(len(from.UserAgent), maxUserAgentBytes)], "")
	session := domain.Session{UserID: u.ID, Address: from.Address, UserAgent: agent, ExpiresAt: tx.Now.Add(SessionLifetime)}
	token = crypt.NewToken()
	return token, tx.InsertSession(&session, crypt.Hash(token))
}
