package e2e

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/apply"
	"hasp/internal/base/mail"
	"hasp/internal/base/mail/mailtest"
	"hasp/internal/base/money"
	"hasp/internal/deliver/twilio/twiliofake"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

// telling is a synced site with a mail server and a fake Twilio within reach. Its clock starts at 1 pm on 15 June there.
type telling struct {
	*synced
	inbox  *mailtest.Server
	twilio *twiliofake.Server
}

func newTelling(t *testing.T, pmsUnits int, options ...func(*app.Config)) *telling {
	s := &telling{inbox: mailtest.Start(t), twilio: twiliofake.Start(t)}
	server, err := mail.NewServer(s.inbox.URL, mailtest.From)
	if err != nil {
		t.Fatal(err)
	}
	s.synced = newSynced(t, pmsUnits, append([]func(*app.Config){func(c *app.Config) {
		c.Messages.Mail, c.Messages.Texts.AllowPrivate, c.Webhooks.AllowPrivate = server, true, true
		c.Messages.Texts.Wait = func(context.Context, time.Duration) error { return nil }
	}}, options...)...)
	return s
}

func withoutEmail(c *app.Config) { c.Messages.Mail = nil }

func (s *telling) connectTwilio(changed ...string) *telling {
	var fields []string
	for key, value := range s.twilio.Settings() {
		if !slices.Contains(changed, key) {
			fields = append(fields, key, value)
		}
	}
	s.admin.Get("/messaging/twilio").Submit("Save", append(fields, changed...)...).At("/messaging")
	return s
}

func (s *telling) noticesPath() string { return "/locations/" + s.Place.ULID + "/notices" }

// turnOn also states that the lease covers texts.
func (s *telling) turnOn(kinds ...domain.MessageKind) *telling {
	s.admin.Get(s.noticesPath()+"/delivery").Submit("Save", "lease_agrees", "true")
	for _, kind := range kinds {
		s.admin.Get(s.noticesPath() + "/" + string(kind) + "/on").Submit("Turn on").At(s.noticesPath())
	}
	s.site.Deliver()
	return s
}

func phoneOf(n int) string { return fmt.Sprintf("+120255501%02d", n) }

// rent lets a standalone unit, B and its number, to a tenant with a phone and an email.
func (s *telling) rent(n int, facts fact.Update) domain.Unit {
	facts.Occupied = fact.Set(true)
	details := fact.Details{FirstName: fact.Set(fmt.Sprint("Tenant", n)), Phone: fact.Set(phoneOf(n)), Email: fact.Set(fmt.Sprintf("tenant%d@tenants.test", n))}
	change := apply.Change{Name: fact.Set(fmt.Sprint("B", n)), Listed: fact.Set(true), Update: facts, Tenant: fact.Set(apply.Tenant{Details: details})}
	return s.Apply(s.Place, apply.Batch{Changes: []apply.Change{change}}).Results[0].Unit.After
}

// owing is a debt of $90 on a unit that is paid through some days from today.
func (s *telling) owing(days int) fact.Update {
	return fact.Update{Balance: fact.Set(money.MustParse("90")), PaidThrough: fact.Set(s.today().AddDays(days))}
}

func (s *telling) paid() fact.Update {
	return fact.Update{Balance: fact.Set(money.Amount{}), PaidThrough: fact.Set(s.today().AddDays(30))}
}

func (s *telling) set(unit domain.Unit, facts fact.Update) {
	s.Apply(s.Place, apply.Batch{Changes: []apply.Change{{Unit: unit.ID, Update: facts}}})
	s.site.Deliver()
}

func (s *telling) tenantPath(unit domain.Unit) string {
	return "/tenants/" + pmssynctest.Read(s.Site, func(tx *store.Tx) (domain.Tenant, error) { return tx.TenantByID(unit.TenantID) }).ULID
}

func (s *telling) linkFor(unit domain.Unit) string {
	return s.admin.Post(s.tenantPath(unit) + "/link").Within(".secret code").Words()
}

// until moves the clock to a time of day at the facility some days on, and sends what is then due.
// A PMS is read first, and a minute allowed for any notice that found its sync overdue meanwhile.
func (s *telling) until(days, hour, minute int) {
	year, month, day := s.today().AddDays(days).Parts()
	s.site.Advance(time.Date(year, month, day, hour, minute, 0, 0, s.Place.Policy.Zone).Sub(s.Clock.Now()))
	if s.Server.Facility != nil {
		s.Sweep()
		s.site.Advance(time.Minute)
	}
	s.site.Deliver()
}

// expectTexts checks that just these have been sent since the last check, each given as a phrase.
func (s *telling) expectTexts(phrases ...string) []twiliofake.Text {
	s.T.Helper()
	texts := s.twilio.Take()
	if !slices.EqualFunc(texts, phrases, func(t twiliofake.Text, phrase string) bool { return strings.Contains(t.To+" "+t.Body, phrase) }) {
		s.T.Fatalf("the texts were %q, want %q", texts, phrases)
	}
	return texts
}

// expectEmails is expectTexts for email. It passes over those to addresses that lack the suffix.
func (s *telling) expectEmails(suffix string, phrases ...string) []mailtest.Email {
	s.T.Helper()
	emails := slices.DeleteFunc(s.inbox.Take(), func(e mailtest.Email) bool { return !strings.HasSuffix(e.To, suffix) })
	if !slices.EqualFunc(emails, phrases, func(e mailtest.Email, phrase string) bool {
		return strings.Contains(e.To+" "+e.Subject+" "+e.Body, phrase)
	}) {
		s.T.Fatalf("the emails were %q, want %q", emails, phrases)
	}
	return emails
}

const tenantsDomain = "@tenants.test"

func (s *telling) linkIn(words, prefix string) string {
	s.T.Helper()
	link := regexp.MustCompile(regexp.QuoteMeta(s.site.URL+prefix) + `\S+`).FindString(words)
	if link == "" {
		s.T.Fatalf("no link to %s in %q", prefix, words)
	}
	return link
}

func (s *telling) messagesOf(unit domain.Unit) *harness.Page {
	s.T.Helper()
	return s.admin.Get(s.tenantPath(unit)).Within("#messages")
}
