package e2e

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"hasp/e2e/harness"
	"hasp/internal/app/apptest"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
)

func init() {
	guard(routes{
		"/healthz":          anyone,
		"/static/*":         anyone,
		"/login":            anyone,
		"/setup":            anyone,
		"/choose-password":  anyone,
		"/logout":           everyRole,
		"/locations/choose": everyRole,
	}, fixtures{
		"location": func(w *world) string { return w.location.ULID },
	})
}

func TestPagesAreLockedDownAndFilesAreCached(t *testing.T) {
	t.Parallel()
	visitor := harness.Start(t).Visitor()
	page := visitor.Get("/login")
	for header, want := range map[string]string{
		"Cache-Control": "no-store", "Content-Security-Policy": "script-src 'self';", "Vary": "HX-Request", "X-Content-Type-Options": "nosniff",
	} {
		if got := page.Header.Get(header); !strings.Contains(got, want) {
			t.Errorf("%s is %q, want it to hold %q", header, got, want)
		}
	}
	stylesheet := page.Find(`link[rel="stylesheet"]`).AttrOr("href", "")
	for path, want := range map[string]bool{stylesheet: true, "/static/hasp.css?v=old": false} {
		if got := visitor.Get(path).Expect(http.StatusOK).Header.Get("Cache-Control"); strings.Contains(got, "immutable") != want {
			t.Errorf("%s has Cache-Control %q", path, got)
		}
	}
}

func TestFailuresHaveOurOwnPages(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	o.admin.Get("/nowhere").Expect(http.StatusNotFound).Says("No such page", "Ada Okafor")
	o.Visitor().Get("/nowhere").Expect(http.StatusNotFound).Says("No such page").Lacks("Units")
	o.admin.Post("/company/rename", "company", strings.Repeat("x", 1<<20)).Expect(http.StatusRequestEntityTooLarge).Says("limit of 1 MB")
	o.admin.Post("/company/rename", "company", "\xff").Expect(http.StatusUnprocessableEntity).Says("not text")
	o.admin.Get("/locations/choose?q=%00").Expect(http.StatusUnprocessableEntity)

	o.Must(o.DB.Close())
	failed := o.admin.Get("/team").Expect(http.StatusInternalServerError).Says("Something went wrong").Lacks("sql")
	failed.Says(failed.Header.Get("X-Request-Id"))
	o.admin.Get("/healthz").Expect(http.StatusServiceUnavailable)
}

func TestReadingAPageWritesNothing(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	before := contentsOf(o.Site)
	o.Clock.Advance(account.SessionLifetime / 2)
	o.admin.Get("/account").At("/account")
	if !maps.Equal(before, contentsOf(o.Site)) {
		t.Error("the database changed")
	}
}

func TestADoubleClickActsOnce(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	fields := []string{"once", o.admin.Get("/team/invite").Value("once"), "email", "noor@example.test", "role", "staff"}
	var answers [4]*harness.Page
	var clicks sync.WaitGroup
	for i := range answers {
		clicks.Go(func() { answers[i] = o.admin.Post("/team/invite", fields...) })
	}
	clicks.Wait()
	for _, answer := range answers {
		answer.Expect(http.StatusOK).Says(shownLink(answers[0]))
	}
}

func TestFormsWorkAsDialogs(t *testing.T) {
	o := openHeadOffice(t)
	b := o.admin.Browser().Visit("/locations").Inspect("locations")
	harness.Eval[bool](b, "window.notReloaded = true")

	b.Click(".account summary").Press("Change password")
	b.Type("current_password", "not the password").Type("password", "a new password").Press("Change password")
	b.See("This is not your current password.").Wait(`document.activeElement.name === "current_password"`).Inspect("dialog")
	b.Type("current_password", apptest.Password).Type("password", "a new password").Press("Change password")
	b.See("Your password is changed").Wait(`!document.querySelector("dialog[open]") && notReloaded`)

	b.Click("a.switcher").See("All locations").Inspect("switcher").Do(chromedp.KeyEvent("hil"))
	b.Wait(`document.querySelectorAll(".location-choices a").length === 1`).Press("Hill Road").Wait(`location.search.includes("` + o.hill.ULID + `")`)

	// KeyEvent sends the character apart from the key, where a page cannot stop it.
	b.Do(chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := cdp.Call(ctx, tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"})
		return err
	})).Wait(`document.activeElement.id === "search" && !document.activeElement.value`)
	b.Phone().Press("Menu").Press("Settings").Press("Team").See("Invite someone")
}

func TestFailuresUnderHTMX(t *testing.T) {
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	ada, other := site.User(company, permission.Admin), site.Actor(company, permission.Admin)
	b := site.SignIn(ada).Browser().Visit("/team?page=1")

	site.Advance(account.SessionLifetime)
	b.Press("Invite someone")
	b.Wait(`location.pathname === "/login"`).Type("email", ada.Email).Type("password", apptest.Password+"\r").Wait(`location.search === "?page=1"`)

	site.Must(site.Accounts.EditPerson(t.Context(), other, ada.ULID, account.Profile{Role: permission.Staff}, ""))
	b.Press("Invite someone").See("Your role does not allow this").Wait(`!document.querySelector("dialog[open]")`).Inspect("toast")
}
