package e2e

import (
	"net/http"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/app/apptest"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
)

func init() {
	guard(routes{"/team": admins, "/team/...": admins, "/staff-roles/...": admins}, fixtures{
		"person": func(w *world) string { return w.User(w.company, permission.Staff, w.location).ULID },
		"staff_role": func(w *world) string {
			role, err := w.Accounts.AddStaffRole(w.T.Context(), w.admin, account.StaffRoleInput{Name: "Cleaner"})
			w.Must(err)
			return role.ULID
		},
	})
}

// headOffice is a company with two locations, and its admin signed in.
type headOffice struct {
	*harness.Site
	company     domain.Company
	wharf, hill domain.Location
	admin       *harness.Client
}

func openHeadOffice(t *testing.T) headOffice {
	o := headOffice{Site: harness.Start(t)}
	o.company = o.Company("Harbor Storage")
	o.wharf, o.hill = o.Location(o.company, "Wharf Street"), o.Location(o.company, "Hill Road")
	o.admin = o.As(o.company, permission.Admin)
	return o
}

func (o headOffice) row(name string) *harness.Page {
	o.T.Helper()
	return o.admin.Get("/team").Within(`tr:has(th:contains("` + name + `"))`)
}

// addUnit adds a vacant unit, and returns its ULID.
func (o headOffice) addUnit(at domain.Location, name string) string {
	plan, err := o.Units.Add(o.T.Context(), permission.CommandLine(o.company.ID), at.ULID, unit.NewUnits{First: name})
	o.Must(err)
	return plan.Units[0].After.ULID
}

func (o headOffice) act(u string, action unit.Action) {
	_, err := o.Units.Do(o.T.Context(), permission.CommandLine(o.company.ID), u, action, unit.Seen{})
	o.Must(err)
}

func shownLink(p *harness.Page) string { return p.Within(".secret code").Words() }

func TestInvitation(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	form := o.admin.Get("/team").Follow("Invite someone")
	form.Submit("Make the link", "email", "noor").Rejects("email", "not an email address")
	form = form.Submit("Make the link", "email", "Noor@example.test", "user_name", "Noor Haddad", "role", "manager", "limited", "true").Rejects("locations", "at least one")
	first := shownLink(form.Submit("Make the link", "locations", o.hill.ULID))
	form.Submit("Make the link").Rejects("email", "already signs in")

	noor := o.Visitor()
	noor.Post("/login", "email", "noor@example.test", "password", "").Expect(http.StatusUnauthorized)
	second := shownLink(o.row("Noor").Says("Invited", "Manager", "Hill Road").Submit("New invitation link"))
	noor.Get(first).Expect(http.StatusNotFound)
	noor.Get(second).Submit("Save password", "password", "short").Rejects("password", "8 to 256").
		Submit("Save password", "password", apptest.Password).At("/").Says("Noor Haddad", "Hill Road").Lacks("Wharf Street")
	o.Visitor().Get(second).Expect(http.StatusNotFound).Says("has been used")
}

func TestPasswordResetLink(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	sam := o.User(o.company, permission.Staff)
	old := o.SignIn(sam)
	expired := shownLink(o.row("Sam").Submit("Password reset link"))
	o.Advance(account.ResetLifetime)
	o.Visitor().Get(expired).Expect(http.StatusNotFound)

	link := shownLink(o.row("Sam").Submit("Password reset link"))
	old.Get("/account").At("/account")
	o.Visitor().Get(link).Submit("Save password", "password", "a new password").Says("Sam Whitlock")
	old.Get("/account").At("/login?next=%2Faccount").Submit("Sign in", "email", sam.Email, "password", "a new password").At("/account")
}

func TestChangesToAPersonTakeEffectAtOnce(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	marta := o.User(o.company, permission.Manager)
	client, wharf := o.SignIn(marta), "/units?location="+o.wharf.ULID
	client.Get(wharf).Expect(http.StatusOK)

	stale := o.row("Marta").Follow("Edit")
	o.row("Marta").Follow("Edit").Submit("Save", "role", "staff", "limited", "true", "locations", o.hill.ULID).Says("Saved Marta")
	client.Get(wharf).Expect(http.StatusNotFound)
	stale = stale.Submit("Save", "limited", "true").Expect(http.StatusUnprocessableEntity) // which must not make it current
	stale = stale.Submit("Save", "limited", "", "user_name", "Marta L").Expect(http.StatusConflict).Says("role manager → staff")
	client.Get(wharf).Expect(http.StatusNotFound)
	stale.Submit("Save").Says("Saved Marta L")
	client.Get(wharf).Expect(http.StatusNotFound) // only the name was changed in that form
	o.row("Marta").Follow("Edit").Submit("Save", "role", "manager", "limited", "")
	client.Get(wharf).Expect(http.StatusOK)

	link := shownLink(o.row("Marta").Submit("Password reset link"))
	o.row("Marta").Follow("Deactivate").Submit("Deactivate").Says("is deactivated")
	client.Get("/account").Submit("Sign in", "email", marta.Email, "password", apptest.Password).Expect(http.StatusUnauthorized)
	o.row("Marta").Says("Deactivated").Submit("Reactivate")
	o.Visitor().Get(link).Expect(http.StatusNotFound)
	client.Get("/account").Submit("Sign in", "email", marta.Email, "password", apptest.Password).At("/account")

	o.admin.Get("/activity?topic=team").Says("role manager → staff; locations all locations → Hill Road", "Deactivated Marta L", "Reactivated Marta L")
}

