package dashboard

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/auth"
	"hasp/internal/store"
	"hasp/internal/token"
	"hasp/views/apitoken"
	"hasp/views/ui"
	"hasp/web/api"
)

func (d *Dashboard) tokenRoutes(r chi.Router) {
	r.Get(apitoken.Path, d.allow(auth.Administer, d.listTokens))
	d.allowForm(r, apitoken.Path+"/new", auth.Administer, d.addToken)
	d.allowForm(r, apitoken.Path+"/{api_token}/revoke", auth.Administer, d.revokeToken)
}

func (d *Dashboard) listTokens(v *visit) (err error) {
	list := apitoken.List{Page: v.page(), BaseURL: v.absolute(api.Prefix), Rate: d.Config.APIRate}
	if list.Tokens, list.Total, err = d.Tokens.List(v.ctx, v.actor, list.Page); err != nil {
		return err
	}
	if slices.ContainsFunc(list.Tokens, func(t store.APIToken) bool { return t.Limited }) {
		if list.Locations, err = d.Facilities.LocationNames(v.ctx, v.actor, ""); err != nil {
			return err
		}
	}
	return v.render(apitoken.Page(list))
}

func (d *Dashboard) addToken(v *visit) error {
	locations, err := d.Facilities.LocationNames(v.ctx, v.actor, "")
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return apitoken.New(f, locations) }
	return v.serveForm(url.Values{}, view, func(f *form) error {
		spec := token.Spec{Name: f.text("name"), Scopes: f.Values["scopes"], Limited: f.checked("limited"), Locations: f.Values["locations"]}
		made, secret, err := d.Tokens.Add(v.ctx, v.actor, spec)
		if err != nil {
			return err
		}
		return v.renderChanged(apitoken.Made(made, secret))
	})
}

func (d *Dashboard) revokeToken(v *visit) error {
	t, err := d.Tokens.Find(v.ctx, v.actor, v.param("api_token"))
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return apitoken.Revoke(f, t) }
	return v.serveForm(url.Values{}, view, func(*form) error {
		if _, err := d.Tokens.Revoke(v.ctx, v.actor, t.ULID); err != nil {
			return err
		}
		return v.finish(apitoken.Path, "Revoked %s.", t.Name)
	})
}
