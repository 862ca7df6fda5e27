package dashboard

import (
	"cmp"
	"context"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/fault"
	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/sheet"
	rentrollview "hasp/views/rentroll"
	"hasp/views/ui"
	"hasp/web/request"
)

// importWait is how long a request waits for an import before it shows progress instead.
const importWait = 1500 * time.Millisecond

const uploadRoute = "/locations/{location}/import"

func (d *Dashboard) importRoutes(r chi.Router) {
	d.allowForm(r, uploadRoute, permission.Manage, d.uploadRoll)
	d.allowForm(r, "/imports/{upload}/columns", permission.Manage, d.mapColumns)
	r.Get("/imports/{upload}", d.allow(permission.Manage, d.showImport))
	r.Post("/imports/{upload}", d.allow(permission.Manage, d.confirmImport))
	r.Post("/imports/{upload}/discard", d.allow(permission.Manage, d.discardUpload))
}

func (d *Dashboard) uploadRoll(v *visit) error {
	view := func(f *ui.Form) templ.Component { return rentrollview.Upload(v.location, f) }
	return v.serveForm(nil, view, func(*form) error {
		file, header, err := v.r.FormFile("file")
		if err != nil {
			return fault.Field("file", "Choose a file to upload.")
		}
		defer file.Close()
		content, err := sheet.Load(file)
		if err != nil {
			return err
		}
		ulid, err := d.Imports.Upload(v.ctx, v.actor, v.location, header.Filename, content)
		if err != nil {
			return err
		}
		return v.redirect(rentrollview.ColumnsURL(ulid))
	})
}

// refuseBody answers a post that could not be read. A spreadsheet that is too large gets its form back.
func (v *visit) refuseBody(err error) error {
	if !fault.Is(err, fault.TooLarge) || chi.RouteContext(v.ctx).RoutePattern() != uploadRoute {
		return err
	}
	refusal, _ := fault.As(sheet.TooManyBytes())
	return v.renderStatus(request.Status(refusal.Kind), rentrollview.Upload(v.location, &ui.Form{Refusal: refusal}))
}

func (d *Dashboard) openUpload(v *visit) (importer.Upload, error) {
	upload, err := d.Imports.Open(v.ctx, v.actor, v.param("upload"))
	if fault.Is(err, fault.NotFound) {
		return upload, fault.New(fault.NotFound, "No such upload. Files are kept for only a day, so upload it again.")
	}
	if err == nil {
		v.location = upload.Location
	}
	return upload, err
}

// showImport shows whichever of the preview, the progress and the result is due.
func (d *Dashboard) showImport(v *visit) error {
	timeout, cancel := context.WithTimeout(v.ctx, importWait)
	defer cancel()
	stage, failure := d.Imports.Await(timeout, v.actor, v.param("upload"))
	upload, err := d.openUpload(v)
	refusal, refused := fault.As(failure)
	switch {
	case err != nil:
		return err
	case v.posted() && (upload.Result != nil || stage != importer.Idle):
		return v.redirect(rentrollview.PreviewURL(upload.ULID))
	case upload.Result != nil:
		return v.render(rentrollview.Done(upload, *upload.Result))
	case stage != importer.Idle:
		v.w.Header().Set("Refresh", "1")
		return v.render(rentrollview.Progress(upload, stage))
	case failure != nil && !refused:
		return failure
	}
	preview, err := d.Imports.Preview(v.ctx, v.actor, upload.Request)
	if err != nil {
		return err
	}
	view := rentrollview.Preview(upload, preview, v.page(), &ui.Form{Refusal: refusal})
	if refused {
		return v.renderStatus(request.Status(refusal.Kind), view)
	}
	return v.render(view)
}

func (d *Dashboard) confirmImport(v *visit) error {
	upload, err := d.openUpload(v)
	if err != nil {
		return err
	}
	if f := v.form(); upload.Result == nil && f.Has(rentrollview.StartRentField) && !f.Has("digest") {
		upload.Mapping.StartRent = f.checked(rentrollview.StartRentField)
		if err := d.Imports.Remap(v.ctx, upload, upload.Mapping); err != nil {
			return err
		}
		return v.redirect(rentrollview.PreviewURL(upload.ULID))
	} else if upload.Result == nil {
		again, err := d.takeAnswers(v, f, upload)
		if err != nil {
			return err
		}
		if again {
			return v.redirect(rentrollview.PreviewURL(upload.ULID))
		}
		// With no digest there was no preview, which is as stale as a preview can be.
		confirmed := importer.Confirmation{ReplaceTenants: f.checked("replace_tenants"), Digest: cmp.Or(f.text("digest"), "none")}
		if err := d.Imports.Start(v.ctx, v.actor, upload, confirmed); err != nil {
			return err
		}
	}
	return d.showImport(v)
}

func (d *Dashboard) discardUpload(v *visit) error {
	upload, err := d.openUpload(v)
	if err != nil {
		return err
	}
	if err := d.Imports.Discard(v.ctx, upload); err != nil {
		return err
	}
	return v.redirect(rentrollview.UploadURL(upload.Location))
}
