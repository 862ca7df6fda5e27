package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/apply"
	"hasp/internal/deliver/portal"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

func init() {
	guard(routes{"/passes/{pass}/link": managers}, fixtures{
		"pass": func(w *world) string {
			pass := domain.Pass{LocationID: w.location.ID, Kind: domain.GuestPass, Name: "Gus", UnitID: w.Let(w.location, "G1", "Gita", "", fact.Update{}).ID}
			_, err := store.Writing(w.T.Context(), w.DB, func(tx *store.Tx) (domain.Code, error) { return apply.GivePass(tx, w.admin.Author, &pass, "") })
			w.Must(err)
			return pass.ULID
		},
	})
}

// withKeypad turns the front gate's lock into a keypad that is kept by hand.
func (s *telling) withKeypad() *telling {
	gate := pmssynctest.Read(s.Site, func(tx *store.Tx) ([]domain.EntryPoint, error) { return tx.EntryPoints(s.Place.ID) })[0]
	_, err := s.Hardware.Do(s.T.Context(), s.Admin, s.Place.ULID, hardware.MakeKeypad(gate.ULID), fact.Value[string]{})
	s.Must(err)
	return s
}

func (s *telling) gateCodeOf(unit domain.Unit) string {
	s.T.Helper()
	code := pmssynctest.Read(s.Site, func(tx *store.Tx) (domain.GateCode, error) { return tx.CodeOf(domain.Holder{TenantID: unit.TenantID}) }).Code
	if code == "" {
		s.T.Fatalf("the tenant of %s has no code", unit.Name)
	}
	return code.Digits()
}

func (s *telling) allowGuests() {
	s.admin.Get(s.noticesPath()+"/page").Submit("Save", "guest_passes", "true")
}

func TestATenantGivesAndEndsGuestPasses(t *testing.T) {
	s := newTelling(t, 0).withKeypad()
	unit, visitor := s.rent(1, fact.Update{}), s.site.Visitor()
	link, neighbour := s.linkFor(unit), s.linkFor(s.rent(2, fact.Update{}))
	visitor.Get(link).Says(s.gateCodeOf(unit), "The keypad may not have it yet").Lacks("Guests")
	s.admin.Get(s.tenantPath(unit) + "/page").Says("Your gate code").Lacks(s.gateCodeOf(unit))
	visitor.Post(link+"/passes", "name", "Gus").Expect(http.StatusForbidden)

	s.allowGuests()
	r := s.addReceiver("ledger")
	form := visitor.Get(link)
	form.Submit("Give a pass", "name", "Gus", "last_day", "2026-06-14").Rejects("last_day", "That day has passed")
	visitor.Post(link+"/passes", "name", "Gus", "unit", s.Unit("B2").ULID).Expect(http.StatusConflict)
	form.Submit("Give a pass", "name", "Gus", "last_day", "2026-06-20")
	page := form.Submit("Give a pass", "name", "Gus", "last_day", "2026-06-20").Says("Unit B1, through Jun 20, 2026") // a double click
	if n := page.Find("[data-pass]").Length(); n != 1 {
		t.Fatalf("there are %d passes", n)
	}
	pass := page.Within("[data-pass]").AttrOr("data-pass", "")
	guest := page.Submit("Share").Within(".secret code").Words()
	code := visitor.Get(guest).Says("Pass for Gus", "You can get in").Lacks("Tenant1", s.gateCodeOf(unit)).Within(".digits").Words()
	visitor.Get(s.admin.Post("/passes/" + pass + "/link").Within(".secret code").Words()).Says(code)
	for _, stranger := range []string{neighbour, guest} {
		visitor.Post(stranger + "/passes/" + pass + "/revoke").Expect(http.StatusNotFound).Lacks("Gus")
		visitor.Post(stranger + "/passes/" + pass + "/link").Expect(http.StatusNotFound)
	}
	visitor.Post(guest+"/passes", "name", "Friend").Expect(http.StatusNotFound)

	s.set(unit, s.owing(-9))
	visitor.Get(guest).Says("not working just now").Lacks(code, "$90.00", "overdue")
	visitor.Post(link+"/passes", "name", "Myself").Expect(http.StatusConflict).Says("only to a unit that is open").Lacks(s.gateCodeOf(unit))
	s.set(unit, s.paid())
	visitor.Get(link).Submit("End pass").Lacks("Gus")
	visitor.Get(guest).Expect(http.StatusNotFound)
	s.site.Deliver()
	ofPass := slices.DeleteFunc(r.answer(http.StatusOK, ""), func(call hookCall) bool { return !strings.Contains(string(call.Data), pass) })
	if got := fmt.Sprint(typesOf(ofPass)); got != "[key.granted key.revoked key.granted key.revoked]" {
		t.Errorf("the pass's events were %s", got)
	}
	s.expectDescribed(ofPass)

	for n := range portal.MaxGuests {
		visitor.Post(link+"/passes", "name", fmt.Sprint("Guest ", n)).Expect(http.StatusOK)
	}
	visitor.Post(link+"/passes", "name", "One more").Expect(http.StatusConflict).Says("3 guests at a time")
}

func TestAGateInTroubleIsAnnouncedOnce(t *testing.T) {
	s := newTelling(t, 0).withKeypad()
	manager, r, unit := s.User(s.company, permission.Manager), s.addReceiver("ledger"), s.rent(1, fact.Update{})
	s.expectAlert("")
	r.answer(http.StatusOK, "")
	s.site.Advance(25 * time.Hour) // and nobody has put the code on the keypad
	s.expectAlert("Wharf Street: The keypad of Front gate is out of step", manager)
	s.site.Advance(time.Hour)
	s.expectAlert("")
	s.set(unit, fact.Update{Occupied: fact.Set(false)})
	s.expectAlert("Wharf Street: The keypad of Front gate is no longer in trouble", manager)
	calls := slices.DeleteFunc(r.answer(http.StatusOK, ""), func(call hookCall) bool { return !strings.HasPrefix(call.Type, "gate.") })
	if got := fmt.Sprint(typesOf(calls)); got != "[gate.troubled gate.recovered]" {
		t.Errorf("the events were %s", got)
	}
	s.expectDescribed(calls)
}

func TestGuestPagesInABrowser(t *testing.T) {
	s := newTelling(t, 0).withKeypad()
	phone := s.site.Visitor().Browser()
	s.allowGuests()
	phone.Visit(strings.TrimPrefix(s.linkFor(s.rent(1, fact.Update{})), s.site.URL)).Press("Let someone else in").Type("name", "Gus Farrow").
		Press("Give a pass").See("no end date").Press("Let someone else in").Inspect("own-guests").Press("Share").See("Send this to Gus").Inspect("own-share")
	phone.Visit(strings.TrimPrefix(harness.Eval[string](phone, `document.querySelector(".secret").innerText`), s.site.URL)).See("Pass for Gus").Inspect("own-pass")
}
