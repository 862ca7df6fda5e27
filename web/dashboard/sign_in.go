package dashboard

import (
	"cmp"
	"errors"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/fault"
	"hasp/internal/identity/account"
	accountview "hasp/views/account"
	"hasp/views/ui"
)

func (d *Dashboard) signInRoutes(r chi.Router) {
	getAndPost(r, "/login", d.public(d.signIn))
	r.Post("/logout", d.enrolling(d.signOut))
	getAndPost(r, account.LinkPath, d.public(d.choosePassword))
}

func (d *Dashboard) signIn(v *visit) error {
	next := cmp.Or(localPath(v.query("next")), "/")
	if !v.posted() && v.identify() == nil {
		return v.redirect(next)
	}
	setupToken, err := d.Locations.SetupToken(v.ctx)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component {
		return accountview.SignIn(f, setupToken == "", d.Messages.HasEmail())
	}
	return v.serveForm(nil, view, func(f *form) error {
		token, err := d.Accounts.SignIn(v.ctx, account.Credentials{
			Email: f.text("email"), Password: f.Get("password"), Challenge: f.text("challenge"), Code: f.text("code"), From: v.client(),
		})
		f.Del("challenge")
		if needed, ok := errors.AsType[*account.CodeNeeded](err); ok {
			f.Set("challenge", needed.Challenge)
			if f.text("code") == "" {
				return v.render(view(&ui.Form{Values: f.Values}))
			}
			return fault.Field("code", "%s", needed)
		}
		if err != nil {
			return err
		}
		if err := v.beginSession(token); err != nil {
			return err
		}
		return v.redirect(next)
	})
}

func (d *Dashboard) signOut(v *visit) error {
	if err := d.Accounts.SignOut(v.ctx, d.cookies.session.take(v.w, v.r)); err != nil {
		return err
	}
	return v.redirect("/login")
}

func (d *Dashboard) choosePassword(v *visit) error {
	person, err := d.Accounts.LinkHolder(v.ctx, v.query("token"))
	if err != nil {
		return err
	}
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return accountview.ChoosePassword(f, person) }, func(f *form) error {
		token, err := d.Accounts.UseLink(v.ctx, v.query("token"), f.Get("password"), v.client())
		if err != nil {
			return err
		}
		// With no token this signs the browser out, and the overview then asks them to sign in with their code.
		if err := v.beginSession(token); err != nil {
			return err
		}
		return v.finishAt("/", "Your password is saved.")
	})
}

// beginSession gives the browser a new session's token, and ends the session that it had.
func (v *visit) beginSession(token string) error {
	if old := v.d.cookies.session.read(v.r); old != "" {
		if err := v.d.Accounts.SignOut(v.ctx, old); err != nil {
			return err
		}
	}
	return v.d.cookies.session.write(v.w, token)
}
