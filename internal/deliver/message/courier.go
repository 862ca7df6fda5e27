package message

import (
	"cmp"
	"context"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

var backoff = outbound.Backoff{First: 30 * time.Second, Most: 15 * time.Minute}

const (
	// reviewOutboxEvery is only for tidiness, since the Outbox reviews each notice as it shows it.
	reviewOutboxEvery = time.Hour
	// maxDeferrals gives a mailbox that is full or busy about a day.
	maxDeferrals = 100
)

// parcel is a message that has been marked as being sent, with all that it takes to send it.
type parcel struct {
	domain.Message
	words    string
	fromName string
	account  twilioAccount
}

// work sends a line's messages one at a time, until none is due or the provider fails.
func (s *Service) work(ctx context.Context, job *river.Job[jobargs.SendMessages]) error {
	line := domain.Line{Company: domain.CompanyID(job.Args.Company), Channel: domain.Channel(job.Args.Channel)}
	for !jobs.ShuttingDown(ctx) {
		var p *parcel
		var more bool
		err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
			if p, more, err = s.take(tx, line); err != nil || more {
				return err
			}
			return jobs.Complete(ctx, tx, job)
		})
		if err != nil || !more {
			return err
		}
		if p == nil {
			continue
		}
		result := s.send(ctx, p)
		if err := s.db.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error { return record(tx, p, result) }); err != nil {
			return err
		}
	}
	return jobs.ErrPutBack
}

// take deals with a line's next message. It returns a parcel if that is to be sent, and whether there was a message at all.
// The mark is committed before the provider is called, so a crash can lose a message's fate but never repeat it.
func (s *Service) take(tx *store.Tx, line domain.Line) (p *parcel, found bool, err error) {
	if err := tx.LockMessages(line.Company); err != nil {
		return nil, false, err
	}
	if health, err := tx.LineHealth(line); err != nil || health.PausedUntil.After(tx.Now) {
		return nil, false, err
	}
	m, err := tx.NextMessage(line)
	if err != nil {
		return nil, false, fault.IfMissing(err, nil)
	}
	if err := s.review(tx, &m, line); err != nil {
		return nil, false, err
	}
	if m.Status == domain.MessageSending {
		p, err = s.pack(tx, m)
	}
	return p, true, cmp.Or(err, tx.UpdateMessage(&m))
}

// review moves a due message on: to being sent, to the Outbox, to a later time or to its end.
func (s *Service) review(tx *store.Tx, m *domain.Message, line domain.Line) error {
	canSend, err := s.CanSend(tx, line)
	switch {
	case err != nil:
		return err
	case m.Status == domain.MessageSending:
		m.End(domain.MessageUnsure, "The server stopped while it was being sent.")
		return nil
	case !m.ExpiresAt.IsZero() && !tx.Now.Before(m.ExpiresAt):
		m.End(domain.MessageCancelled, "It waited too long to be of use.")
		return nil
	}
	m.Status, m.DueAt, m.Detail = domain.MessageQueued, tx.Now, ""
	if m.TenantID != 0 {
		err = s.Review(tx, m, !canSend)
	} else {
		err = reviewForStaff(tx, m, canSend)
	}
	switch {
	case m.Status != domain.MessageQueued || m.DueAt.After(tx.Now):
	case canSend:
		m.Status = domain.MessageSending
	default:
		m.Status, m.DueAt = domain.MessageInOutbox, tx.Now.Add(reviewOutboxEvery)
	}
	return err
}

func (s *Service) pack(tx *store.Tx, m domain.Message) (p *parcel, err error) {
	p = &parcel{Message: m}
	if p.words, err = s.Words(&m); err != nil {
		return nil, err
	}
	if m.Channel == domain.ByText {
		p.account, err = s.accountOf(tx, m.CompanyID)
	} else if m.TenantID != 0 {
		var at domain.Location
		at, err = tx.LocationByID(m.LocationID)
		p.fromName = at.Name
	}
	return p, err
}

// record saves how an attempt went, for the message and for its line.
func record(tx *store.Tx, p *parcel, r result) error {
	m, err := tx.MessageForUpdate(domain.Everything, p.ULID)
	if err != nil {
		return err
	}
	m.Attempts++
	m.ProviderID = cmp.Or(m.ProviderID, r.providerID)
	switch {
	case r.status == domain.MessageQueued && m.Status != domain.MessageSending: // a callback has shown that it went after all
	case r.status == domain.MessageQueued && !r.lineFailed && m.Attempts >= maxDeferrals:
		m.End(domain.MessageFailed, r.detail())
	case r.status == domain.MessageQueued:
		if m.Status, m.Detail = r.status, r.detail(); !r.lineFailed {
			m.DueAt = tx.Now.Add(backoff.After(m.Attempts, r.err))
		} else {
			m.DueAt = tx.Now // behind the others, in case it is this one that the provider cannot take
		}
	case m.Status.Precedes(r.status): // a callback may have come first
		settle(tx, &m, r.status, r.detail())
	}
	if r.optedOut {
		if err := tx.SetOptedOut(m.CompanyID, m.Address, true); err != nil {
			return err
		}
	}
	if err := tx.UpdateMessage(&m); err != nil {
		return err
	}
	return recordLine(tx, domain.Line{Company: m.CompanyID, Channel: m.Channel}, r)
}

func settle(tx *store.Tx, m *domain.Message, status domain.MessageStatus, detail string) {
	if m.End(status, detail); m.SentAt.IsZero() && status != domain.MessageFailed {
		m.SentAt = tx.Now
	}
}

// recordLine pauses a line whose provider has failed, so that one outage does not use up every message.
func recordLine(tx *store.Tx, line domain.Line, r result) error {
	if err := tx.InsertCalls(line.CallLog(), r.calls); err != nil {
		return err
	}
	health, err := tx.LineHealth(line)
	if err != nil {
		return err
	}
	next := domain.LineHealth{Line: line, TriedAt: tx.Now}
	if r.lineFailed {
		next.Failures, next.Error = health.Failures+1, r.detail()
		next.PausedUntil = tx.Now.Add(backoff.After(next.Failures, r.err))
	}
	return tx.SaveLineHealth(next)
}
