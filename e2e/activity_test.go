package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/activity"
	"hasp/internal/store"
)

func init() {
	guard(routes{"/activity": everyRole, "/activity/{activity}": everyRole}, fixtures{
		"activity": func(w *world) string {
			_, err := w.Units.Add(w.T.Context(), w.admin, w.location.ULID, unit.NewUnits{First: "Logged 1"})
			w.Must(err)
			log, err := w.Activity.List(w.T.Context(), w.admin, activity.Query{Size: 1})
			w.Must(err)
			return fmt.Sprint(log.Entries[0].ID)
		},
	})
}

func TestActivityFilters(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	marta := o.User(o.company, permission.Manager, o.wharf)
	sam := o.User(o.company, permission.Staff, o.hill)
	manager := o.SignIn(marta)
	manager.Post("/units/"+o.addUnit(o.wharf, "A1")+"/override", "kind", "lockout", "note", "Broken door")
	o.addUnit(o.hill, "H1")

	all := o.admin.Get("/activity").Says("Added A1", "Added H1", "Added Marta", "Marta Lindqvist · Wharf Street · Jun 15, 2026, 1:00 pm CDT")
	all.Follow("Overrides").Lacks("Added A1").Follow("What changed").Says("A1", "Broken door")
	all.Submit("Apply", "person", marta.ULID).Within("#entries").Says("Marta Lindqvist").Lacks("Command line")
	o.admin.Get("/activity?location=" + o.hill.ULID).Says("Added H1").Lacks("A1")

	manager.Get("/activity").Says("Added A1").Lacks("H1", "Sam Whitlock", "Added the location")
	manager.Get("/activity?person=" + sam.ULID).Expect(http.StatusNotFound)
	o.As(o.company, permission.Support).Get("/activity?topic=team").Says("Nothing here")
	o.admin.Get("/activity/latest").Expect(http.StatusNotFound)
}

func TestActivitySaysWhatWasDoneToAUnit(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Follow("Record payment").Submit("Record payment", "amount", "20")
	o.unit("B204").Follow("Change rent").Submit("Change rent", "rent", "90")
	o.unit("B204").Follow("Edit facts").Submit("Save", "pms_lock_exempt", "true")
	o.unit("B204").Follow("Rename").Submit("Rename", "name", "Z9")
	o.unit("B205").Follow("Mark unrentable").Submit("Mark unrentable")
	ulid := func(name string) string { return o.unit(name).Find(".page-header").AttrOr("data-unit", "") }
	o.Post("/units/selection", "do", "unrentable", "unit", ulid("B205"), "unit", ulid("B206"))
	o.Get("/activity").Says("Moved a tenant into B204: Ines Varga", "Recorded a payment on B204: $20.00", "Changed the rent of B204 to $90.00 a month",
		"Changed the exempt flag of B204", "Renamed B204 to Z9", "Set the unrentable flag on B206").Lacks("on 2 units")
}

func TestActivityPagesDoNotShiftAsItGrows(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	note := func(from, to int) {
		o.Must(o.DB.Write(t.Context(), func(tx *store.Tx) (err error) {
			for n := from; n <= to && err == nil; n++ {
				err = tx.InsertActivity(&domain.Activity{CompanyID: o.company.ID, Topic: domain.TopicPolicy, Summary: fmt.Sprintf("Entry %d.", n)})
			}
			return err
		}))
	}
	note(1, 52)
	first := o.admin.Get("/activity?topic=policy").Says("Entry 52.", "Entry 3.").Lacks("Entry 2.")
	note(53, 54)
	first.Follow("Older").Says("Entry 2.", "Entry 1.").Lacks("Entry 3.", "Older", "Added").Follow("Newest").Says("Entry 54.")
}

func TestActivityInABrowser(t *testing.T) {
	o := openHeadOffice(t)
	o.act(o.addUnit(o.wharf, "A1"), unit.SetOverride(access.Override{Kind: access.LockoutOverride}, "Broken door"))
	marta := o.User(o.company, permission.Manager)
	b := o.admin.Browser().Visit("/activity").Inspect("activity")
	b.Press("What changed").See("Broken door").Inspect("activity-entry").Press("Close")

	b.Set("person", marta.ULID).See("Nothing here").Wait(`location.search === "?person=` + marta.ULID + `"`)
	b.Do(chromedp.Evaluate[chromedp.Void]("history.back()")).See("Added A1").Wait(`document.querySelector("aside") && !document.querySelector("[name=person]").value`)
}

func TestActivityHasNoTabForWhatASiteDoesNotUse(t *testing.T) {
	s := newTelling(t, 0)
	unit := s.rent(1, fact.Update{})
	s.admin.Get("/activity").Within(".tabs").Says("Facts", "Team").Lacks("Gates", "Messages").Follow("Openings").Within(".tabs").Lacks("Gates", "Messages")

	s.turnOn(domain.NoticeLockedOut)
	s.admin.Get("/activity").Within(".tabs").Says("Messages").Lacks("Gates")
	s.withKeypad().admin.Get(s.tenantPath(unit) + "/code").Submit("Save")
	s.admin.Get("/activity").Within(".tabs").Says("Gates", "Messages").Follow("Openings").Within(".tabs").Says("Gates", "Messages")
}
