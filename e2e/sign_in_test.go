package e2e

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/web/dashboard"
)

func setupLink(site *harness.Site) string {
	token, err := site.Locations.SetupToken(site.T.Context())
	site.Must(err)
	return dashboard.SetupPath(token)
}

func TestSetupWorksOnce(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	link, visitor := setupLink(site), site.Visitor()
	visitor.Get("/").At("/login").Says("Open the setup link")
	visitor.Get("/setup").Expect(http.StatusNotFound)
	visitor.Get("/setup?token=guess").Expect(http.StatusNotFound)
	late := site.Visitor().Get(link)

	form := visitor.Get(link).Submit("Set up Hasp", "company", "Harbor Storage", "name", "Wharf Street", "timezone", "Mars/Olympus",
		"grace_period_days", "5", "email", " Ada@Example.test", "password", apptest.Password).Rejects("timezone", "not a timezone")
	if form.Value("company") != "Harbor Storage" || form.Value("password") != "" {
		t.Errorf("the form came back with company %q and password %q", form.Value("company"), form.Value("password"))
	}
	form.Submit("Set up Hasp", "timezone", "America/Denver", "password", apptest.Password).At("/").Says("Hasp is set up", "Wharf Street")
	visitor.Get("/team").Says("ada@example.test").Lacks("Hasp is set up")

	late.Submit("Set up Hasp", "company", "Late", "name", "Late", "timezone", "UTC", "email", "late@example.test", "password", apptest.Password).Expect(http.StatusNotFound)
}

func TestSetupJoinsACompanyThatACommandAdded(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	site.Location(site.Company("Harbor Storage"), "Wharf Street")
	site.Visitor().Get(setupLink(site)).Lacks("Company name", "Timezone").
		Submit("Set up Hasp", "email", "ada@example.test", "password", apptest.Password).Says("Harbor Storage", "Wharf Street")
}

func TestSessionCookie(t *testing.T) {
	t.Parallel()
	for public, secure := range map[string]bool{"": false, "http://hasp.example.test": false, "https://hasp.example.test/": true} {
		site := harness.Start(t, func(c *app.Config) { c.PublicURL = public })
		user := site.User(site.Company("Harbor Storage"), permission.Staff)
		answer := site.Visitor().NoRedirects().Post("/login", "email", user.Email, "password", apptest.Password)
		c, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
		site.Must(err)
		if !c.HttpOnly || c.SameSite != http.SameSiteLaxMode || c.Secure != secure || c.Path != "/" || c.MaxAge != 14*24*60*60 {
			t.Errorf("with the public URL %q the cookie is %s", public, c)
		}
	}
}

func TestACopiedCookieEndsWithItsSession(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	user := site.User(site.Company("Harbor Storage"), permission.Staff)
	for name, end := range map[string]func(*harness.Client){
		"signing out":      func(c *harness.Client) { c.Get("/account").Within("aside").Submit("Sign out").At("/login") },
		"signing in again": func(c *harness.Client) { c.Post("/login", "email", user.Email, "password", apptest.Password) },
		"time passing":     func(*harness.Client) { site.Advance(account.SessionLifetime) },
	} {
		client := site.SignIn(user)
		copied := site.Visitor().NoRedirects().With("Cookie", client.Cookies()[0].String())
		site.Restart()
		copied.Get("/account").Expect(http.StatusOK)
		end(client)
		if copied.Get("/account").Status != http.StatusSeeOther {
			t.Errorf("a copied cookie still works after %s", name)
		}
	}
}

func TestSignInLeadsOnlyToThisSite(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	user := site.User(site.Company("Harbor Storage"), permission.Staff)
	for next, want := range map[string]string{
		"/units?state=auction": "/units?state=auction",
		"https://example.test": "/", "//example.test": "/", `/\example.test`: "/", "/\t/example.test": "/", `/x/../\example.test`: "/",
	} {
		answer := site.Visitor().NoRedirects().Post("/login?next="+url.QueryEscape(next), "email", user.Email, "password", apptest.Password)
		if got := answer.Header.Get("Location"); got != want {
			t.Errorf("next=%q led to %q, want %q", next, got, want)
		}
	}
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	t.Parallel()
	for proxies, want := range map[string]string{"10.0.0.0/8": "127.0.0.1", "127.0.0.0/8": "10.1.1.1", "127.0.0.0/8 10.0.0.0/8": "203.0.113.9"} {
		site := harness.Start(t, func(c *app.Config) {
			for network := range strings.FieldsSeq(proxies) {
				c.TrustedProxies = append(c.TrustedProxies, netip.MustParsePrefix(network))
			}
		})
		user := site.User(site.Company("Harbor Storage"), permission.Staff)
		site.Visitor().With("X-Forwarded-For", "198.51.100.1, 203.0.113.9, 10.1.1.1").
			Post("/login?next=/account", "email", user.Email, "password", apptest.Password).Says("From " + want + " ")
	}
}

func TestTheLogHoldsNoSecrets(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	var link, id string
	t.Run("requests", func(t *testing.T) { // the server has finished logging once this ends
		site := harness.Start(t, func(c *app.Config) { c.Logger = slog.New(slog.NewTextHandler(&log, nil)) })
		link = setupLink(site)
		id = site.Visitor().Get(link).Submit("Set up Hasp", "password", apptest.Password).Header.Get("X-Request-Id")
	})
	_, token, _ := strings.Cut(link, "=")
	if got := log.String(); !strings.Contains(got, "id="+id+" method=POST route=/setup status=422") || strings.Contains(got, token) || strings.Contains(got, "horse") {
		t.Errorf("the log is:\n%s", got)
	}
}

func TestSetupAndSignOutInABrowser(t *testing.T) {
	site := harness.Start(t)
	b := site.Visitor().Browser().InTimezone("Pacific/Auckland").Visit(setupLink(site)).Inspect("setup")
	b.Type("company", "Harbor Storage").Type("name", "Wharf Street").Type("email", "ada@example.test").Type("password", apptest.Password)
	b.Press("Set up Hasp").See("Hasp is set up").Press("Settings").Press("Locations").See("Pacific/Auckland")

	b.Click(".account summary").Press("Sign out").See("Forgotten your password?")
	b.Do(chromedp.Evaluate[chromedp.Void]("history.back()")).Wait(`location.search === "?next=%2Flocations"`)
}
