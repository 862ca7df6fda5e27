package account

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// The server's operator finds people by email, in whichever company, and so also
// reaches support that reads every company, which is on no team page.

// ResetPassword is the operator's way to let someone back in. It ends their sessions and removes their second factor.
func (s *Service) ResetPassword(ctx context.Context, email, password string) error {
	hash, err := s.hashNew(ctx, password)
	if err != nil {
		return err
	}
	return s.operate(ctx, email, func(tx *store.Tx, by domain.Author, u domain.User) error {
		if !u.Active() {
			return deactivated(u)
		}
		if err := removeSecondFactor(tx, &u); err != nil {
			return err
		}
		if err := setPassword(tx, &u, hash); err != nil {
			return err
		}
		return record(tx, u.CompanyID, by, "Reset the password of %s", u.Name)
	})
}

// DeactivateByEmail is the operator's Deactivate.
func (s *Service) DeactivateByEmail(ctx context.Context, email string) error {
	return s.operate(ctx, email, deactivate)
}

// ReactivateByEmail is the operator's Reactivate.
func (s *Service) ReactivateByEmail(ctx context.Context, email string) error {
	return s.operate(ctx, email, reactivate)
}

func (s *Service) operate(ctx context.Context, email string, fn func(*store.Tx, domain.Author, domain.User) error) error {
	return s.write(ctx, func(tx *store.Tx) error {
		u, err := tx.UserByEmail(text.Key(email))
		if err != nil {
			return fault.IfMissing(err, fault.New(fault.NotFound, "Nobody has the email %s.", email))
		}
		return fn(tx, permission.CommandLine(u.CompanyID).Author, u)
	})
}
