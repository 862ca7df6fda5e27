// Package apitoken makes and checks the API's bearer tokens: a company's, which last
// until they are revoked, and the short-lived ones of tenants and staff.
package apitoken

import (
	"context"
	"log/slog"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// The prefixes say which table holds a token, and let secret scanners spot one.
const (
	companyPrefix = "hasp_key_"
	appPrefix     = "hasp_app_"
)

// Service makes, checks and revokes tokens.
type Service struct {
	db       *store.DB
	accounts *account.Service
	log      *slog.Logger
}

// New returns the service.
func New(db *store.DB, accounts *account.Service, log *slog.Logger) *Service {
	return &Service{db: db, accounts: accounts, log: log}
}

// Spec is a company token to make, as typed.
type Spec struct {
	Name      string
	Scopes    []string
	Limited   bool
	Locations []string // the ULIDs to which it is limited
}

// Add makes a token for the actor's company. Its secret is returned this once.
func (s *Service) Add(ctx context.Context, actor permission.Actor, spec Spec) (t domain.APIToken, plain string, err error) {
	if err := actor.Require(permission.Administer); err != nil {
		return t, "", err
	}
	var problems fault.Fields
	plain = companyPrefix + crypt.NewToken()
	t = domain.APIToken{
		CompanyID: actor.Scope.Company, CreatedBy: actor.Author.Name, Ending: plain[len(plain)-4:], Limited: spec.Limited,
		Name: problems.Required("name", spec.Name, "Name the token after the system that will use it."),
	}
	t.Scopes = parseScopes(spec.Scopes, &problems)
	if spec.Limited && len(spec.Locations) == 0 {
		problems.Add("locations", "Choose at least one location.")
	}
	if err := problems.Err(); err != nil {
		return t, "", err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if spec.Limited {
			if t.Locations, err = tx.LocationIDs(actor.Scope, spec.Locations); err != nil {
				return err
			}
		}
		if err := tx.InsertAPIToken(&t, crypt.Hash(plain)); err != nil {
			return err
		}
		return record(tx, actor, "Made the API token "+t.Name)
	})
	return t, plain, err
}

// Revoke stops a token at once, along with the tenant tokens that it issued.
func (s *Service) Revoke(ctx context.Context, actor permission.Actor, ulid string) (domain.APIToken, error) {
	return permission.Writing(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (domain.APIToken, error) {
		t, err := tx.APIToken(actor.Scope.Company, ulid)
		if err != nil {
			return t, err
		}
		if revoked, err := tx.RevokeAPIToken(t.ID); !revoked {
			return t, err
		}
		return t, record(tx, actor, "Revoked the API token "+t.Name)
	})
}

// Find returns one of the company's tokens.
func (s *Service) Find(ctx context.Context, actor permission.Actor, ulid string) (domain.APIToken, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (domain.APIToken, error) {
		return tx.APIToken(actor.Scope.Company, ulid)
	})
}

// List returns a page of the company's tokens, and how many there are in all.
func (s *Service) List(ctx context.Context, actor permission.Actor, page domain.Page) (tokens []domain.APIToken, total int, err error) {
	total, err = permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (_ int, err error) {
		if tokens, err = tx.APITokens(actor.Scope.Company, page); err != nil {
			return 0, err
		}
		return tx.CountAPITokens(actor.Scope.Company)
	})
	return tokens, total, err
}

func record(tx *store.Tx, actor permission.Actor, summary string) error {
	return tx.InsertActivity(&domain.Activity{CompanyID: actor.Scope.Company, Topic: domain.TopicSource, Author: actor.Author, Summary: summary})
}
