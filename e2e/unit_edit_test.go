package e2e

import (
	"net/http"
	"path"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

func (o office) turnBlanketOn() {
	o.Get("/").Follow("Policy").Submit("Preview the change", "blanket_delinquency", "true").Submit("Save the policy").Says("The policy is saved")
}

func TestAnOverrideLetsATenantInUntilItEnds(t *testing.T) {
	o := openFilledOffice(t)
	form := o.unit("A2").Follow("Let in")
	form.Submit("Set override").Rejects("note", "Say why")
	form.Submit("Set override", "note", "Late", "until", "2026-06-15T12:59").Rejects("until", "must be in the future")
	form.Submit("Set override", "note", "Late", "until", "9999-12-31T23:59").Rejects("until", "too far off")

	page := form.Submit("Set override", "note", "Collecting <b>medicine</b>").Says("A2 is now permitted")
	page.Within("#override").Says("until Jun 15, 2026, 2:00 pm CDT", "Collecting <b>medicine</b>", "Without it: Denied Behind on this unit")
	o.site.Advance(time.Hour)
	o.expect("A2", access.Delinquent)
}

func TestTheStableOverrideRoutesActAtOnceAndOnlyOnce(t *testing.T) {
	o := openFilledOffice(t)
	path := o.unit("A1").URL.Path
	for range 2 {
		o.Post(path+"/override", "kind", "lockout", "note", "Fuel cans", "until", "2026-06-16 09:00").Expect(http.StatusOK).At(path)
	}
	o.expect("A1", access.SystemLockout)
	if entries := o.unit("A1").Says("Jun 16, 2026, 9:00 am CDT").Texts("#history .timeline > li"); len(entries) != 2 {
		t.Errorf("history is %q, want the import and one override", entries)
	}
	o.Post(path+"/override", "kind", "maybe", "note", "x").Expect(http.StatusUnprocessableEntity)
	o.Post(path + "/override/remove").Expect(http.StatusOK)
	o.expect("A1", access.Active)
}

func TestAFormSaysWhoseAccessItTakesBeforeItDoes(t *testing.T) {
	o := openFilledOffice(t)
	o.unit("A2").Follow("Edit facts").Submit("Save", "balance_due", "0").Says("A2 is now permitted")
	o.turnBlanketOn()

	warned := o.unit("A2").Follow("Edit facts").Submit("Save", "balance_due", " $1,250.00 ")
	warned.Within(".impact").Says("2 units", "A2 Bo Fixture", "A10 Bo Fixture: denied (locked out of another unit)")
	o.expect("A10", access.Active)
	warned.Submit("Save").Says("A10 is now denied", "$1,250.00")

	o.unit("A1").Follow("Mark for auction").Says("A1 Ada Sample: in auction").Submit("Mark for auction")
	o.expect("A1", access.Auction)
}

func TestAnEditFromAStalePageIsRefusedWithWhatChanged(t *testing.T) {
	o := openFilledOffice(t)
	stale := o.unit("A2").Follow("Edit facts")
	o.unit("A2").Follow("Edit facts").Submit("Save", "balance_due", "0")

	// A rejected form must not quietly become current.
	stale = stale.Submit("Save", "paid_through_date", "2026-02-30").Rejects("paid_through_date", "2026-02-30")
	refused := stale.Submit("Save", "paid_through_date", "2026-06-30").Expect(http.StatusConflict).Says("Balance: $150.00 → $0.00")
	o.unit("A2").Within("#facts").Says("$0.00", "Apr 30, 2025")
	refused.Submit("Save").Within("#facts").Says("$0.00", "Jun 30, 2026")
	o.Post(o.unit("A2").URL.Path+"/override", "kind", "lockout", "note", "Fuel cans", "version", "1").Expect(http.StatusConflict)
}

func TestATenancyFromMoveInToMoveOut(t *testing.T) {
	o := openFilledOffice(t)
	form := o.unit("C1").Follow("Move in")
	form.Submit("Move in", "phone", "555").Rejects("first_name", "name").Rejects("phone", "area code")
	form.Submit("Move in", "first_name", " Gil ", "last_name", "Trial", "phone", "(202) 555-0149", "email", "GIL@Example.test").Says("C1 is now permitted", "Gil Trial")

	o.unit("C1").Follow("Move out").Says("Gil Trial, whose tenancy ends").Submit("Move out")
	o.expect("C1", access.Vacant)

	o.turnBlanketOn()
	form = o.unit("C1").Follow("Move in")
	form.Submit("Move in", "tenant", path.Base(o.unit("A2").Follow("Bo Fixture").URL.Path))
	o.expect("C1", access.Blanket)
}

func TestRenamingArchivingAndRestoring(t *testing.T) {
	o := openFilledOffice(t)
	o.unit("A1").Follow("Rename").Submit("Rename", "name", "a2").Expect(http.StatusConflict).Says("already a unit named A2")
	o.unit("A1").Follow("Rename").Submit("Rename", "name", "Z9").Says("A1 → Z9")
	o.unit("Z9").Follow("Archive").Says("Ada Sample: archived").Submit("Archive").Says("gives no keys")

	archived := o.Get("/units?archived=true")
	o.expectListed(archived, "Z9")
	o.Get("/units").Within(".tabs").Says("All 8")
	archived.Follow("Z9").Follow("Restore").Submit("Restore").Says("Z9 is now permitted", "900001")
}

func TestAUnitWithNoGateAndNoLockHasNoState(t *testing.T) {
	o := openFilledOffice(t)
	o.unit("A1").Follow("Zone").Submit("Save", "zone", "").Says("Ada Sample loses Front gate").Submit("Save")
	o.unit("A1").Follow("Unpair").Says("with no hardware").Submit("Unpair")
	o.expectListed(o.Get("/units?state=none"), "A1")

	form := o.unit("A1").Within("#verdict").Says("No hardware").Follow("Pair a lock")
	form.Submit("Pair", "serial", "900002").Says("cannot be on both")
	form.Submit("Pair", "serial", "900001").Says("A1 is now permitted")
}

func TestAPartnersUnitIsReadOnlyButCanBeOverridden(t *testing.T) {
	o := openFilledOffice(t)
	o.site.Must(o.site.DB.Write(t.Context(), func(tx *store.Tx) error {
		locations, err := tx.Locations(domain.Everything, domain.Page{})
		if err != nil {
			return err
		}
		_, err = apply.RunWhole(tx, apply.Batch{
			Location: locations[0].ID, Source: domain.Source{Type: domain.Push},
			Changes: []apply.Change{{ExternalID: "u-2", Name: fact.Set("A2"), Listed: fact.Set(true)}},
		})
		return err
	}))
	page := o.unit("A2").Says("read-only here", "in the partner's system").Lacks("Edit facts", "Move out", "Mark for auction", "Rename")
	o.Post(page.URL.Path+"/facts", "balance_due", "0").Expect(http.StatusConflict).Says("kept by a partner's system")
	o.expect("A2", access.Delinquent)
	page.Follow("Let in").Submit("Set override", "note", "Paid by phone")
	o.expect("A2", access.SystemExempt)
}
