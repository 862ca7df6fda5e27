// Package dashboard serves the pages that people sign in to, one file for each subject.
// A handler reads the request, calls one service and renders; docs/pages.md shows how to add one.
package dashboard

import (
	"cmp"
	"net/http"

	"github.com/go-chi/chi/v5"

	"hasp/internal/app"
	"hasp/internal/base/fault"
	"hasp/internal/demo"
	"hasp/web/request"
)

// Dashboard holds the services that pages call.
type Dashboard struct {
	*app.App
	fakes       demo.Fakes
	cookies     cookies
	submissions submissions
}

// New returns the dashboard of an install.
func New(a *app.App, fakes *demo.Fakes) *Dashboard {
	return &Dashboard{App: a, fakes: *cmp.Or(fakes, &demo.Fakes{}), cookies: newCookies(a), submissions: newSubmissions(a)}
}

func (d *Dashboard) routes(r chi.Router) {
	d.signInRoutes(r)
	d.setupRoutes(r)
	d.accountRoutes(r)
	d.locationRoutes(r)
	d.teamRoutes(r)
	d.staffRoleRoutes(r)
	d.activityRoutes(r)
	d.syncRoutes(r)
	d.demoRoutes(r)
	d.overviewRoutes(r)
	d.unitListRoutes(r)
	d.unitRoutes(r)
	d.unitEditRoutes(r)
	d.tenancyRoutes(r)
	d.rentRoutes(r)
	d.moneyRoutes(r)
	d.moveRoutes(r)
	d.comingUpRoutes(r)
	d.overrideRoutes(r)
	d.tenantRoutes(r)
	d.tenantLinkRoutes(r)
	d.noticeRoutes(r)
	d.messagingRoutes(r)
	d.staffEmailRoutes(r)
	d.webhookRoutes(r)
	d.formerTenancyRoutes(r)
	d.searchRoutes(r)
	d.noteRoutes(r)
	d.letInRoutes(r)
	d.lookbackRoutes(r)
	d.guideRoutes(r)
	d.policyRoutes(r)
	d.hardwareRoutes(r)
	d.keypadRoutes(r)
	d.passRoutes(r)
	d.attentionRoutes(r)
	d.clockRoutes(r)
	d.walkRoutes(r)
	d.liveRoutes(r)
	d.importRoutes(r)
	d.exportRoutes(r)
	d.tokenRoutes(r)
	d.openingRoutes(r)
}

// Mount adds the dashboard's routes, and its page for addresses that match no route.
func (d *Dashboard) Mount(r chi.Router) {
	crossOrigin := http.NewCrossOriginProtection()
	crossOrigin.SetDenyHandler(d.refuse(fault.New(fault.Forbidden, "This request came from another site, so nothing was changed.")))
	if public := d.Config.PublicURL; public != "" {
		_ = crossOrigin.AddTrustedOrigin(public) // the app has checked its form
	}
	r.Group(func(r chi.Router) {
		r.Use(request.Recover(d.Log, d.refuse(errInternal)), crossOrigin.Handler)
		d.routes(r)
	})
	r.NotFound(d.public(func(v *visit) error {
		_ = v.identify() // only so that someone signed in keeps their side bar
		return fault.Missing("page")
	}))
}
