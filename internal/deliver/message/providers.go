package message

import (
	"cmp"
	"context"
	"encoding/json"

	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/base/mail"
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
	plain, err := s.key.Box(twilioSettings).Open(stored.SealedSettings)
	if err == nil {
		err = json.Unmarshal(plain, &a.settings)
	}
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

// SaveTwilio sets up or changes the company's Twilio account. A blank token keeps the stored
// one, unless the address changes: whoever may edit the settings must not be able to have it sent to them.
func (s *Service) SaveTwilio(ctx context.Context, actor permission.Actor, typed outbound.Settings) error {
	return s.changeTwilio(ctx, actor, "Saved the Twilio settings", func(tx *store.Tx, a twilioAccount) error {
		if typed = twilio.Fields.Complete(typed); typed[twilio.AuthToken] == "" && typed[outbound.BaseURL] == a.settings[outbound.BaseURL] {
			typed[twilio.AuthToken] = a.settings[twilio.AuthToken]
		}
		settings, err := twilio.Check(typed, s.texts.Guard())
		if err != nil {
			return err
		}
		plain, err := json.Marshal(settings)
		if err != nil {
			return err
		}
		return tx.SaveTwilioAccount(store.TwilioAccount{
			CompanyID: actor.Scope.Company, ULID: cmp.Or(a.ULID, store.NewULID(tx.Now)), SealedSettings: s.key.Box(twilioSettings).Seal(plain),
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

// TestEmail sends the actor an email at once, and returns their address or why it did not go.
func (s *Service) TestEmail(ctx context.Context, actor permission.Actor) (string, error) {
	to, err := permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (domain.User, error) { return tx.UserByID(actor.Author.UserID) })
	if err != nil {
		return "", err
	}
	if !s.HasEmail() {
		return "", fault.New(fault.Conflict, "Email is not set up: the server was started without --smtp.")
	}
	email := mail.Email{ID: store.NewULID(s.db.Now()), To: to.Email, Subject: "A test from Hasp", Body: "Email from Hasp reaches you.\n"}
	return to.Email, s.recordTest(ctx, domain.Line{Company: actor.Scope.Company, Channel: domain.ByEmail}, s.sendEmail(ctx, email))
}

// TestText sends a text at once, and returns why it did not go.
func (s *Service) TestText(ctx context.Context, actor permission.Actor, typedPhone string) error {
	country := "US"
	a, err := permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (twilioAccount, error) {
		if first, err := tx.Locations(actor.Scope, domain.Page{Size: 1}); err != nil {
			return twilioAccount{}, err
		} else if len(first) > 0 {
			country = first[0].Country
		}
		return s.accountOf(tx, actor.Scope.Company)
	})
	if err != nil {
		return err
	}
	if a.ULID == "" {
		return fault.New(fault.Conflict, "Connect Twilio first.")
	}
	var problems fault.Fields
	phone, err := contact.ParsePhone(problems.Required("phone", typedPhone, "Enter your own mobile number."), country)
	if problems.Check("phone", err); len(problems) > 0 {
		return problems.Err()
	}
	return s.recordTest(ctx, domain.Line{Company: a.CompanyID, Channel: domain.ByText}, s.sendText(ctx, a, twilio.Text{To: phone, Body: "A test from Hasp. Texts reach you."}))
}

// recordTest lets a test that works end the line's pause.
func (s *Service) recordTest(ctx context.Context, line domain.Line, r result) error {
	if err := s.db.Write(ctx, func(tx *store.Tx) error { return recordLine(tx, line, r) }); err != nil || r.err == nil {
		return err
	}
	return fault.New(fault.Conflict, "%s", r.detail())
}