func TestTheLastAdminStays(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	o.User(o.Company("Rival Storage"), permission.Admin)
	link := shownLink(o.admin.Get("/team/invite").Submit("Make the link", "email", "noor@example.test", "role", "admin"))
	o.row("Ada").Follow("Deactivate").Submit("Deactivate").Expect(http.StatusConflict).Says("only admin")
	o.row("Ada").Follow("Edit").Submit("Save", "role", "manager").Expect(http.StatusConflict).Says("only admin")

	o.Visitor().Get(link).Submit("Save password", "password", apptest.Password)
	o.row("Ada").Follow("Edit").Submit("Save", "role", "manager").At("/account")
	o.admin.Get("/team").Expect(http.StatusForbidden)
}

func TestWhoCanOpenAUnit(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	o.User(o.company, permission.Staff, o.wharf)
	o.User(o.company, permission.Manager, o.hill)
	u := o.addUnit(o.wharf, "A1")
	openers := func() *harness.Page { return o.admin.Get("/units/" + u).Within("#openers") }
	openers().Says("Nobody")

	add := o.admin.Get("/team").Follow("Add staff role")
	add.Submit("Add role", "name", "Cleaner", "allow_vacant", "true")
	add.Submit("Add role", "name", " cleaner").Rejects("name", "already")
	for _, name := range []string{"Sam", "Marta"} {
		form := o.row(name).Follow("Edit")
		form.Submit("Save", "staff_role", form.Within(`option:contains("Cleaner (opens vacant)")`).AttrOr("value", ""))
	}
	openers().Says("Cleaner Sam Whitlock").Lacks("Marta")

	o.act(u, unit.MoveIn("", fact.Details{FirstName: fact.Set("Ines"), LastName: fact.Set("Duarte")}, fact.Update{}))
	openers().Says("Tenant Ines Duarte").Lacks("Sam")
	o.act(u, unit.SetOverride(access.Override{Kind: access.LockoutOverride}, "Legal hold"))
	openers().Says("Nobody")
	o.row("Cleaner").Follow("Edit").Says("2 people").Submit("Save", "allow_tenant_denied", "true")
	openers().Says("Sam Whitlock").Lacks("Ines")
	o.row("Cleaner").Follow("Delete").Submit("Delete")
	openers().Says("Nobody")
}

func TestTeamPagesInABrowser(t *testing.T) {
	o := openHeadOffice(t)
	o.As(o.company, permission.Manager, o.wharf)
	b := o.admin.Browser().Visit("/team")
	b.Press("Add staff role").Type("name", "Site lead").Press("Vacant").Press("Auction").Press("Denied").Inspect("staff-role").Press("Add role").See("Added Site lead")

	b.Press("Invite someone").Type("email", "noor@example.test").Type("user_name", "Noor Haddad")
	b.Press("Limit them to some locations").Press("Hill Road").Inspect("invite").Press("Make the link").See("Send this link").Inspect("invite-link")
	b.Press("Close").See("Invited").Press("Actions for Noor Haddad").Press("New invitation link").See("Send this link").Press("Close").Visit("/team").Inspect("team")
}

func TestLinksWorkUntilTheyExpire(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	sam := o.User(o.company, permission.Staff)
	invitation := shownLink(o.admin.Get("/team").Follow("Invite someone").Submit("Make the link", "user_name", "Noor Haddad", "email", "noor@example.test", "role", "staff"))
	reset := shownLink(o.row("Sam").Submit("Password reset link"))

	waited := time.Duration(0)
	for _, link := range []struct {
		url      string
		lifetime time.Duration
	}{{reset, account.ResetLifetime}, {invitation, account.InvitationLifetime}} {
		o.Advance(link.lifetime - waited - time.Second)
		form := o.Visitor().Get(link.url).Expect(http.StatusOK)
		o.Advance(time.Second)
		form.Submit("Save password", "password", "typed too late").Expect(http.StatusNotFound).Says("has expired")
		waited = link.lifetime
	}
	for _, email := range []string{"noor@example.test", sam.Email} {
		o.Visitor().Post("/login", "email", email, "password", "typed too late").Expect(http.StatusUnauthorized)
	}
}
