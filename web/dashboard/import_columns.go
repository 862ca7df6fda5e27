package dashboard

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"hasp/internal/source/spreadsheet/rentroll"
	rentrollview "hasp/views/rentroll"
	"hasp/views/ui"
)

func (d *Dashboard) mapColumns(v *visit) error {
	upload, err := d.openUpload(v)
	if err != nil {
		return err
	}
	if upload.Result != nil {
		return v.redirect(rentrollview.PreviewURL(upload.ULID))
	}
	roll, err := d.Imports.ReadRoll(v.actor, upload.Request)
	if err != nil {
		return err
	}
	initial := url.Values{"sheet": {roll.Sheet}, "date_order": {string(upload.Mapping.DateOrder)}, "decimal_mark": {string(rune(upload.Mapping.DecimalMark))}}
	if roll.AsksSheet {
		initial.Del("sheet")
	}
	view := func(f *ui.Form) templ.Component { return rentrollview.Columns(upload, roll, f) }
	return v.serveForm(initial, view, func(f *form) error {
		upload.Mapping = readMapping(f, upload.Mapping, roll)
		if err := f.err(); err != nil {
			return err
		}
		corrected, err := d.Imports.ReadRoll(v.actor, upload.Request)
		if err != nil {
			return err
		}
		if err := d.Imports.Remap(v.ctx, upload, upload.Mapping); err != nil {
			return err
		}
		// Another sheet, or a new status column, has things to check that the form did not show.
		if corrected.NeedsMapping() || corrected.Sheet != roll.Sheet || len(corrected.Statuses) > len(roll.Statuses) {
			return v.redirect(rentrollview.ColumnsURL(upload.ULID))
		}
		return v.redirect(rentrollview.PreviewURL(upload.ULID))
	})
}

// readMapping adds to a mapping whatever the form says that differs from how the roll was read.
func readMapping(f *form, mapping rentroll.Mapping, roll *rentroll.Roll) rentroll.Mapping {
	if name := f.Get("sheet"); name != "" && (name != roll.Sheet || roll.AsksSheet) {
		if mapping.Sheet = name; name != roll.Sheet {
			return mapping // the rest of the form is about the other sheet
		}
	}
	wanted := map[int]rentroll.Field{}
	for _, c := range roll.Columns {
		if wanted[c.Index] = parseField(f, rentrollview.ColumnField(c), rentroll.ParseField); wanted[c.Index] == "" {
			wanted[c.Index] = c.Field
		}
	}
	mapping.Choose(roll.Columns, func(c rentroll.Column) rentroll.Field { return wanted[c.Index] })
	for _, word := range roll.Statuses {
		meaning := parseField(f, rentrollview.StatusField(word), rentroll.ParseMeaning)
		if meaning != "" && !slices.Equal(word.Meanings, []rentroll.Meaning{meaning}) {
			mapping.SetStatus(word.Word, meaning)
		}
	}
	if f.Has("date_order") {
		mapping.DateOrder = parseField(f, "date_order", rentroll.ParseDateOrder)
	}
	if f.Has("decimal_mark") {
		mapping.DecimalMark = parseField(f, "decimal_mark", rentroll.ParseDecimalMark)
	}
	return mapping
}
