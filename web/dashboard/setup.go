package dashboard

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/manage/location"
	accountview "hasp/views/account"
	"hasp/views/ui"
)

// SetupPath returns the path of the setup link with that token.
func SetupPath(token string) string { return "/setup?token=" + token }

func (d *Dashboard) setupRoutes(r chi.Router) { getAndPost(r, "/setup", d.public(d.setup)) }

func (d *Dashboard) setup(v *visit) error {
	existing, err := d.Locations.BeginSetup(v.ctx, v.query("token"))
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return accountview.Setup(f, existing) }
	return v.serveForm(v.newLocationDefaults(), view, func(f *form) error {
		token, err := d.Locations.FinishSetup(v.ctx, v.query("token"), location.Setup{
			Name: f.text("user_name"), Email: f.text("email"), Password: f.Get("password"),
			Company: f.text("company"), Location: readNewLocation(f), From: v.client(),
		})
		if err != nil {
			return err
		}
		if err := v.beginSession(token); err != nil {
			return err
		}
		return v.finishAt("/", "Hasp is set up. Next, add your units or import a rent roll.%s", graceCaution(f))
	})
}
