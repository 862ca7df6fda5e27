package dashboard

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/contact"
	"hasp/internal/deliver/notice"
	"hasp/internal/domain"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	messageview "hasp/views/message"
	"hasp/views/ui"
)

func (d *Dashboard) noticeRoutes(r chi.Router) {
	const path = "/locations/{location}/notices"
	r.Get(path, d.allow(permission.Manage, d.showNotices))
	d.allowForm(r, path+"/delivery", permission.Manage, d.editDelivery)
	d.allowForm(r, path+"/page", permission.Manage, d.editOwnPage)
	d.allowForm(r, path+"/{notice}/on", permission.Manage, d.turnNoticeOn)
	r.Post(path+"/{notice}/off", d.allow(permission.Manage, func(v *visit) error { return d.turnNotice(v, false) }))

	r.Get(messageview.OutboxPath, d.allow(permission.Read, d.showOutbox))
	r.Post(messageview.OutboxPath+"/{message}/sent", d.allow(permission.Read, d.tickOutbox(true, "Marked as sent.")))
	r.Post(messageview.OutboxPath+"/{message}/skip", d.allow(permission.Read, d.tickOutbox(false, "Skipped.")))
}

func (d *Dashboard) showNotices(v *visit) error {
	setup, err := d.Notices.Setup(v.ctx, v.actor, v.location)
	if err != nil {
		return err
	}
	return v.render(messageview.Notices(v.location, setup, d.Config.PublicURL != ""))
}

func (d *Dashboard) editDelivery(v *visit) error {
	return d.editTenantSettings(v, messageview.Delivery, func(f *form) notice.Edit {
		return notice.Delivery(f.checked("by_text"), f.checked("by_email"), f.checked("lease_agrees"), f.text("warn_days"))
	})
}

func (d *Dashboard) editOwnPage(v *visit) error {
	return d.editTenantSettings(v, messageview.OwnPage, func(f *form) notice.Edit {
		return notice.OwnPage(f.text("office_phone"), f.text("pay_url"), f.checked("guest_passes"))
	})
}

func (d *Dashboard) editTenantSettings(v *visit, view func(*ui.Form, domain.Location) templ.Component, read func(*form) notice.Edit) error {
	s, err := d.Notices.Setup(v.ctx, v.actor, v.location)
	if err != nil {
		return err
	}
	initial := url.Values{
		"by_text": {strconv.FormatBool(s.ByText)}, "by_email": {strconv.FormatBool(s.ByEmail)}, "lease_agrees": {strconv.FormatBool(s.LeaseAgrees)},
		"warn_days": {strconv.Itoa(s.WarnDays)}, "office_phone": {contact.FormatPhone(s.OfficePhone, v.location.Country)}, "pay_url": {s.PayURL},
		"guest_passes": {strconv.FormatBool(s.GuestPasses)},
	}
	return v.serveEdit(notice.Describe(s.TenantSettings), initial, func(f *ui.Form) templ.Component { return view(f, v.location) }, func(f *form) error {
		if err := d.Notices.Change(v.ctx, v.actor, v.location.ULID, read(f), f.seen()); err != nil {
			return err
		}
		return v.finish(messageview.NoticesPath(v.location), "Saved.")
	})
}

func (d *Dashboard) turnNoticeOn(v *visit) error {
	preview, err := d.Notices.Preview(v.ctx, v.actor, v.location, domain.MessageKind(v.param("notice")))
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return messageview.TurnOn(f, v.location, preview) }
	return v.serveForm(nil, view, func(*form) error { return d.turnNotice(v, true) })
}

// turnNotice loads the whole page again, since the side bar may gain or lose the Outbox.
func (d *Dashboard) turnNotice(v *visit, on bool) error {
	kind := domain.MessageKind(v.param("notice"))
	if err := d.Notices.Change(v.ctx, v.actor, v.location.ULID, notice.Turn(kind, on), ""); err != nil {
		return err
	}
	return v.finishAt(messageview.NoticesPath(v.location), "“%s” is %s.", explain.MessageKind(kind), map[bool]string{true: "on", false: "off"}[on])
}

func (d *Dashboard) showOutbox(v *visit) error {
	box, err := d.Notices.Outbox(v.ctx, v.actor, v.location, notice.Tray(v.query("tray")), v.page())
	if err != nil {
		return err
	}
	return v.render(messageview.Outbox(box, v.page()))
}

func (d *Dashboard) tickOutbox(sent bool, done string) handler {
	return func(v *visit) error {
		if err := d.Notices.Tick(v.ctx, v.actor, v.param("message"), sent); err != nil {
			return err
		}
		return v.finish(messageview.OutboxPath, "%s", done)
	}
}
