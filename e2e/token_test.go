package e2e

import (
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/web/api/apitest"
)

func init() {
	guard(routes{
		"/tokens": admins, "/tokens/...": admins,
		"/api/v2/...": tokenHolders, "/api/v2/health": anyone, "/api/v2/openapi.json": anyone,
	}, fixtures{
		"api_token": func(w *world) string {
			made, _, err := w.Tokens.Add(w.T.Context(), w.admin, apitoken.Spec{Name: "Keystone", Scopes: []string{"units:read"}})
			w.Must(err)
			return made.ULID
		},
	})
}

func TestMakeUseAndRevokeAToken(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	wharf, hill := site.Location(company, "Wharf Street"), site.Location(company, "Hill Road")
	admin := site.As(company, permission.Admin)

	form := admin.Get("/").Follow("API tokens").Says("No tokens yet").Follow("New token")
	form.Submit("Make token", "limited", "true").Rejects("name", "Name the token").Says("Choose at least one scope", "Choose at least one location")
	secret := form.Submit("Make token", "name", "Keystone", "scopes", "units:read", "limited", "true", "locations", wharf.ULID).
		Says("You will not see it again").Within(".secret code").Words()
	list := admin.Get("/tokens").Lacks(secret)
	list.Within("tbody").Says("Keystone", "units:read", "Wharf Street", "never", "Ends in "+secret[len(secret)-4:]).Lacks("Hill Road")

	partner := apitest.Client{T: t, URL: site.URL, Token: secret}
	partner.Get("/units?filter[location]=" + wharf.ULID).Is(200)
	partner.Get("/units?filter[location]=" + hill.ULID).Is(404)
	partner.Get("/tenants").Is(403)

	site.Advance(3 * time.Hour)
	list = admin.Get("/tokens")
	list.Within(`[data-label="Last used"]`).Says("3 hours ago")
	list.Within("tbody").Follow("Revoke").Says("last used 3 hours ago").Submit("Revoke token").At("/tokens").Within("tbody").Says("Revoked")
	partner.Get("/units").Is(401)
}

func TestTokenPagesInABrowser(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	site.Location(company, "Wharf Street")
	site.Location(company, "Hill Road")
	partnerOf(site, company).Get("/units").Is(200)

	site.As(company, permission.Admin).Browser().Visit("/tokens").Press("New token").See("What it may do").
		Type("name", "Gate kiosk").Click("[name=scopes][value='read:events']").Click("[name=limited]").Press("Hill Road").Inspect("token-new").
		Press("Make token").See("You will not see it again").Inspect("token-made").
		Press("Close").See("Gate kiosk").Inspect("tokens").
		Click("[aria-label='Revoke Keystone']").See("It stops working at once").Inspect("token-revoke").
		Press("Revoke token").See("Revoked Keystone.")
}
