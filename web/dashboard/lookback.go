package dashboard

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/lookback"
	"hasp/internal/report/tenants"
	"hasp/internal/report/units"
	"hasp/internal/store"
	lookbackview "hasp/views/lookback"
	tenantview "hasp/views/tenant"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

const defaultTimelineDays = 90

func (d *Dashboard) lookbackRoutes(r chi.Router) {
	for path, h := range map[string]func(*visit, lookbackview.About) error{"/past": d.showPast, "/timeline": d.showTimeline} {
		r.Get("/units/{unit}"+path, d.allow(permission.Read, d.withUnit(func(v *visit, unit *units.Detail) error {
			return h(v, about(v, store.HistoryOwner{Unit: unit.ID}, unitview.Back(&unit.Unit)))
		})))
		r.Get("/tenants/{tenant}"+path, d.allow(permission.Read, d.withTenant(func(v *visit, tenant *tenants.Detail) error {
			return h(v, about(v, store.HistoryOwner{Records: tenant.Records}, tenantview.Back(tenant)))
		})))
	}
}

func about(v *visit, owner store.HistoryOwner, page ui.Link) lookbackview.About {
	return lookbackview.About{Subject: lookback.Subject{HistoryOwner: owner, Location: v.location}, Page: page}
}

func (d *Dashboard) showPast(v *visit, a lookbackview.About) error {
	f := v.asked()
	at := f.dateTime("at", a.Location.Policy.Zone)
	if f.text("at") == "" {
		at = d.DB.Now()
	}
	var past *lookback.Past
	err := f.err()
	if err == nil {
		a.Shown = v.householdPage()
		past, err = d.Lookback.At(v.ctx, a.Subject, at)
	}
	return v.renderAsked(f, err, func(asked *ui.Form) templ.Component { return lookbackview.Past(a, asked, past) })
}

func (d *Dashboard) showTimeline(v *visit, a lookbackview.About) error {
	today := civil.Of(d.DB.Now(), a.Location.Policy.Zone)
	f := &form{Values: url.Values{
		"from":  {cmp.Or(v.query("from"), today.AddDays(-defaultTimelineDays).String())},
		"notes": {v.query("notes")},
		"to":    {cmp.Or(v.query("to"), today.String())},
	}}
	first, last := f.date("from"), f.date("to")
	var timeline *lookback.Timeline
	err := f.err()
	if err == nil {
		timeline, err = d.Lookback.Timeline(v.ctx, a.Subject, first, last, f.checked("notes"))
	}
	page := domain.Page{Number: v.page().Number, Size: lookbackview.LinesPerPage}
	if v.query("rows") == "print" {
		page = domain.Page{}
	}
	return v.renderAsked(f, err, func(asked *ui.Form) templ.Component {
		return lookbackview.Timeline(a, asked, first, last, timeline, page)
	})
}

// renderAsked draws a page whose question is in its URL, with any problem beside its field.
func (v *visit) renderAsked(f *form, err error, view formView) error {
	if refusal, ok := fault.As(err); ok && refusal.Kind == fault.Invalid {
		return v.renderStatus(http.StatusUnprocessableEntity, view(&ui.Form{Values: f.Values, Refusal: refusal}))
	}
	if err != nil {
		return err
	}
	return v.render(view(&ui.Form{Values: f.Values}))
}
