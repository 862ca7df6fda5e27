// Package alert tells staff, by email, what they would otherwise see only with the dashboard open.
package alert

import (
	"context"
	"fmt"

	"github.com/riverqueue/river"

	"hasp/internal/base/fault"
	"hasp/internal/deliver/message"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

// ChoicesPath is the page on which a person chooses their alerts.
const ChoicesPath = "/account/alerts"

// AttentionFunc words what needs attention at a location, a line for each kind of thing.
type AttentionFunc func(context.Context, permission.Actor, domain.Location) ([]string, error)

// Service keeps people's choices, and sends their alerts.
type Service struct {
	db        *store.DB
	messages  *message.Service
	attention AttentionFunc
}

// New returns the service, and registers its jobs.
func New(db *store.DB, runner *jobs.Runner, messages *message.Service, attention AttentionFunc) *Service {
	s := &Service{db, messages, attention}
	jobs.Handle(runner, s.writeDigest)
	jobs.Handle(runner, s.passOnRequest)
	return s
}

func manages(u domain.User) bool {
	return account.ActorOf(u, domain.ViaDashboard).Can(permission.Manage)
}

// choicesOf starts those who can act on trouble and requests with both, and everyone else with nothing.
func choicesOf(tx *store.Tx, u domain.User) (domain.AlertChoices, error) {
	return tx.AlertChoices(domain.AlertChoices{UserID: u.ID, Trouble: manages(u), Requests: manages(u)})
}

// Choices returns a signed-in person's own.
func (s *Service) Choices(ctx context.Context, u domain.User) (domain.AlertChoices, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (domain.AlertChoices, error) { return choicesOf(tx, u) })
}

// Wishes are a person's choices, as typed.
type Wishes struct {
	Trouble, Requests, Digest, Limited bool
	Locations                          []string // ULIDs
}

// Choose saves a signed-in person's own choices.
func (s *Service) Choose(ctx context.Context, u domain.User, w Wishes) error {
	if w.Limited && len(w.Locations) == 0 {
		return fault.Field("locations", "Choose at least one location.")
	}
	return s.db.Write(ctx, func(tx *store.Tx) (err error) {
		c := domain.AlertChoices{UserID: u.ID, Trouble: w.Trouble, Requests: w.Requests, Limited: w.Limited}
		if w.Limited {
			if c.Locations, err = tx.LocationIDs(u.Scope(), w.Locations); err != nil {
				return err
			}
		}
		if w.Digest {
			if c.DigestDueAt, err = nextDigest(tx, c.Scope(u)); err != nil {
				return err
			}
		}
		return tx.SaveAlertChoices(c)
	})
}

// tell emails each person who hears about a location, and wants this.
func (s *Service) tell(tx *store.Tx, at domain.Location, wants func(domain.User, domain.AlertChoices) bool, subject, body, path string) error {
	if !s.messages.HasEmail() {
		return nil
	}
	users, err := tx.UsersWhoSee(at)
	if err != nil {
		return err
	}
	for _, u := range users {
		choices, err := choicesOf(tx, u)
		if err != nil {
			return err
		}
		if wants(u, choices) && choices.Scope(u).Includes(at.CompanyID, at.ID) {
			if err := s.email(tx, u, domain.Message{LocationID: at.ID, Subject: subject, Body: body, Urgent: true}, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) email(tx *store.Tx, to domain.User, m domain.Message, path string) error {
	m.Kind = domain.MessageAlert
	m.Body += "\n\n" + s.messages.URL(path) + "\n\nChoose which emails you get: " + s.messages.URL(ChoicesPath)
	return s.messages.EmailStaff(tx, to, m, "")
}

func (s *Service) passOnRequest(ctx context.Context, job *river.Job[jobargs.ManagerRequest]) error {
	r := job.Args
	return s.db.Write(ctx, func(tx *store.Tx) error {
		at, err := tx.LocationByID(domain.LocationID(r.Location))
		if err != nil {
			return err
		}
		wants := func(u domain.User, c domain.AlertChoices) bool {
			return c.Requests && manages(u) && int64(u.ID) != r.User
		}
		subject := fmt.Sprintf("%s: %s needs a manager", at.Name, r.Subject)
		if err := s.tell(tx, at, wants, subject, fmt.Sprintf("%s asks for a manager, about %s at %s:\n\n%s", r.Author, r.Subject, at.Name, r.Text), r.Path); err != nil {
			return err
		}
		return jobs.Complete(ctx, tx, job)
	})
}
