package account

import (
	"context"

	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// AddFirstAdmin adds an admin to the company that prepare returns in the same transaction, and returns the token of their session.
func (s *Service) AddFirstAdmin(ctx context.Context, in Credentials, name string, prepare func(*store.Tx) (permission.Actor, error)) (session string, err error) {
	hash, err := s.hashNew(ctx, in.Password)
	if err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		installer, err := prepare(tx)
		if err != nil {
			return err
		}
		admin, err := insertUser(tx, installer, NewUser{in.Email, Profile{Name: name, Role: permission.Admin}}, hash, "Added")
		if err != nil {
			return err
		}
		session, err = startSession(tx, admin, in.From)
		return err
	})
	return session, err
}
