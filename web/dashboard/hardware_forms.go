package dashboard

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"hasp/internal/domain"
	"hasp/internal/manage/hardware"
	hardwareview "hasp/views/hardware"
)

func (d *Dashboard) saveZone(v *visit, site hardware.Site) (err error) {
	var zone domain.Zone
	if ulid := v.param("zone"); ulid != "" {
		if zone, err = site.Zone(ulid); err != nil {
			return err
		}
	}
	return d.serveHardwareForm(v, site, hardwareForm{
		record:  hardware.DescribeZone(zone),
		initial: url.Values{"name": {zone.Name}, "access_start": {zone.AccessStart}, "access_end": {zone.AccessEnd}},
		done:    "The zone is saved.",
		view:    func(f hardwareview.Form) templ.Component { return hardwareview.Zone(f, zone) },
		read: func(f *form) hardware.Edit {
			return hardware.SaveZone(zone.ULID, hardware.ZoneDetails{
				Name: f.line("name"), AccessStart: f.text("access_start"), AccessEnd: f.text("access_end"), MakeDefault: f.checked("default"),
			}, f.seen())
		},
	})
}

func (d *Dashboard) moveUnitsToZone(v *visit, site hardware.Site) error {
	zone, err := site.Zone(v.param("zone"))
	if err != nil {
		return err
	}
	return d.serveHardwareForm(v, site, hardwareForm{
		done: "The units are in " + zone.Name + ".",
		view: func(f hardwareview.Form) templ.Component { return hardwareview.MoveUnits(f, zone) },
		read: func(f *form) hardware.Edit {
			return hardware.MoveUnits(zone.ULID, f.line("first"), cmp.Or(f.line("last"), f.text("first")))
		},
	})
}

func (d *Dashboard) removeZone(v *visit, site hardware.Site) error {
	zone, err := site.Zone(v.param("zone"))
	if err != nil {
		return err
	}
	return d.confirmRemoval(v, site, hardware.DeleteZone(zone.ULID), zone.Name, "Its units move to "+site.DefaultZone().Name+", and take that zone's gates and doors.")
}

func (d *Dashboard) saveEntryPoint(v *visit, site hardware.Site) (err error) {
	var point hardware.EntryPoint
	point.Zones = []domain.ZoneID{site.DefaultZone().ID}
	if ulid := v.param("entry_point"); ulid != "" {
		if point, err = site.EntryPoint(ulid); err != nil {
			return err
		}
	}
	initial := url.Values{"name": {point.Name}, "type": {string(point.Type)}, "serial": {point.Serial}, "keypad": {strconv.FormatBool(point.HasKeypad)}}
	for _, zone := range site.Zones {
		if slices.Contains(point.Zones, zone.ID) {
			initial.Add("zones", zone.ULID)
		}
	}
	return d.serveHardwareForm(v, site, hardwareForm{
		record: site.Describe(point), initial: initial, done: "Saved.",
		view: func(f hardwareview.Form) templ.Component { return hardwareview.EntryPoint(f, point) },
		read: func(f *form) hardware.Edit {
			return d.Hardware.SaveEntryPoint(point.ULID, hardware.EntryPointDetails{
				Name: f.line("name"), Type: domain.EntryPointType(f.text("type")), Serial: f.line("serial"), Keypad: f.checked("keypad"), Zones: f.Values["zones"],
			}, f.seen())
		},
	})
}

func (d *Dashboard) removeEntryPoint(v *visit, site hardware.Site) error {
	point, err := site.EntryPoint(v.param("entry_point"))
	if err != nil {
		return err
	}
	return d.confirmRemoval(v, site, hardware.DeleteEntryPoint(point.ULID), point.Name, "Everyone loses their key to it. Its lock is kept as a spare.")
}

func (d *Dashboard) saveLock(v *visit, site hardware.Site) (err error) {
	var lock hardware.LockDetails
	ulid := v.param("lock")
	if ulid != "" {
		if lock, err = d.Hardware.Lock(v.ctx, v.actor, site, ulid); err != nil {
			return err
		}
	}
	initial := url.Values{"serial": {lock.Serial}, "name": {lock.Name}, "unit": {lock.Unit}}
	return d.serveHardwareForm(v, site, hardwareForm{
		record: lock.Describe(), initial: initial, done: "The lock is saved.",
		view: func(f hardwareview.Form) templ.Component { return hardwareview.Lock(f, lock) },
		read: func(f *form) hardware.Edit {
			return d.Hardware.SaveLock(ulid, hardware.LockDetails{
				Serial: f.line("serial"), Name: f.line("name"), Unit: f.line("unit"), Key: f.line("key"), NewKey: f.checked("generate"),
			}, f.seen())
		},
	})
}

func (d *Dashboard) removeLock(v *visit, site hardware.Site) error {
	lock, err := d.Hardware.Lock(v.ctx, v.actor, site, v.param("lock"))
	if err != nil {
		return err
	}
	return d.confirmRemoval(v, site, hardware.DeleteLock(v.param("lock")), "lock "+lock.Serial, "Its key is deleted, and cannot be recovered.")
}
