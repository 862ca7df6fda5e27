package account

import (
	"context"
	"unicode/utf8"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// The bounds on a password's length, in characters.
const (
	MinPasswordLength = 8
	MaxPasswordLength = 256
)

// ChangePassword changes a signed-in person's password. It ends all their sessions, since
// a copy of this one may be why they are changing it, and returns the token of a new one.
func (s *Service) ChangePassword(ctx context.Context, session Session, current, next string, from Client) (token string, err error) {
	hash, err := s.hashNew(ctx, next)
	if err != nil {
		return "", err
	}
	err = s.withPassword(ctx, session, current, func(tx *store.Tx, u domain.User) error {
		if err := setPassword(tx, &u, hash); err != nil {
			return err
		}
		if token, err = startSession(tx, u, from); err != nil {
			return err
		}
		return recordOwn(tx, u, "Changed their password")
	})
	return token, err
}

// withPassword runs a write that a signed-in person must confirm with their password.
// Wrong guesses count against the same limit as signing in.
func (s *Service) withPassword(ctx context.Context, session Session, password string, fn func(*store.Tx, domain.User) error) error {
	attempt := attempt{email: session.User.Email, address: session.Session.Address}
	if err := s.write(ctx, attempt.count); err != nil {
		return err
	}
	right, err := s.hasher.matches(ctx, password, session.User.PasswordHash)
	if err != nil {
		return err
	}
	if !right {
		return fault.Field("current_password", "This is not your current password.")
	}
	return s.write(ctx, func(tx *store.Tx) error {
		u, err := unchanged(tx, session.User)
		if err != nil {
			return err
		}
		if err := attempt.forgive(tx); err != nil {
			return err
		}
		return fn(tx, u)
	})
}

// unchanged reads a person again, and refuses them if their password changed while it was being checked.
func unchanged(tx *store.Tx, checked domain.User) (domain.User, error) {
	u, err := tx.UserByID(checked.ID)
	if err == nil && (u.PasswordHash != checked.PasswordHash || !u.Active()) {
		err = errBadCredentials
	}
	return u, err
}

func (s *Service) hashNew(ctx context.Context, password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < MinPasswordLength || n > MaxPasswordLength {
		return "", fault.Field("password", "Choose a password of %d to %d characters.", MinPasswordLength, MaxPasswordLength)
	}
	return s.hasher.hash(ctx, password)
}

func setPassword(tx *store.Tx, u *domain.User, hash string) error {
	u.PasswordHash = hash
	if err := tx.UpdateUser(*u); err != nil {
		return err
	}
	if err := tx.ClearAttempts(accountSubject(u.Email)); err != nil {
		return err
	}
	return revoke(tx, *u)
}

// revoke ends everything that lets a person in without their password.
func revoke(tx *store.Tx, u domain.User) error {
	if err := tx.DeletePasswordLink(u.ID); err != nil {
		return err
	}
	return tx.EndSessions(u.ID, 0)
}

func deactivated(u domain.User) error {
	return fault.New(fault.Conflict, "%s is deactivated. They must be reactivated first.", u.Name)
}
