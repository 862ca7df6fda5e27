// Package message carries emails and texts. A message is a row that is queued with its cause,
// and a job for each company and channel sends what is due, so that none is lost or sent twice.
package message

import (
	"cmp"
	"context"
	"strings"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/mail"
	"hasp/internal/base/outbound"
	"hasp/internal/deliver/twilio"
	"hasp/internal/domain"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/ops/lease"
	"hasp/internal/store"
)

const keepStaffMessages = 30 * 24 * time.Hour

// Config says how messages leave. With no mail server, no email is sent.
type Config struct {
	Mail  *mail.Server
	Texts outbound.Options
}

// Reviewer has the last word on a message to a tenant, in the transaction that is about to send it.
// It fills in the address, words and link, and may instead cancel the message or put it off.
// byHand is true if the message is bound for the Outbox.
type Reviewer func(tx *store.Tx, m *domain.Message, byHand bool) error

// Service queues and sends messages.
type Service struct {
	Review Reviewer // set before the workers start

	db      *store.DB
	key     crypt.Key
	mail    *mail.Server
	texts   *outbound.Client
	baseURL func() string
}

// New returns the service, and registers its job. baseURL gives the address at which people reach the server.
func New(db *store.DB, key crypt.Key, runner *jobs.Runner, config Config, baseURL func() string) *Service {
	config.Texts.Now, config.Texts.Timeout = db.Now, cmp.Or(config.Texts.Timeout, 15*time.Second)
	config.Texts.Servers = lease.VendorLimits(db, key)
	s := &Service{db: db, key: key, mail: config.Mail, texts: outbound.NewClient(twilio.Peer, config.Texts), baseURL: baseURL}
	jobs.Handle(runner, s.work)
	return s
}

// HasEmail reports whether the server was given a mail server.
func (s *Service) HasEmail() bool { return s.mail != nil }

// URL returns a path as an address that works from a message.
func (s *Service) URL(path string) string { return s.baseURL() + path }

// CanSend reports whether a line is set up. If not, its notices wait in the Outbox.
func (s *Service) CanSend(tx *store.Tx, line domain.Line) (bool, error) {
	if line.Channel == domain.ByEmail {
		return s.HasEmail(), nil
	}
	account, err := tx.TwilioAccountOf(line.Company)
	return account.ULID != "", err
}

// Queue adds a message, to be sent once the transaction commits.
func Queue(tx *store.Tx, m *domain.Message) error {
	m.Status, m.DueAt = domain.MessageQueued, tx.Now
	if err := tx.InsertMessage(m); err != nil || !m.Urgent {
		return err // the timer finds the rest within seconds, and one job then sends them all
	}
	return tx.Enqueue(jobFor(domain.Line{Company: m.CompanyID, Channel: m.Channel}))
}

func jobFor(line domain.Line) store.Job {
	return jobargs.SendMessages{Company: int64(line.Company), Channel: string(line.Channel)}
}

// SetLink gives a message the path that follows its body.
func (s *Service) SetLink(m *domain.Message, path string) {
	m.SealedLink = s.key.Box("message links").Seal([]byte(path))
}

// Words returns all that a message says: its body, its link and, for a tenant, how to stop such messages.
func (s *Service) Words(m *domain.Message) (string, error) {
	var link string
	if len(m.SealedLink) > 0 {
		path, err := s.key.Box("message links").Open(m.SealedLink)
		if err != nil {
			return "", err
		}
		link = s.URL(string(path))
	}
	switch {
	case m.Channel == domain.ByText:
		return m.Body + " " + link + "\nReply STOP to end texts.", nil
	case m.TenantID != 0:
		return m.Body + "\n\n" + link + "\n\nTo end these emails: " + s.unsubscribeURL(m) + "\n", nil
	default:
		return strings.TrimSpace(m.Body+"\n\n"+link) + "\n", nil
	}
}

// Schedule starts a job for each line that has something due, and returns how many there are.
func (s *Service) Schedule(ctx context.Context) (int, error) {
	return jobs.EnqueueDue(ctx, s.db, (*store.Tx).DueLines, jobFor)
}

// Resume runs at start-up. Email may have been set up or mended since the last, so what waited for it goes now.
func (s *Service) Resume(ctx context.Context) error {
	if !s.HasEmail() {
		return nil
	}
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.ResumeLines(domain.Everything, domain.ByEmail) })
}

// Prune forgets old emails to staff.
func (s *Service) Prune(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return tx.DeleteStaffMessages(tx.Now.Add(-keepStaffMessages)) })
}

// Close drops idle connections.
func (s *Service) Close() { s.texts.Close() }
