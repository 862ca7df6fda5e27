package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/auth"
	accountview "hasp/views/account"
)

const twoStepPath = "/account/two-step"

func (d *Dashboard) accountRoutes(r chi.Router) {
	d.allowForm(r, "/account/password", auth.Read, d.changePassword)
}

func (d *Dashboard) changePassword(v *visit) error {
	return v.serveForm(nil, accountview.ChangePassword, func(f *form) error {
		token, err := d.Accounts.ChangePassword(v.ctx, v.session, f.Get("current_password"), f.Get("password"), v.client())
		if err != nil {
			return err
		}
		if err := v.beginSession(token); err != nil {
			return err
		}
		return v.finish("/", "Your password is changed, and you are signed out everywhere else.")
	})
}
