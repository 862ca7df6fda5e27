package gates

import (
	"net/http"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/web/dashboard"
)

func TestACodeRestsAfterAMoveOutAndComesBackWithItsUndoing(t *testing.T) {
	eachVendor(t, func(s *site) {
		s.post("A2", "/passes", "kind", "guest", "name", "Cy Fenn", "code", "60413599")
		s.post("A2", "/move-out")
		s.holds(adaCode)
		s.setCode("A1", boCode).Rejects("code", "90 days")
		s.post("A2", "/move-out/undo")
		s.holds(adaCode, boCode, "60413599")

		s.post("A2", "/move-out")
		s.Advance(90 * 24 * time.Hour)
		s.admin = s.As(s.company, permission.Admin)
		s.setCode("A1", boCode).Says(boCode)
		s.holds(boCode)
	})
}

func TestACodeGoesWithATransfer(t *testing.T) {
	eachVendor(t, func(s *site) {
		s.unitPage("A1").Follow("Transfer to another unit").Submit("Transfer", "to", "A3").Expect(http.StatusOK)
		s.holds(adaCode, boCode)
		s.lockOut("A3")
		s.holds(boCode)
	})
}

func TestAMergeKeepsTheChosenCodeAndEitherUnitOpensTheGate(t *testing.T) {
	eachVendor(t, func(s *site) {
		generated := s.unitPage("A3").Follow("Move in").Submit("Move in", "first_name", "Adaline", "phone", "202-555-0149").Within("#gate-code").Words()
		s.holds(adaCode, boCode, generated)
		s.admin.Get("/tenants/" + s.tenant("A1").ULID + "/merge?into=" + s.tenant("A3").ULID).Submit("Merge").Says("Merged.")
		s.holds(adaCode, boCode)
		s.unitPage("A3").Within("#gate").Submit("Show").Says(adaCode)

		s.lockOut("A1")
		s.holds(adaCode, boCode)
		s.unitPage("A1").Within("#gate").Says("Allowed for another unit")
		s.unitPage("A3").Within("#gate").Says("Works, as last read")
		s.lockOut("A3")
		s.holds(boCode)
		s.letBack("A1")
		s.post("A3", "/move-out")
		s.holds(adaCode, boCode)
	})
}

func TestACodeIsCheckedAndShownOnlyOnSite(t *testing.T) {
	s := newSite(t)
	s.setCode("A1", "123").Rejects("code", "4 to 10 digits")
	s.setCode("A1", "12a456").Rejects("code", "only digits")
	s.setCode("A1", "*0042#").Within("#gate-code").Says("0042")
	s.admin.NoRedirects().Post("/tenants/"+s.tenant("A1").ULID+"/code", "code", "").Expect(http.StatusSeeOther)
	if code := s.unitPage("A1").Within("#gate").Says("generated").Submit("Show").Within("#gate-code").Words(); len(code) != 6 {
		t.Errorf("generated %q", code)
	}
	s.As(s.company, permission.Support).Get(s.unitPath("A1")).Within("#gate").Lacks("Show")
}

func TestAnInventedLockBecomesAKeypad(t *testing.T) {
	s := newSite(t)
	s.at = s.Location(s.company, "Quay")
	s.importRoll("A1,Ada Quill,0,2099-12-31," + adaCode + "\nA2,Bo Fenn,80,2027-01-31," + boCode + "\nA3,Cy Marsh,0,2099-12-31,\n")
	list := "/locations/" + s.at.ULID + "/keypads"
	s.admin.Get(list).Says("No keypads", "Does Front gate have a keypad?").Follow("Make it a keypad").Submit("keypad").Expect(http.StatusOK)
	s.admin.Get(list).Lacks("have a keypad?").Says("3 to do")
	s.keypad = s.status().Keypad
	s.toDo("Remove", "Add", "Add")
	s.unitPage("A3").Says("Permitted").Within("#gate").Says("generated")
}

func TestSetupAsksWhatTheGateHasAndInventsNothing(t *testing.T) {
	t.Parallel()
	for has, keypads := range map[string]int{"keypad": 1, "none": 0} {
		install := harness.Start(t)
		token, err := install.Locations.SetupToken(t.Context())
		install.Must(err)
		install.Visitor().Get(dashboard.SetupPath(token)).Says("What does the gate have?").Submit("Set up Hasp", "company", "Harbor Storage", "name", "Wharf",
			"timezone", "UTC", "grace_period_days", "5", "email", "owner@example.test", "password", "a long enough password", "gate", has).Says("Hasp is set up")
		points, _, err := install.Gates.EntryPoints(t.Context(), domain.Everything, domain.LocationRef{}, domain.Page{})
		install.Must(err)
		if len(points) != keypads || keypads > 0 && (!points[0].Found.HasKeypad || points[0].Found.LockID != 0) {
			t.Errorf("with %s, setup made %+v", has, points)
		}
	}
}
