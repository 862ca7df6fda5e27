package e2e

import (
	"testing"

	"hasp/e2e/harness"
	"hasp/internal/app/apptest"
	"hasp/internal/auth"
)

var _ = guard(routes{
	"/healthz":          anyone,
	"/static/*":         anyone,
	"/login":            anyone,
	"/setup":            anyone,
	"/logout":           everyRole,
	"/account/...":      everyRole,
	"/locations/choose": everyRole,
}, fixtures{
	"location": func(w *world) string { return w.location.ULID },
})

func TestFormsWorkAsDialogs(t *testing.T) {
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	site.Location(company, "Wharf Street")
	site.Location(company, "Hill Road")
	b := site.As(company, auth.Admin).Browser().Visit("/locations/choose").Inspect("choose")

	b.Click(".account summary").Press("Change password")
	b.Type("current_password", "not the password").Type("password", "a new password").Press("Change password")
	b.See("This is not your current password.").Wait(`document.activeElement.name === "current_password"`).Inspect("dialog")
	b.Type("current_password", apptest.Password).Type("password", "a new password").Press("Change password")
	b.See("Your password is changed").Wait(`!document.querySelector("dialog[open]")`).Inspect("toast")
}
