package dashboard

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/twilio"
	"hasp/internal/identity/permission"
	messageview "hasp/views/message"
	"hasp/views/ui"
)

func (d *Dashboard) messagingRoutes(r chi.Router) {
	const path = messageview.ProvidersPath
	r.Get(path, d.allow(permission.Administer, d.showProviders))
	r.Post(path+"/email/test", d.allow(permission.Administer, d.testEmail))
	d.allowForm(r, path+"/twilio", permission.Administer, d.editTwilio)
	r.Get(path+"/twilio/calls", d.allow(permission.Administer, d.showTextCalls))
	d.allowForm(r, path+"/twilio/test", permission.Administer, d.testText)
	d.allowForm(r, path+"/twilio/remove", permission.Administer, d.removeTwilio)
}

func (d *Dashboard) showProviders(v *visit) error {
	providers, err := d.Messages.Providers(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render(messageview.Providers(providers, d.Config.PublicURL != ""))
}

func (d *Dashboard) showTextCalls(v *visit) error {
	calls, total, err := d.Messages.TextCalls(v.ctx, v.actor, v.page())
	if err != nil {
		return err
	}
	return v.render(messageview.TextCalls(calls, v.page(), total))
}

func (d *Dashboard) testEmail(v *visit) error {
	to, err := d.Messages.TestEmail(v.ctx, v.actor)
	if err != nil {
		return v.failedTest(err)
	}
	return v.finish(messageview.ProvidersPath, "The mail server accepted a test for %s.", to)
}

// failedTest refreshes the page behind the error, since that page now shows the failure too.
func (v *visit) failedTest(err error) error {
	v.w.Header().Set("HX-Trigger", "hasp:refresh")
	return err
}

func (d *Dashboard) editTwilio(v *visit) error {
	providers, err := d.Messages.Providers(v.ctx, v.actor)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return messageview.Twilio(f, providers.Text.SetUp) }
	return v.serveSettings(twilio.Fields, providers.Twilio, view, func(_ *form, typed outbound.Settings) error {
		if err := d.Messages.SaveTwilio(v.ctx, v.actor, typed); err != nil {
			return err
		}
		return v.finish(messageview.ProvidersPath, "Saved. Send a test text to be sure.")
	})
}

func (d *Dashboard) testText(v *visit) error {
	return v.serveForm(nil, messageview.TestText, func(f *form) error {
		if err := d.Messages.TestText(v.ctx, v.actor, f.text("phone")); err != nil {
			return err
		}
		return v.finish(messageview.ProvidersPath, "Twilio accepted the test. Check that it arrives.")
	})
}

func (d *Dashboard) removeTwilio(v *visit) error {
	return v.serveForm(nil, messageview.RemoveTwilio, func(*form) error {
		if err := d.Messages.RemoveTwilio(v.ctx, v.actor); err != nil {
			return err
		}
		return v.finish(messageview.ProvidersPath, "Twilio is disconnected.")
	})
}
