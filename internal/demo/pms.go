package demo

import (
	"context"

	"hasp/internal/app"
	"hasp/internal/base/fault"
	"hasp/internal/demo/demopms"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// syncedCode is the code of the featured location that syncs from the pretend PMS.
const syncedCode = "L004"

// WithPMS gives an install the pretend PMS. Apply it after the clock and the connectors are set.
func WithPMS(config *app.Config) {
	config.DemoPMS = demopms.New(config.Clock)
	config.Sync.Client.Intercept = config.DemoPMS.Intercept
}

// OpenPMS fills the pretend PMS from its location, and in a new demo connects the two. A demo of under four locations has none.
func OpenPMS(ctx context.Context, a *app.App, connect bool) error {
	location, err := store.Reading(ctx, a.DB, func(tx *store.Tx) (store.Location, error) { return tx.LocationByCode(store.Everything, syncedCode) })
	if fault.Is(err, fault.NotFound) {
		a.Config.DemoPMS = nil
		return nil
	}
	if err == nil {
		err = a.Config.DemoPMS.Fill(ctx, a.DB, location)
	}
	if err != nil || !connect {
		return err
	}
	admin := permission.CommandLine(location.CompanyID)
	admin.Author = store.Author{Name: SignIns[0].Name, Via: store.ViaDashboard}
	return a.Config.DemoPMS.Connect(ctx, a.Sync, admin)
}
