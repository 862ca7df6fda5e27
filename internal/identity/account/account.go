// Package account keeps the people who sign in: their roles, passwords, second factors and sessions.
package account

import (
	"context"
	"fmt"

	"hasp/internal/base/crypt"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service signs people in and manages their accounts.
type Service struct {
	db     *store.DB
	key    crypt.Key
	hasher hasher
}

// New returns the service. The zero Cost is the one for real passwords.
func New(db *store.DB, key crypt.Key, cost Cost) *Service {
	return &Service{db: db, key: key, hasher: newHasher(cost)}
}

// ActorOf returns a person as they act through one front end.
func ActorOf(u domain.User, via domain.Via) permission.Actor {
	return permission.Actor{Author: domain.Author{UserID: u.ID, Name: u.Name, Via: via}, Role: permission.Role(u.Role), Scope: u.Scope()}
}

// DeleteExpired deletes the sessions, links and counts of attempts that no longer have any effect.
func (s *Service) DeleteExpired(ctx context.Context) error {
	return s.write(ctx, (*store.Tx).DeleteExpiredCredentials)
}

// write is a transaction in which nobody else changes an account.
func (s *Service) write(ctx context.Context, fn func(*store.Tx) error) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.LockUsers(); err != nil {
			return err
		}
		return fn(tx)
	})
}

// record adds an entry to a company's activity. Support that reads every company belongs to none.
func record(tx *store.Tx, company domain.CompanyID, by domain.Author, format string, args ...any) error {
	if company == 0 {
		return nil
	}
	return tx.InsertActivity(&domain.Activity{CompanyID: company, Topic: domain.TopicTeam, Author: by, Summary: fmt.Sprintf(format, args...)})
}

// recordOwn records what a person did to their own account.
func recordOwn(tx *store.Tx, u domain.User, summary string) error {
	return record(tx, u.CompanyID, ActorOf(u, domain.ViaDashboard).Author, "%s", summary)
}
