package api

import (
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/identity/account"
	"hasp/internal/identity/apitoken"
	"hasp/internal/source/partner"
	"hasp/web/request"
)

// The two kinds of person.
const (
	tenantType = "tenant"
	staffType  = "staff"
)

type tokenData struct {
	Token     string   `json:"token"`
	ExpiresAt *string  `json:"expires_at"`
	User      userData `json:"user"`
}

type userData struct {
	ID        string  `json:"id"`
	Type      string  `json:"type"`
	FirstName *string `json:"first_name"`
	LastName  *string `json:"last_name"`
}

func (a *api) signInTenant(c *call) (reply, error) {
	body, err := c.body()
	if err != nil {
		return reply{}, err
	}
	ref, place := apitoken.TenantRef{ULID: body.ulid("tenant_id"), ExternalID: body.text(tenantIDField...).Or("")}, body.place()
	if pass := body.ulid("pass_id"); pass != "" {
		body.need(ref == apitoken.TenantRef{}, "pass_id", "Name a pass or a tenant, not both.")
		return a.signInPass(c, body, pass)
	}
	body.need(ref != apitoken.TenantRef{}, "external_tenant_id", "Name the tenant with external_tenant_id or tenant_id.")
	if err := body.finish(); err != nil {
		return reply{}, err
	}
	if place.Named() {
		at, err := partner.Locate(c.Context(), a.DB, c.bearer, place)
		if err != nil {
			return reply{}, err
		}
		ref.Location = at.ID
	}
	issued, err := a.Tokens.ForTenant(c.Context(), c.bearer, ref)
	t := issued.Tenant
	return tokenReply(body, issued, userData{t.ULID, tenantType, text.OrNil(t.FirstName), text.OrNil(t.LastName)}), err
}

func (a *api) signInStaff(c *call) (reply, error) {
	body, err := c.body()
	if err != nil {
		return reply{}, err
	}
	body.need(body.text("grant").Or("") == "password", "grant", `The only grant is "password".`)
	credentials := account.Credentials{
		Email: body.required("Send the email that you sign in with.", "email"), Password: take(body, asString, "password").Or(""),
		Code: body.text("code").Or(""), From: account.Client{Address: request.Address(c.Request), UserAgent: c.UserAgent()},
	}
	body.need(credentials.Password != "", "password", "Send your password.")
	if err := body.finish(); err != nil {
		return reply{}, err
	}
	issued, err := a.Tokens.ForStaff(c.Context(), credentials)
	first, last, _ := strings.Cut(issued.User.Name, " ")
	return tokenReply(body, issued, userData{issued.User.ULID, staffType, text.OrNil(first), text.OrNil(last)}), err
}

func tokenReply(body *object, issued apitoken.Issued, user userData) reply {
	r := ok("Token issued.", tokenData{issued.Token, instant(issued.ExpiresAt), user})
	r.Meta.Warnings = body.warnings
	return r
}
