package dashboard

import (
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/notes"
	"hasp/internal/report/tenants"
	"hasp/internal/report/units"
	noteview "hasp/views/note"
	tenantview "hasp/views/tenant"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

var recentNotes = domain.Page{Number: 1, Size: 3}

func (d *Dashboard) noteRoutes(r chi.Router) {
	onUnit := func(h func(*visit, noteSubject) error) handler {
		return d.withUnit(func(v *visit, u *units.Detail) error {
			return h(v, noteSubject{unitview.Back(&u.Unit), u.ID, u.TenantID, notes.Draft{Unit: u.ULID, Tenant: u.Tenant.ULID}})
		})
	}
	onTenant := func(h func(*visit, noteSubject) error) handler {
		return d.withTenant(func(v *visit, t *tenants.Detail) error {
			return h(v, noteSubject{tenantview.Back(t), 0, t.ID, notes.Draft{Tenant: t.ULID}})
		})
	}
	r.Get("/units/{unit}/notes", d.allow(permission.Read, onUnit(d.listNotes)))
	r.Get("/tenants/{tenant}/notes", d.allow(permission.Read, onTenant(d.listNotes)))
	d.allowForm(r, "/units/{unit}/notes/new", permission.Read, onUnit(d.addNote))
	d.allowForm(r, "/tenants/{tenant}/notes/new", permission.Read, onTenant(d.addNote))
	d.allowForm(r, "/units/{unit}/call", permission.Read, d.withUnit(d.recordCall))
	d.allowForm(r, "/notes/{note}/answer", permission.Manage, d.answerNote)
}

// noteSubject is the unit or tenant that a page of notes is about.
type noteSubject struct {
	page   ui.Link
	unit   domain.UnitID
	tenant domain.TenantID
	draft  notes.Draft
}

func (d *Dashboard) listNotes(v *visit, about noteSubject) error {
	list, err := d.Notes.On(v.ctx, about.unit, about.tenant, v.page())
	if err != nil {
		return err
	}
	return v.render(noteview.Page(v.location.Place(), about.page, list, v.page()))
}

func (d *Dashboard) addNote(v *visit, about noteSubject) error {
	view := func(f *ui.Form) templ.Component { return noteview.Add(f, about.page) }
	return v.serveForm(url.Values{"tenant": {about.draft.Tenant}}, view, func(f *form) error {
		draft, done := about.draft, "The note is saved."
		draft.Kind, draft.Body = domain.PlainNote, f.text("body")
		if draft.Unit != "" { // the unit may have changed hands while the form was open
			draft.Tenant = f.text("tenant")
		}
		if f.checked("needs_manager") {
			draft.Kind, done = domain.RequestNote, "The note is in Needs attention until a manager answers."
		}
		if err := d.Notes.Write(v.ctx, v.actor, draft); err != nil {
			return err
		}
		return v.finish(about.page.Href, "%s", done)
	})
}

func (d *Dashboard) recordCall(v *visit, u *units.Detail) error {
	promise, err := d.Notes.Promise(v.ctx, &u.ListedUnit)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return noteview.Call(f, &u.ListedUnit) }
	return v.serveForm(url.Values{"tenant": {u.Tenant.ULID}, "promised_by": {promise.String()}}, view, func(f *form) error {
		draft := notes.Draft{Unit: u.ULID, Tenant: f.text("tenant"), Kind: domain.CallNote, Body: f.text("body"), PromisedBy: f.date("promised_by")}
		if err := f.err(); err != nil {
			return err
		}
		if err := d.Notes.Write(v.ctx, v.actor, draft); err != nil {
			return err
		}
		return v.finish("/coming-up", "The call is recorded.")
	})
}

func (d *Dashboard) answerNote(v *visit) error {
	note, err := d.Notes.Note(v.ctx, v.actor, v.param("note"))
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return noteview.Answer(f, note) }
	return v.serveForm(nil, view, func(f *form) error {
		if err := d.Notes.Answer(v.ctx, v.actor, note.ULID, f.text("answer")); err != nil {
			return err
		}
		return v.finish(noteview.Subject(note).Href, "Answered.")
	})
}
