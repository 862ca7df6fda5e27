package dashboard

import (
	"strconv"

	"github.com/go-chi/chi/v5"

	"hasp/internal/demo/demopms"
	"hasp/internal/identity/permission"
	demoview "hasp/views/demo"
)

func (d *Dashboard) demoRoutes(r chi.Router) {
	if d.fakes.Keypad != nil {
		d.allowForm(r, demoview.KeypadPath, permission.Read, d.pretendKeypad)
	}
	if d.fakes.PMS != nil {
		d.allowForm(r, demoview.PMSPath, permission.Read, d.pretendPMS)
	}
}

func (d *Dashboard) pretendPMS(v *visit) (err error) {
	pms := d.fakes.PMS
	if v.location, err = d.Locations.Location(v.ctx, v.actor, pms.Location.ULID); err != nil {
		return err
	}
	if f := v.form(); v.posted() {
		if err := pms.Do(demopms.Action(f.text("action")), f.text("unit")); err != nil {
			return err
		}
		return v.finish(demoview.PMSPath, "Changed %s in the PMS. Hasp has not heard yet.", f.text("unit"))
	}
	rows, total, err := pms.Rows(v.ctx, v.page())
	if err != nil {
		return err
	}
	return v.render(demoview.PMS(v.location, rows, total, v.page()))
}

func (d *Dashboard) pretendKeypad(v *visit) (err error) {
	keypad := d.fakes.Keypad
	if v.location, err = d.Locations.Location(v.ctx, v.actor, keypad.Location.ULID); err != nil {
		return err
	}
	if v.posted() { // so that Back and reload type nothing again
		return v.redirect(demoview.KeypadPath + "?opened=" + strconv.FormatBool(keypad.Press(v.form().text("code"))))
	}
	debtor, err := keypad.Debtor(v.ctx)
	if err != nil {
		return err
	}
	try := demoview.Try{Code: debtor.Code}
	if !v.htmx() { // a page that a payment has refreshed is ready for the next try
		try.Typed, try.Opened = v.values.Has("opened"), v.query("opened") == "true"
	}
	if try.Code != "" {
		if try.Unit, err = d.UnitReports.Detail(v.ctx, v.actor, debtor.Unit.ULID); err != nil {
			return err
		}
	}
	return v.render(demoview.Keypad(v.location, try))
}
