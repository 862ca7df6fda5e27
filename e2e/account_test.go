package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pquerna/otp/totp"

	"hasp/e2e/harness"
	"hasp/internal/app/apptest"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

func init() {
	guard(routes{"/account": everyRole, "/account/...": everyRole}, fixtures{
		"session": func(w *world) string {
			token, err := w.Accounts.SignIn(w.T.Context(), account.Credentials{Email: w.User(w.company, permission.Staff).Email, Password: apptest.Password})
			w.Must(err)
			session, err := w.Accounts.Session(w.T.Context(), token)
			w.Must(err)
			return session.Session.ULID
		},
	})
}

func appCode(site *harness.Site, key string) string {
	code, err := totp.GenerateCode(key, site.Clock.Now())
	site.Must(err)
	return code
}

func TestChangingAPasswordEndsEveryOtherSession(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	user := site.User(site.Company("Harbor Storage"), permission.Staff)
	here, elsewhere := site.SignIn(user), site.SignIn(user)
	copied := site.Visitor().With("Cookie", here.Cookies()[0].String())

	form := here.Get("/account/password")
	form.Submit("Change password", "current_password", "a guess", "password", "a new password").Rejects("current_password", "not your current")
	form.Submit("Change password", "current_password", apptest.Password, "password", "short").Rejects("password", "8 to 256")
	elsewhere.Get("/account").At("/account")

	form.Submit("Change password", "current_password", apptest.Password, "password", "a new password").At("/account").Says("Your password is changed")
	elsewhere.Get("/account").At("/login?next=%2Faccount")
	copied.Get("/account").At("/login?next=%2Faccount").Submit("Sign in", "email", user.Email, "password", "a new password")
	elsewhere.Get("/login").Submit("Sign in", "email", user.Email, "password", apptest.Password).Expect(http.StatusUnauthorized)
}

func TestEndingOnesOwnSessions(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	user := site.User(site.Company("Harbor Storage"), permission.Staff)
	here, laptop := site.SignIn(user), site.SignIn(user)
	phone := site.Visitor().With("User-Agent", "Mozilla/5.0 (iPhone; CPU iPhone OS 19_0 like Mac OS X) Safari/604.1")
	phone.Post("/login", "email", user.Email, "password", apptest.Password)

	here.Get("/account").Within(`li:contains("Safari on iPhone")`).Says("From 127.0.0.1").Submit("End session").Lacks("iPhone")
	phone.Get("/account").Says("Sign in")
	laptop.Get("/account").At("/account")
	here.Get("/account").Submit("Sign out everywhere else").At("/account").Says("This browser").Lacks("End session")
	laptop.Get("/account").At("/login?next=%2Faccount")
}

func TestTwoStepSignIn(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	user := site.User(site.Company("Harbor Storage"), permission.Manager)
	form := site.SignIn(user).Get("/account").Follow("Set up")
	key := form.Texts(".secret code")[0]
	form = form.Submit("Turn on", "code", "12345", "current_password", apptest.Password).Rejects("code", "not right").Says(key)
	recovery := strings.Fields(form.Submit("Turn on", "code", appCode(site, key), "current_password", apptest.Password).Texts(".secret code")[0])

	begin := func() *harness.Page {
		return site.Visitor().Get("/account").Submit("Sign in", "email", user.Email, "password", apptest.Password).Expect(http.StatusOK)
	}
	asked := begin().Says("Enter your code")
	if strings.Contains(asked.Body, apptest.Password) {
		t.Error("the page that asks for a code holds the password")
	}
	asked = asked.Submit("Sign in", "code", appCode(site, key)).Rejects("code", "already been used")
	site.Advance(account.AttemptWindow)
	asked.Submit("Sign in", "code", appCode(site, key)).Says("took too long", "Password")
	begin().Submit("Sign in", "code", appCode(site, key)).At("/account").Says("10 codes left")

	page := begin().Submit("Sign in", "code", strings.ToUpper(recovery[0])).At("/account").Says("9 codes left")
	begin().Submit("Sign in", "code", recovery[0]).Rejects("code", "already been used")
	page.Follow("Replace").Submit("Replace codes", "current_password", apptest.Password).Says("Save your recovery codes")
	entries, err := store.Reading(t.Context(), site.DB, func(tx *store.Tx) ([]domain.ListedActivity, error) {
		return tx.Activities(domain.Everything, store.ActivityFilter{}, 1)
	})
	if err != nil || entries[0].Summary != "Made new recovery codes" {
		t.Errorf("the last activity is %+v, %v", entries, err)
	}
	begin().Submit("Sign in", "code", recovery[1]).Rejects("code", "not right")

	page.Follow("Turn off").Submit("Turn off", "current_password", apptest.Password).Says("Two-step sign-in is off")
	begin().At("/account")
}

func TestAnAdminRequiresTwoStepSignIn(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	staff, admin := site.As(company, permission.Staff), site.As(company, permission.Admin)
	enrol := func(form *harness.Page) {
		form.At("/account/two-step").Says("Your company requires it").Lacks("Units")
		form.Submit("Turn on", "code", appCode(site, form.Texts(".secret code")[0]), "current_password", apptest.Password).Says("Save your recovery codes")
	}

	enrol(admin.Get("/team").Follow("Require of everyone").Submit("Require it"))
	enrol(staff.Get("/units"))
	staff.Get("/units").At("/units")

	admin.Get("/team").Within(`tr:contains("Sam")`).Follow("Reset two-step sign-in").Submit("Reset").Says("their password alone")
	staff.Get("/units").At("/login?next=%2Funits")
	admin.Get("/team").Submit("Make optional").Says("Optional.")
	site.As(company, permission.Staff).Get("/units").At("/units")
}

func TestAccountPagesInABrowser(t *testing.T) {
	site := harness.Start(t)
	user := site.User(site.Company("Harbor Storage"), permission.Manager)
	b := site.Visitor().Browser().Visit("/account").Inspect("sign-in")
	b.Type("email", user.Email).Type("password", apptest.Password+"\r").See("Chrome on ")

	b.Press("Set up").See("Scan this").Inspect("two-step")
	key := harness.Eval[string](b, `document.querySelector(".secret code").textContent`)
	b.Type("code", appCode(site, key)).Type("current_password", apptest.Password).Press("Turn on")
	b.See("Save your recovery codes").Press("Copy").See("Copied").Press("Close").See("10 codes left").Inspect("account")
}
