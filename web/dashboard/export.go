package dashboard

import (
	"cmp"
	"io"
	"mime"
	"net/http"

	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/exporter"
	"hasp/internal/source/spreadsheet/sheet"
)

func (d *Dashboard) exportRoutes(r chi.Router) {
	r.Get("/units/export", d.allow(permission.Read, d.exportUnits))
	r.Get("/locations/{location}/import/template", d.allow(permission.Manage, d.downloadTemplate))
}

func (d *Dashboard) exportUnits(v *visit) error {
	format, err := v.sheetFormat()
	if err != nil {
		return err
	}
	query, err := v.unitQuery()
	if err != nil {
		return err
	}
	filter, err := d.UnitReports.Filter(v.ctx, v.actor, query)
	if err != nil {
		return err
	}
	export, err := exporter.Prepare(v.ctx, d.DB, v.actor, v.location, filter, query.Order)
	if err != nil {
		return err
	}
	v.download(export.FileName(format), format, func(w io.Writer) error { return export.Write(v.ctx, w, format) })
	return nil
}

func (d *Dashboard) downloadTemplate(v *visit) error {
	format, err := v.sheetFormat()
	if err != nil {
		return err
	}
	v.download("rent-roll-template."+string(format), format, func(w io.Writer) error { return exporter.WriteTemplate(w, format) })
	return nil
}

func (v *visit) sheetFormat() (sheet.Format, error) {
	return sheet.ParseFormat(cmp.Or(v.query("format"), string(sheet.CSV)))
}

// download streams a file. If that fails part way it breaks the connection, so that half a file never looks whole.
func (v *visit) download(name string, format sheet.Format, write func(io.Writer) error) {
	v.w.Header().Set("Content-Type", format.ContentType())
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	if err := write(v.w); err != nil {
		if v.ctx.Err() == nil {
			v.logFailure(err)
		}
		panic(http.ErrAbortHandler)
	}
}
