package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"hasp/internal/manage/notes"

	"hasp/internal/base/mail/mailtest"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pmssync/pmssynctest"
)

func init() { guard(routes{"/forgot-password": anyone, "/account/alerts": everyRole}, nil) }

// expectAlert checks which of the people who are not admins have been emailed since the last check.
func (s *telling) expectAlert(subject string, to ...domain.User) {
	s.T.Helper()
	s.site.Deliver()
	emails := slices.DeleteFunc(s.inbox.Take(), func(e mailtest.Email) bool { return strings.HasPrefix(e.To, "admin.") })
	if !slices.EqualFunc(emails, to, func(e mailtest.Email, u domain.User) bool { return e.To == u.Email && e.Subject == subject }) {
		s.T.Fatalf("the emails were %q, want %d of %q", emails, len(to), subject)
	}
}

func TestAHeldSyncEmailsItsManagersOnce(t *testing.T) {
	s := newTelling(t, 8)
	hill := s.Location(s.company, "Hill Road")
	everywhere, here := s.User(s.company, permission.Manager), s.User(s.company, permission.Manager, s.Place)
	s.User(s.company, permission.Manager, hill)
	s.User(s.company, permission.Staff)
	s.User(s.Company("Rival Storage"), permission.Manager)
	s.site.As(s.company, permission.Manager).Get("/account").Follow("Choose").Submit("Save", "limited", "true", "locations", hill.ULID)
	s.site.As(s.company, permission.Manager).Get("/account/alerts").Submit("Save", "trouble", "", "requests", "")
	s.Connect(pmssynctest.SiteLink)
	s.expectAlert("")

	for n := 1; n <= 8; n++ {
		s.Must(s.PMS.Overlock(fmt.Sprint("A", n), true))
	}
	s.Sweep()
	s.expectAlert("Wharf Street: The PMS sync is held", everywhere, here)
	s.Sweep()
	s.site.Restart()
	s.expectAlert("")
	s.Approve()
	s.expectAlert("Wharf Street: The PMS sync has recovered", everywhere, here)
	s.Sweep()
	s.expectAlert("")

	request := notes.Draft{Unit: s.Unit("A1").ULID, Kind: domain.RequestNote, Body: "They are at the gate."}
	s.Must(s.Notes.Write(t.Context(), account.ActorOf(here, domain.ViaDashboard), request))
	s.expectAlert("Wharf Street: A1 needs a manager", everywhere)
}

func TestTheMorningDigest(t *testing.T) {
	s := newTelling(t, 0)
	hill := s.Location(s.company, "Hill Road")
	s.Let(hill, "H1", "Hana", "", s.owing(2))
	s.rent(1, s.owing(2))
	flagged := s.rent(2, fact.Update{Lockout: fact.Set(true)})
	manager := s.User(s.company, permission.Manager, s.Place)
	s.site.SignIn(manager).Get("/account/alerts").Submit("Save", "digest", "true")

	s.until(1, 6, 59)
	s.expectEmails("")
	s.until(0, 7, 0)
	s.until(0, 12, 0)
	body := s.expectEmails("", manager.Email+" Your morning digest")[0].Body
	if !strings.Contains(body, "but overlocked: B2") || !strings.Contains(body, "Jun 18, 2026: B1, Tenant1, owes $90.00") || strings.Contains(body, "H1") {
		t.Errorf("the digest is %q", body)
	}
	s.set(flagged, fact.Update{Lockout: fact.Set(false)})
	s.set(s.Unit("B1"), s.paid())
	s.until(1, 7, 0)
	s.expectEmails("")
}

func TestInvitationsAndForgottenPasswords(t *testing.T) {
	s := newTelling(t, 0)
	const email = "noor@example.test"
	s.admin.Post("/team/invite", "email", email, "role", "staff").Says("being emailed to noor")
	s.site.Deliver()
	invitation := s.linkIn(s.expectEmails("", email+" Join Harbor Storage on Hasp")[0].Body, account.LinkPath)
	s.site.Visitor().Get(invitation).Submit("Save password", "password", "first of many words").At("/")

	forgot := func(who string) string {
		return s.site.Visitor().Get("/login").Follow("Forgot your password?").Submit("Send the link", "email", who).Expect(http.StatusOK).Words()
	}
	answer := forgot("nobody@example.test")
	for range account.ResetsPerAccount + 2 {
		if got := forgot("Noor@Example.test"); got != answer {
			t.Fatalf("an account is told apart by %q", got)
		}
		s.site.Deliver()
	}
	emails := s.expectEmails("", slices.Repeat([]string{email + " Choose a new password"}, account.ResetsPerAccount)...)
	link := s.linkIn(emails[len(emails)-1].Body, account.LinkPath)
	if _, token, _ := strings.Cut(link, "="); strings.Contains(contentsOf(s.site)["messages"], token) {
		t.Error("the link is stored in the clear")
	}
	s.site.Visitor().Post("/login", "email", email, "password", "first of many words").At("/")
	s.site.Visitor().Get(link).Submit("Save password", "password", "second of many words").At("/")
	s.site.Visitor().Get(link).Expect(http.StatusNotFound)
}
