package demo

import (
	"context"

	"hasp/internal/app"
	"hasp/internal/base/fault"
	"hasp/internal/deliver/gate"
	"hasp/internal/deliver/gate/seam"
	"hasp/internal/demo/demogate"
	"hasp/internal/demo/demopms"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// syncedCode is the code of the featured location that syncs from the pretend PMS.
const syncedCode = "L004"

// Fakes are the pretend systems that a demo is connected to. A real install has none.
type Fakes struct {
	PMS    *demopms.PMS
	Keypad *demogate.Keypad
}

// Configure gives an install the pretend PMS and keypad. Apply it after the clock and the connectors are set.
func (f *Fakes) Configure(config *app.Config) {
	f.PMS = demopms.New(config.Clock)
	config.Sync.Client.Intercept = f.PMS.Intercept
	f.Keypad = demogate.New(config.Clock)
	config.Gates.Client.Intercept = f.Keypad.Intercept
	if config.Gates.Drivers == nil {
		config.Gates.Drivers = []*gate.Driver{seam.Driver()}
	}
}

// Open connects the first location to the pretend keypad, and then opens the pretend PMS.
func (f *Fakes) Open(ctx context.Context, a *app.App, connect bool) error {
	first, err := store.Reading(ctx, a.DB, func(tx *store.Tx) (domain.Location, error) { return tx.LocationByCode(domain.Everything, "L001") })
	if fault.Is(err, fault.NotFound) {
		f.Keypad, err = nil, nil
	} else if err == nil {
		err = f.Keypad.Open(ctx, a, adminOf(first), first)
	}
	if err != nil {
		return err
	}
	return f.openPMS(ctx, a, connect)
}

func adminOf(at domain.Location) permission.Actor {
	admin := permission.CommandLine(at.CompanyID)
	admin.Author = domain.Author{Name: SignIns[0].Name, Via: domain.ViaDashboard}
	return admin
}

// openPMS fills the pretend PMS from its location, and in a new demo connects the two. A demo of under four locations has none.
func (f *Fakes) openPMS(ctx context.Context, a *app.App, connect bool) error {
	location, err := store.Reading(ctx, a.DB, func(tx *store.Tx) (domain.Location, error) { return tx.LocationByCode(domain.Everything, syncedCode) })
	if fault.Is(err, fault.NotFound) {
		f.PMS = nil
		return nil
	}
	if err == nil {
		err = f.PMS.Fill(ctx, a.DB, location)
	}
	if err != nil || !connect {
		return err
	}
	return f.PMS.Connect(ctx, a.Sync, adminOf(location))
}
