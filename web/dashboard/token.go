package dashboard

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	tokenview "hasp/views/apitoken"
	"hasp/views/ui"
	"hasp/web/api"
)

func (d *Dashboard) tokenRoutes(r chi.Router) {
	r.Get(tokenview.Path, d.allow(permission.Administer, d.listTokens))
	d.allowForm(r, tokenview.Path+"/new", permission.Administer, d.addToken)
	d.allowForm(r, tokenview.Path+"/{api_token}/revoke", permission.Administer, d.revokeToken)
}

func (d *Dashboard) listTokens(v *visit) (err error) {
	list := tokenview.List{Page: v.page(), BaseURL: v.absolute(api.Prefix), Rate: d.Config.APIRate}
	if list.Tokens, list.Total, err = d.Tokens.List(v.ctx, v.actor, list.Page); err != nil {
		return err
	}
	if slices.ContainsFunc(list.Tokens, func(t domain.APIToken) bool { return t.Limited }) {
		if list.Locations, err = d.Locations.LocationNames(v.ctx, v.actor, ""); err != nil {
			return err
		}
	}
	return v.render(tokenview.Page(list))
}

func (d *Dashboard) addToken(v *visit) error {
	locations, err := d.Locations.LocationNames(v.ctx, v.actor, "")
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return tokenview.New(f, locations) }
	return v.serveForm(url.Values{}, view, func(f *form) error {
		spec := apitoken.Spec{Name: f.text("name"), Scopes: f.Values["scopes"], Limited: f.checked("limited"), Locations: f.Values["locations"]}
		made, secret, err := d.Tokens.Add(v.ctx, v.actor, spec)
		if err != nil {
			return err
		}
		return v.renderChanged(tokenview.Made(made, secret))
	})
}

func (d *Dashboard) revokeToken(v *visit) error {
	t, err := d.Tokens.Find(v.ctx, v.actor, v.param("api_token"))
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return tokenview.Revoke(f, t) }
	return v.serveForm(url.Values{}, view, func(*form) error {
		if _, err := d.Tokens.Revoke(v.ctx, v.actor, t.ULID); err != nil {
			return err
		}
		return v.finish(tokenview.Path, "Revoked %s.", t.Name)
	})
}
