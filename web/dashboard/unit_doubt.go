package dashboard

import (
	"github.com/a-h/templ"

	"hasp/internal/base/fault"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	unitview "hasp/views/unit"
)

func (d *Dashboard) settleDoubt(v *visit, u *units.Detail) error {
	if u.Doubt.IsZero() {
		return fault.New(fault.Conflict, "There is no question about who rents %s.", u.Name)
	}
	former, err := d.Units.FormerTenant(v.ctx, &u.Unit)
	if err != nil {
		return err
	}
	return d.serveUnitForm(v, u, unitForm{
		view: func(f unitview.Form) templ.Component { return unitview.Doubt(f, former) }, done: "Saved.",
		read: func(f *form) unit.Action {
			if f.text("same") == "" {
				f.problems.Add("same", "Choose one.")
			}
			return unit.SettleDoubt(f.text("same") == "true")
		},
	})
}
