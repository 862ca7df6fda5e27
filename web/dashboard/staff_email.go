package dashboard

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/deliver/alert"
	"hasp/internal/identity/permission"
	accountview "hasp/views/account"
	"hasp/views/ui"
)

func (d *Dashboard) staffEmailRoutes(r chi.Router) {
	getAndPost(r, accountview.ForgotPath, d.public(d.forgotPassword))
	d.allowForm(r, alert.ChoicesPath, permission.Read, d.chooseAlerts)
}

// forgotPassword builds its link from the server's own address, and never from the request's.
func (d *Dashboard) forgotPassword(v *visit) error {
	view := func(f *ui.Form) templ.Component { return accountview.Forgot(f, d.Messages.HasEmail()) }
	if !d.Messages.HasEmail() {
		return v.render(view(&ui.Form{}))
	}
	return v.serveForm(nil, view, func(f *form) error {
		if err := d.Accounts.RequestReset(v.ctx, f.text("email"), v.client(), d.Messages.EmailResetLink); err != nil {
			return err
		}
		return v.render(accountview.ResetRequested())
	})
}

func (d *Dashboard) chooseAlerts(v *visit) error {
	choices, err := d.Alerts.Choices(v.ctx, v.session.User)
	if err != nil {
		return err
	}
	locations, err := d.Locations.LocationNames(v.ctx, v.actor, "")
	if err != nil {
		return err
	}
	initial := url.Values{
		"trouble": {strconv.FormatBool(choices.Trouble)}, "requests": {strconv.FormatBool(choices.Requests)},
		"digest": {strconv.FormatBool(!choices.DigestDueAt.IsZero())}, "limited": {strconv.FormatBool(choices.Limited)},
	}
	for _, location := range locations {
		if slices.Contains(choices.Locations, location.ID) {
			initial.Add("locations", location.ULID)
		}
	}
	view := func(f *ui.Form) templ.Component { return accountview.Alerts(f, locations, d.Messages.HasEmail()) }
	return v.serveForm(initial, view, func(f *form) error {
		wishes := alert.Wishes{
			Trouble: f.checked("trouble"), Requests: f.checked("requests"), Digest: f.checked("digest"), Limited: f.checked("limited"), Locations: f.Values["locations"],
		}
		if err := d.Alerts.Choose(v.ctx, v.session.User, wishes); err != nil {
			return err
		}
		return v.finish("/account", "Saved.")
	})
}
