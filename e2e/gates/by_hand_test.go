package gates

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"hasp/internal/identity/permission"
)

// toDo checks the steps on the by-hand list, in order.
func (s *site) toDo(steps ...string) {
	s.T.Helper()
	if got := s.page().Texts("#differences [data-step] .badge"); !slices.Equal(got, steps) {
		s.T.Fatalf("the list has %v, want %v: %s", got, steps, s.page().Words())
	}
}

func TestTheByHandListFollowsEachChangeUntilItIsTicked(t *testing.T) {
	s := newSite(t)
	s.toDo("Add", "Add")
	s.admin.Get("/locations/"+s.at.ULID+"/walk").Within("#keypads").Says("Main gate", "2 to do")
	s.page().Lacks(adaCode).Submit("All of these are already on the keypad").Says("All ticked")
	s.unitPage("A1").Within("#gate").Says("Hasp cannot check the keypad")

	s.setCode("A1", "13572468")
	s.Advance(12 * time.Hour)
	s.admin = s.As(s.company, permission.Manager)
	s.toDo("Remove", "Change")
	s.unitPage("A2").Says("Denied, but the gate still has their code")
	s.page().Lacks(boCode).Submit("Show codes").Says(boCode, adaCode, "13572468").Within(`[data-step="remove"]`).Submit("Done")
	s.toDo("Change")
	s.unitPage("A2").Lacks("still has their code")
	s.admin.Get("/activity").Says("Removed the code of Bo Fenn at Main gate, by hand", "Was shown the codes")

	s.admin.Get("/attention").Lacks("Main gate")
	s.Advance(12 * time.Hour)
	s.admin = s.As(s.company, permission.Manager)
	s.admin.Get("/attention").Says("Main gate is out of step")
	s.page().Lacks("13572468").Submit("Done").Says("All ticked")
}

func TestATickOnAnOldPageConfirmsNothing(t *testing.T) {
	s := newSite(t)
	old := s.page()
	s.setCode("A1", "13572468")
	old.Within(`li:contains("Ada Quill")`).Submit("Done").Expect(http.StatusConflict).Says("nothing was ticked")
	old.Submit("All of these are already on the keypad").Expect(http.StatusConflict)
	s.toDo("Change", "Add")
}

func TestAnImportedCodeIsTakenOffThoughNobodyTickedItOn(t *testing.T) {
	s := newSite(t)
	s.importRoll("B1,Cy Marsh,90,2027-01-31,60413599\n")
	s.toDo("Remove", "Add", "Add")
	s.lockOut("A2")
	s.post("A1", "/move-out")
	s.toDo("Remove", "Remove", "Remove")
	s.letBack("A2")
	s.toDo("Remove", "Remove", "Confirm")
	s.page().Within(`li:contains("Bo Fenn")`).Submit("Done")
	s.toDo("Remove", "Remove")
}

func TestAPassThatHasEndedIsShownUntilItsCodeIsOffTheKeypad(t *testing.T) {
	s := newSite(t)
	s.post("A1", "/passes", "kind", "guest", "name", "Cy Quill")
	s.page().Submit("All of these are already on the keypad")
	s.unitPage("A1").Submit("Revoke")
	paths := []string{s.unitPath("A1"), "/tenants/" + s.tenant("A1").ULID, s.passesPath()}
	for _, path := range paths {
		s.admin.Get(path).Within("[data-pass]").Says("Cy Quill", "Revoked", "Main gate still has the code")
	}
	s.unitPage("A1").Within("#openers").Lacks("Cy Quill")
	s.page().Submit("Done")
	for _, path := range paths {
		s.admin.Get(path).Lacks("still has the code")
	}
}

func TestCollectingTheListConfirmsIt(t *testing.T) {
	s := newSite(t)
	codes, software := "/entry-points/"+s.keypad.ULID+"/codes", s.api("gates:read")
	software.Get(codes).Is(200, "data.#", "2")
	s.toDo("Add", "Add") // a fetch says nothing of a keypad that is kept by hand

	s.page().Follow("Change link").Submit("Continue", "link", "list").Says(codes, "2 waiting")
	tag := software.Get(codes).Header.Get("ETag")
	s.page().Says("Collected")
	s.Advance(2 * time.Minute)
	software.Get(codes, "If-None-Match", tag).Is(304)

	s.lockOut("A2")
	s.Advance(5 * time.Minute)
	s.admin.Get("/attention").Says("Main gate is out of step")
	software.Get(codes, "If-None-Match", tag).Is(200, "data.#.code", `["`+adaCode+`"]`)
	s.admin.Get("/attention").Lacks("Main gate")
}
