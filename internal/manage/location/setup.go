package location

import (
	"context"
	"crypto/subtle"
	"encoding/hex"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

var errNoSetup = fault.New(fault.NotFound, "This setup link is not right, or Hasp has already been set up.")

// Setup is what the first person says about themselves and their facility.
type Setup struct {
	Name, Email, Password string
	Company               string
	Location              NewLocation
	From                  account.Client
}

// Existing is what commands have already added, and setup therefore does not ask for.
type Existing struct {
	Company     domain.Company // zero unless there is exactly one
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
func (s *Service) FinishSetup(ctx context.Context, token string, in Setup) (string, error) {
	admin := account.Credentials{Email: in.Email, Password: in.Password, From: in.From}
	return s.accounts.AddFirstAdmin(ctx, admin, in.Name, func(tx *store.Tx) (installer permission.Actor, err error) {
		existing, err := s.beginSetup(tx, token)
		if err == nil && existing.Company.ID == 0 {
			existing.Company, err = addCompany(tx, in.Company)
		}
		installer = permission.CommandLine(existing.Company.ID)
		installer.Author = domain.Author{Name: "Setup", Via: domain.ViaDashboard}
		if err == nil && !existing.HasLocation {
			_, err = s.AddLocationIn(tx, installer, in.Location)
		}
		return installer, err
	})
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
	locations, err := tx.CountLocations(domain.Scope{Company: companies[0].ID})
	return Existing{companies[0], locations > 0}, err
}
