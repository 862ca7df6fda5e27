package dashboard

import (
	"net/url"

	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	unitview "hasp/views/unit"
)

func (d *Dashboard) unitEditRoutes(r chi.Router) {
	manage := func(action string, h handler) { d.allowForm(r, "/units/{unit}/"+action, permission.Manage, h) }
	manage("rename", d.withUnit(d.renameUnit))
	manage("same-person", d.withUnit(d.settleDoubt))
	manage("size", d.withUnit(d.setUnitSize))
	manage("zone", d.withUnit(d.setUnitZone))
	manage("lock", d.withUnit(d.pairUnitLock))
	manage("lock/remove", d.confirm(unit.UnpairLock(), unitview.Confirmation{
		Title: "Unpair the lock of %s?", Submit: "Unpair", Text: "The lock is kept as a spare, and can be paired again.",
	}, "The lock is unpaired."))
	manage("auction", d.confirm(unit.SetAuction(true), unitview.Confirmation{
		Title: "Mark %s for auction?", Submit: "Mark for auction", Text: "Its tenant has no key to it until the flag is cleared, even if they pay.",
	}, "Marked for auction."))
	manage("auction/clear", d.confirm(unit.SetAuction(false), unitview.Confirmation{
		Title: "Take %s out of auction?", Submit: "Clear auction", Text: "The rest of the checklist then applies, so a balance or an overlock may still lock it.",
	}, "The auction flag is cleared."))
	manage("unrentable", d.confirm(unit.SetUnrentable(true), unitview.Confirmation{
		Title: "Mark %s unrentable?", Submit: "Mark unrentable", Text: "This is for a unit that is damaged or in company use. No tenant has a key to it.",
	}, "Marked unrentable."))
	manage("unrentable/clear", d.confirm(unit.SetUnrentable(false), unitview.Confirmation{
		Title: "Put %s back in service?", Submit: "Clear unrentable", Text: "The rest of the checklist then applies to it again.",
	}, "The unrentable flag is cleared."))
	manage("archive", d.confirm(unit.Archive(), unitview.Confirmation{
		Title: "Archive %s?", Submit: "Archive", Text: "It leaves the lists and gives no keys. Its facts, lock and history are kept, and it can be restored.",
	}, "Done."))
	manage("restore", d.confirmAbout(unit.Restore(), unitview.Restoring, "Restored."))
}

func (d *Dashboard) renameUnit(v *visit, u *units.Detail) error {
	return d.serveUnitForm(v, u, unitForm{
		initial: url.Values{"name": {u.Name}}, view: unitview.Rename, done: "Renamed.",
		read: func(f *form) unit.Action { return unit.Rename(f.line("name")) },
	})
}

func (d *Dashboard) setUnitSize(v *visit, u *units.Detail) error {
	return d.serveUnitForm(v, u, unitForm{
		initial: url.Values{"size": {u.Size}}, view: unitview.Size, done: "Saved.",
		read: func(f *form) unit.Action { return unit.SetSize(f.line("size")) },
	})
}

func (d *Dashboard) setUnitZone(v *visit, u *units.Detail) error {
	initial := url.Values{}
	for _, zone := range u.Zones {
		if zone.ID == u.ZoneID {
			initial.Set("zone", zone.ULID)
		}
	}
	return d.serveUnitForm(v, u, unitForm{
		initial: initial, view: unitview.Zone, done: "The zone is changed.",
		read: func(f *form) unit.Action { return unit.SetZone(f.text("zone")) },
	})
}

func (d *Dashboard) pairUnitLock(v *visit, u *units.Detail) error {
	return d.serveUnitForm(v, u, unitForm{
		view: unitview.Lock, done: "The lock is paired.",
		read: func(f *form) unit.Action { return d.Units.PairLock(f.text("serial")) },
	})
}
