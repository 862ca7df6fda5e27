package account

import (
	"context"
	"crypto/subtle"
	"encoding/hex"

	"hasp/internal/base/fault"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	"hasp/internal/store"
)

var errNoSetup = fault.New(fault.NotFound, "This setup link is not right, or Hasp has already been set up.")

// Setup is what the first person says about themselves and their facility.
type Setup struct {
	Name, Email, Password string
	Company               string
	Location              location.NewLocation
	From                  Client
}

// Existing is what commands have already added, and setup therefore does not ask for.
type Existing struct {
	Company     store.Company // zero unless there is exactly one
	HasLocation bool
}

// SetupToken returns the token of the setup link, or "" once anyone has an account.
// It comes from the secret key, so it is the same after a restart and on every server.
func (s *Service) SetupToken(ctx context.Context) (string, error) {
	done, err := store.Reading(ctx, s.db, (*store.Tx).HasUsers)
	if done || err != nil {
		return "", err
	}
	return s.setupToken(), nil
}

// BeginSetup refuses a setup link that is wrong or used.
func (s *Service) BeginSetup(ctx context.Context, token string) (Existing, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (Existing, error) { return s.beginSetup(tx, token) })
}

// FinishSetup adds the company, its first location and its admin, and returns the token of the admin's session.
func (s *Service) FinishSetup(ctx context.Context, token string, in Setup) (session string, err error) {
	hash, err := s.hashNew(ctx, in.Password)
	if err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		existing, err := s.beginSetup(tx, token)
		if err != nil {
			return err
		}
		company := existing.Company
		if company.ID == 0 {
			if company, err = location.AddCompanyIn(tx, in.Company); err != nil {
				return err
			}
		}
		installer := permission.Actor{Author: store.Author{Name: "Setup", Via: store.ViaDashboard}, Role: permission.Admin, Scope: store.Scope{Company: company.ID}}
		if !existing.HasLocation {
			if _, err := s.facilities.AddLocationIn(tx, installer, in.Location); err != nil {
				return err
			}
		}
		admin, err := insertUser(tx, installer, NewUser{in.Email, Profile{Name: in.Name, Role: permission.Admin}}, hash, "Added")
		if err != nil {
			return err
		}
		session, err = startSession(tx, admin, in.From)
		return err
	})
	return session, err
}

func (s *Service) setupToken() string { return hex.EncodeToString(s.key.Derive("setup link")[:16]) }

func (s *Service) beginSetup(tx *store.Tx, token string) (Existing, error) {
	done, err := tx.HasUsers()
	if err != nil {
		return Existing{}, err
	}
	if done || subtle.ConstantTimeCompare([]byte(token), []byte(s.setupToken())) != 1 {
		return Existing{}, errNoSetup
	}
	companies, err := tx.Companies()
	if err != nil || len(companies) != 1 {
		return Existing{}, err
	}
	locations, err := tx.CountLocations(store.Scope{Company: companies[0].ID})
	return Existing{companies[0], locations > 0}, err
}
