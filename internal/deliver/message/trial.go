package message

import (
	"context"

	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/base/mail"
	"hasp/internal/deliver/twilio"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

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
	country := domain.DefaultCountry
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
