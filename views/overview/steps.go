package overview

import (
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/report/overview"
	"hasp/views/sync"
	"hasp/views/ui"
)

// step is something that a new location has yet to do.
type step struct {
	ui.Link
	why string
}

// stepsLeft returns the steps of setting up that remain, and that the actor may take.
func stepsLeft(d *overview.Day, actor permission.Actor) (steps []step) {
	if d.Setup == nil {
		return nil
	}
	at := "/locations/" + d.Location.ULID
	offer := func(left bool, needs permission.Permission, label, href, why string) {
		if left && actor.Can(needs) {
			steps = append(steps, step{ui.Link{Label: label, Href: href}, why})
		}
	}
	offer(d.Units == 0 && d.Location.PullSource == "", permission.Administer,
		"Bring in units from a PMS", sync.Home(*d.Location), "Tenants and balances then keep themselves up to date.")
	offer(!d.Setup.HasEntryPoint && d.Counts.State(access.StateNone) == d.Units, permission.Manage,
		"Add a gate or locks", at+"/hardware", "A unit with neither gives its tenant no key.")
	offer(!d.Setup.PolicyReviewed, permission.Manage,
		"Check when tenants lose access", at+"/policy", "Grace days, the balance that you tolerate, and what local law requires.")
	offer(d.Units > 0 && !d.Setup.HasRent, permission.Manage,
		"Charge rent here, if nothing else does", at+"/rents/start", "Balances then move by themselves, and Hasp can tell who is about to fall behind.")
	offer(!d.Setup.HasColleague, permission.Administer,
		"Invite your colleagues", "/team", "Each gets a sign-in of their own, so that every change has a name.")
	return steps
}
