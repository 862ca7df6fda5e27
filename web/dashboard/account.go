package dashboard

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
	accountview "hasp/views/account"
	"hasp/views/ui"
)

const twoStepPath = "/account/two-step"

func (d *Dashboard) accountRoutes(r chi.Router) {
	r.Get("/account", d.allow(permission.Read, d.showAccount))
	d.allowForm(r, "/account/password", permission.Read, d.changePassword)
	getAndPost(r, twoStepPath, d.enrolling(d.enableTwoStep))
	d.allowForm(r, twoStepPath+"/off", permission.Read, d.disableTwoStep)
	d.allowForm(r, "/account/recovery-codes", permission.Read, d.replaceRecoveryCodes)
	r.Post("/account/sessions/{session}/end", d.allow(permission.Read, d.endSession))
	r.Post("/account/sessions/end-others", d.allow(permission.Read, d.endOtherSessions))
}

func (d *Dashboard) showAccount(v *visit) error {
	security, err := d.Accounts.Security(v.ctx, v.session)
	if err != nil {
		return err
	}
	return v.render(accountview.Page(v.session, security, d.Messages.HasEmail()))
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
		return v.finish("/account", "Your password is changed, and you are signed out everywhere else.")
	})
}

func (d *Dashboard) enableTwoStep(v *visit) error {
	if v.session.User.HasSecondFactor() {
		return v.redirect("/account")
	}
	enrolment, err := d.Accounts.Enrolment(v.session, v.form().text("enrolment"))
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return accountview.Enrol(f, enrolment, v.session.MustEnrol()) }
	return v.serveForm(nil, view, func(f *form) error {
		codes, err := d.Accounts.EnableSecondFactor(v.ctx, v.session, enrolment, f.text("code"), f.Get("current_password"))
		if err != nil {
			return err
		}
		if err := v.identify(); err != nil { // someone who had to enrol now has their role
			return err
		}
		return v.renderChanged(accountview.RecoveryCodes(codes))
	})
}

func (d *Dashboard) disableTwoStep(v *visit) error {
	view := func(f *ui.Form) templ.Component { return accountview.TurnOff(f, v.session.RequireSecondFactor) }
	return v.serveForm(nil, view, func(f *form) error {
		if err := d.Accounts.DisableSecondFactor(v.ctx, v.session, f.Get("current_password")); err != nil {
			return err
		}
		return v.finish("/account", "Two-step sign-in is off.")
	})
}

func (d *Dashboard) replaceRecoveryCodes(v *visit) error {
	return v.serveForm(nil, accountview.ReplaceRecoveryCodes, func(f *form) error {
		codes, err := d.Accounts.ReplaceRecoveryCodes(v.ctx, v.session, f.Get("current_password"))
		if err != nil {
			return err
		}
		return v.renderChanged(accountview.RecoveryCodes(codes))
	})
}

func (d *Dashboard) endSession(v *visit) error {
	if err := d.Accounts.EndSession(v.ctx, v.session, v.param("session")); err != nil {
		return err
	}
	return v.finish("/account", "That browser is signed out.")
}

func (d *Dashboard) endOtherSessions(v *visit) error {
	if err := d.Accounts.EndOtherSessions(v.ctx, v.session); err != nil {
		return err
	}
	return v.finish("/account", "You are signed out everywhere else.")
}
