package message

import (
	"context"
	"fmt"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/deliver/twilio"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// TwilioPrefix is followed by an account's ULID in the paths that Twilio calls.
const TwilioPrefix = "/hooks/twilio/"

const maxReplyLength = 1600 // characters

// statusURL names the message, since a callback can come before Twilio has said what it calls it.
func (s *Service) statusURL(p *parcel) string {
	return s.URL(TwilioPrefix + p.account.ULID + "/status?message=" + p.ULID)
}

// signed runs a write for a callback that the account's token has signed.
func (s *Service) signed(ctx context.Context, accountULID string, c twilio.Callback, fn func(*store.Tx, domain.CompanyID) error) error {
	a, err := store.Reading(ctx, s.db, func(tx *store.Tx) (twilioAccount, error) { return s.open(tx.TwilioAccount(accountULID)) })
	if err != nil {
		return err
	}
	if !c.SignedBy(a.settings[twilio.AuthToken]) {
		return fault.New(fault.Forbidden, "The signature does not match. The server's --url must be the address that Twilio calls.")
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.LockMessages(a.CompanyID); err != nil {
			return err
		}
		return fn(tx, a.CompanyID)
	})
}

// ReceiveStatus records what became of a text.
func (s *Service) ReceiveStatus(ctx context.Context, accountULID, messageULID string, c twilio.Callback) error {
	return s.signed(ctx, accountULID, c, func(tx *store.Tx, company domain.CompanyID) error {
		m, err := tx.Message(domain.Scope{Company: company}, messageULID)
		status, why := c.Fate()
		// Twilio speaks only of a text that it has, so one that seemed to be refused must not go again.
		if retrying := m.Status == domain.MessageQueued && m.Attempts > 0; err != nil || !retrying && !m.Status.Precedes(status) {
			return err
		}
		if settle(tx, &m, status, ""); status == domain.MessageFailed {
			m.Detail = why.Error()
		}
		switch why.Code {
		case twilio.OptedOut:
			err = tx.SetOptedOut(company, m.Address, true)
		case twilio.Unregistered:
			err = recordLine(tx, domain.Line{Company: company, Channel: m.Channel}, result{err: why, lineFailed: true})
		}
		if err != nil {
			return err
		}
		return tx.UpdateMessage(&m)
	})
}

// ReceiveText keeps a text for staff to read, and acts on STOP and START.
func (s *Service) ReceiveText(ctx context.Context, accountULID string, c twilio.Callback) error {
	return s.signed(ctx, accountULID, c, func(tx *store.Tx, company domain.CompanyID) error {
		m := domain.Message{
			CompanyID: company, Kind: domain.MessageReply, Channel: domain.ByText, Status: domain.MessageReceived,
			Address: storable(c.Form.Get("From")), Body: storable(c.Form.Get("Body")), ProviderID: storable(c.Form.Get("MessageSid")),
		}
		if m.Address == "" {
			return fault.Field("From", "An incoming text needs its sender.")
		}
		if m.ProviderID != "" {
			if seen, err := tx.CountMessages(domain.Scope{Company: company}, store.MessageFilter{Kinds: []domain.MessageKind{m.Kind}, ProviderID: m.ProviderID}); err != nil || seen > 0 {
				return err
			}
		}
		if stop, start := twilio.Wish(m.Body); stop || start {
			if err := tx.SetOptedOut(company, m.Address, stop); err != nil {
				return err
			}
		}
		from, err := tx.TenantWithPhone(company, m.Address)
		if err != nil {
			return err
		}
		m.TenantID, m.LocationID = from.ID, from.LocationID
		return tx.InsertMessage(&m)
	})
}

func storable(s string) string {
	s = strings.ReplaceAll(strings.ToValidUTF8(s, ""), "\x00", "")
	return text.Tidy(fmt.Sprintf("%.*s", maxReplyLength, s))
}
