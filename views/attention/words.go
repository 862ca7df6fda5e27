// Package attention draws what looks wrong, each with its fix.
package attention

import (
	"cmp"
	"fmt"
	"time"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/attention"
	"hasp/views/clock"
	"hasp/views/gate"
	"hasp/views/note"
	syncview "hasp/views/sync"
	"hasp/views/tenant"
	"hasp/views/ui"
	"hasp/views/unit"
)

// wording is how an item is put, and where its fix is.
type wording struct {
	icon    ui.Icon
	subject ui.Link
	problem string // follows the subject in a sentence
	why     string
	fix     ui.Link // a dialog; blank if the subject's own page is the place
}

func word(item attention.Item, f *ui.Frame) wording {
	w := problemOf(item, f.Now)
	source := item.Unit.Source.Type
	switch {
	case item.Kind == attention.ClockJumped:
		w.subject, source = ui.Link{Label: "The server's clock", Href: clock.Path(*item.Location)}, domain.Standalone
	case item.Keypad != nil:
		w.subject, source = ui.Link{Label: item.Keypad.Name, Href: gate.URL(&item.Keypad.Keypad)}, domain.Standalone
	case item.Kind == attention.NoRent:
		w.subject, source = ui.Link{Label: text.Count(item.Units, "rented unit"), Href: "/units?source=standalone&location=" + item.Location.ULID}, domain.Standalone
	case item.Unit.ID != 0:
		w.subject = unit.Back(&item.Unit)
	case item.Tenant.ID != 0:
		w.subject, source = ui.Link{Label: item.Tenant.Label(), Href: tenant.URL(item.Tenant.ULID)}, item.Tenant.Source
	default:
		w.subject, source = ui.Link{Label: "The PMS sync", Href: "/sync?location=" + item.Location.ULID}, domain.Standalone
	}
	w.fix.Href = w.subject.Href + w.fix.Href
	if item.Kind == attention.NeedsManager {
		w.fix.Href = note.AnswerURL(item.Note.ULID)
	}
	if item.Kind == attention.NoRent {
		w.fix.Href = "/locations/" + item.Location.ULID + "/rents/start"
	}
	if !item.FixedHere && source != domain.Standalone {
		w.why += " Change it " + explain.Where(source) + "."
	}
	if !item.FixedHere || !f.Actor.Can(permission.Manage) {
		w.fix = ui.Link{}
	}
	return w
}

func problemOf(item attention.Item, now time.Time) wording {
	say := func(icon ui.Icon, problem, why, fix, path string) wording {
		return wording{icon: icon, problem: problem, why: why, fix: ui.Link{Label: fix, Href: path}}
	}
	switch item.Kind {
	case attention.ClockJumped:
		return say(ui.IconClock, "jumped back", "Rent may have been charged, and overrides ended, ahead of time. Nothing has been undone.", "", "")
	case attention.SyncHeld, attention.SyncStopped, attention.SyncOverdue, attention.SyncAmiss:
		words := syncview.WordsFor(item.Trouble)
		return say(words.Icon, words.Problem, words.Why, "", "")
	case attention.NeedsManager:
		why := fmt.Sprintf("%s, %s: “%.240s”", item.Note.AuthorName, ui.Ago(now, item.Note.WrittenAt), item.Note.Body)
		return say(ui.IconFlag, "needs a manager", why, "Answer", "")
	case attention.InDoubt:
		why := "Its source names someone who may be " + item.Twin.Label() + ". Their old sign-in opens nothing, and any debt or lockout stands."
		return say(ui.IconUsers, "may have a new tenant", why, "Say who it is", "/same-person")
	case attention.GateAmiss:
		problem, why := gate.Trouble(item.Keypad, item.Keypad.Trouble(now))
		return say(ui.IconGate, problem, why, "", "")
	case attention.PaidInAuction:
		return say(ui.IconGavel, "is paid up, but still in auction", "Nothing is owed, and the tenant has no key.", "Clear auction", "/auction/clear")
	case attention.PaidButLocked:
		return say(ui.IconLock, "is paid up, but still overlocked", "Nothing is owed, and the lockout flag denies access.", "Edit the flags", "/facts")
	case attention.PadlockStillOn:
		return say(ui.IconLock, "is paid up, but its padlock is still on", "Take it off, and record that on the walk-through.", "", "")
	case attention.Unmatched:
		return say(ui.IconHelp, "is rented, but its tenant is not matched", "Nobody gets a key to it.", "Assign the tenant", "/move-in")
	case attention.NoHardware:
		return say(ui.IconKey, "is rented, but has no hardware", "With no lock and no gate, its tenant gets no key.", "Pair a lock", "/lock")
	case attention.NoPaidThrough:
		owed := fmt.Sprintf("owes %s, but has no paid-through date", ui.Money(*item.Location, item.Unit.Balance))
		return say(ui.IconCalendar, owed, "Without the date, a balance never locks it.", "Set the date", "/facts")
	case attention.NoRent:
		return say(ui.IconMoney, "will not be charged rent", "Without a rent, the tenant never falls behind.", "Start rents", "")
	case attention.IdleOverride:
		return say(ui.IconShield, "has an override that changes nothing", "It has no end, and would hide the next real change.", "Remove override", "/override/remove")
	case attention.OldOverride:
		return say(ui.IconShield, "has an override with no end", "It was set "+ui.Ago(now, item.Since)+".", "Remove override", "/override/remove")
	case attention.Duplicate:
		reach := func(t domain.Tenant) string {
			return cmp.Or(explain.Contact(t.Person, item.Location.Country), "no phone or email")
		}
		why := fmt.Sprintf("This record has %s, and that one %s. Two records for one person defeat blanket delinquency.", reach(item.Tenant), reach(item.Twin))
		return say(ui.IconUsers, "may be the same person as "+item.Twin.Label(), why, "Merge", "/merge?into="+item.Twin.ULID)
	default:
		return say(ui.IconPhone, "has no phone", "They cannot be found by it, or called before a lockout.", "Add a phone", "/edit")
	}
}
