package message

import (
	"cmp"
	"context"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/twilio"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

const twilioSettings = "twilio settings"

// twilioAccount is a company's Twilio account, opened. It is zero if there is none.
type twilioAccount struct {
	store.TwilioAccount
	settings outbound.Settings
}

func (s *Service) accountOf(tx *store.Tx, company domain.CompanyID) (twilioAccount, error) {
	return s.open(tx.TwilioAccountOf(company))
}

func (s *Service) open(stored store.TwilioAccount, err error) (twilioAccount, error) {
	a := twilioAccount{TwilioAccount: stored}
	if err != nil || stored.ULID == "" {
		return a, err
	}
	err = s.key.Box(twilioSettings).OpenJSON(stored.SealedSettings, &a.settings)
	return a, err
}

// Provider is how one channel stands for a company.
type Provider struct {
	domain.LineHealth
	SetUp   bool
	Waiting int
}

// Providers is what an admin may see of how a company's messages leave. It holds no secret.
type Providers struct {
	Email, Text          Provider
	MailServer, MailFrom string
	Twilio               outbound.Settings
	IncomingURL          string // where Twilio is to send replies
}

// Providers returns how the actor's company sends email and texts.
func (s *Service) Providers(ctx context.Context, actor permission.Actor) (Providers, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (p Providers, err error) {
		for channel, into := range map[domain.Channel]*Provider{domain.ByEmail: &p.Email, domain.ByText: &p.Text} {
			if *into, err = s.Provider(tx, domain.Line{Company: actor.Scope.Company, Channel: channel}); err != nil {
				return p, err
			}
		}
		if s.HasEmail() {
			p.MailServer, p.MailFrom = s.mail.String(), s.mail.From.Address
		}
		a, err := s.accountOf(tx, actor.Scope.Company)
		delete(a.settings, twilio.AuthToken)
		p.Twilio, p.IncomingURL = a.settings, s.URL(TwilioPrefix+a.ULID+"/incoming")
		return p, err
	})
}

// Provider returns how one line stands.
func (s *Service) Provider(tx *store.Tx, line domain.Line) (p Provider, err error) {
	if p.SetUp, err = s.CanSend(tx, line); err != nil {
		return p, err
	}
	if p.LineHealth, err = tx.LineHealth(line); err == nil {
		p.Waiting, err = tx.CountWaiting(line)
	}
	return p, err
}

// TextCalls returns a page of the company's calls to Twilio, newest first, and how many there are.
func (s *Service) TextCalls(ctx context.Context, actor permission.Actor, page domain.Page) (calls []domain.Call, total int, err error) {
	log := domain.Line{Company: actor.Scope.Company, Channel: domain.ByText}.CallLog()
	total, err = permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (_ int, err error) {
		if calls, err = tx.LatestCalls(log, page); err != nil {
			return 0, err
		}
		return tx.CountCalls(log)
	})
	return calls, total, err
}

// SaveTwilio sets up or changes the company's Twilio account.
func (s *Service) SaveTwilio(ctx context.Context, actor permission.Actor, typed outbound.Settings) error {
	return s.changeTwilio(ctx, actor, "Saved the Twilio settings", func(tx *store.Tx, a twilioAccount) error {
		settings, err := twilio.Check(twilio.Fields.KeepSecrets(typed, a.settings), s.texts.Guard())
		if err != nil {
			return err
		}
		sealed, err := s.key.Box(twilioSettings).SealJSON(settings)
		if err != nil {
			return err
		}
		return tx.SaveTwilioAccount(store.TwilioAccount{
			CompanyID: actor.Scope.Company, ULID: cmp.Or(a.ULID, store.NewULID(tx.Now)), SealedSettings: sealed,
		})
	})
}

// RemoveTwilio forgets the company's account. Its texts then wait in the Outbox.
func (s *Service) RemoveTwilio(ctx context.Context, actor permission.Actor) error {
	return s.changeTwilio(ctx, actor, "Disconnected Twilio", func(tx *store.Tx, _ twilioAccount) error { return tx.DeleteTwilioAccount(actor.Scope.Company) })
}

func (s *Service) changeTwilio(ctx context.Context, actor permission.Actor, summary string, change func(*store.Tx, twilioAccount) error) error {
	line := domain.Line{Company: actor.Scope.Company, Channel: domain.ByText}
	return permission.Write(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) error {
		if err := tx.LockMessages(line.Company); err != nil {
			return err
		}
		a, err := s.accountOf(tx, line.Company)
		if err == nil {
			err = change(tx, a)
		}
		if err == nil {
			err = tx.SaveLineHealth(domain.LineHealth{Line: line})
		}
		if err == nil {
			err = tx.ResumeLines(actor.Scope, line.Channel)
		}
		if err != nil {
			return err
		}
		return tx.InsertActivity(&domain.Activity{CompanyID: line.Company, Topic: domain.TopicMessages, Author: actor.Author, Summary: summary})
	})
}
