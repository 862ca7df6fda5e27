package message

import (
	"context"
	"errors"

	"hasp/internal/base/mail"
	"hasp/internal/base/outbound"
	"hasp/internal/deliver/twilio"
	"hasp/internal/domain"
)

// result is how one attempt went.
type result struct {
	status     domain.MessageStatus // queued if the message is to be tried again
	err        error
	providerID string
	lineFailed bool // the fault is the provider's, and not this message's
	optedOut   bool
	calls      []domain.Call
}

func (r result) detail() string {
	if r.err == nil {
		return ""
	}
	return r.err.Error()
}

// send finishes its call even if the server is stopping, since one that is cut off may have been sent.
func (s *Service) send(ctx context.Context, p *parcel) result {
	ctx = context.WithoutCancel(ctx)
	if p.Channel == domain.ByText {
		return s.sendText(ctx, p.account, twilio.Text{To: p.Address, Body: p.words, StatusCallback: s.statusURL(p)})
	}
	email := mail.Email{ID: p.ULID, FromName: p.fromName, To: p.Address, Subject: p.Subject, Body: p.words}
	if p.TenantID != 0 {
		email.Unsubscribe = s.unsubscribeURL(&p.Message)
	}
	return s.sendEmail(ctx, email)
}

func (s *Service) sendEmail(ctx context.Context, email mail.Email) result {
	email.At = s.db.Now()
	failure, failed := errors.AsType[*mail.Failure](s.mail.Send(ctx, email))
	if !failed {
		return result{status: domain.MessageSent}
	}
	r := result{status: domain.MessageQueued, err: failure}
	switch failure.Fault {
	case mail.ServerFault:
		r.lineFailed = true
	case mail.Unanswered:
		r.status, r.lineFailed = domain.MessageUnsure, true
	case mail.BadRecipient:
		r.status = domain.MessageFailed
	case mail.Deferred:
	}
	return r
}

func (s *Service) sendText(ctx context.Context, a twilioAccount, text twilio.Text) (r result) {
	r.providerID, r.err = twilio.Send(ctx, s.texts, a.settings, text, func(call outbound.Call) { r.calls = append(r.calls, call) })
	rejection, rejected := errors.AsType[twilio.Rejection](r.err)
	failure, failed := errors.AsType[*outbound.Error](r.err)
	switch {
	case r.err == nil:
		r.status = domain.MessageSent
	case rejected:
		r.status, r.optedOut = domain.MessageFailed, rejection.Code == twilio.OptedOut
	case failed && failure.Unanswered:
		r.status, r.lineFailed = domain.MessageUnsure, true
	default: // it was refused, or never had its turn
		r.status, r.lineFailed = domain.MessageQueued, true
	}
	return r
}
