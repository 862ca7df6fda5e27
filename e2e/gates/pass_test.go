package gates

import (
	"net/http"
	"slices"
	"testing"
	"time"
)

func TestAContractorOpensTheGateAndOnlyEmptyUnits(t *testing.T) {
	eachVendor(t, func(s *site) {
		const code = "71524600"
		s.post("A3", "/lock", "serial", "L-3")
		form := s.admin.Get(s.passesPath()).Follow("Contractor's pass")
		form.Submit("Give pass", "name", "Rue Roofing").Rejects("until", "Say when it ends")
		form.Submit("Give pass", "name", "Rue Roofing", "until", "2027-03-12 17:00", "units", "A1").Rejects("units", "may hold somebody's goods")
		form.Submit("Give pass", "name", "Rue Roofing", "until", "2027-03-12 17:00", "units", "Z9").Rejects("units", "no unit named Z9")
		form.Submit("Give pass", "name", "Rue Roofing", "until", "2027-03-12 17:00", "zones", "").Rejects("zones", "at least one zone")
		form.Submit("Give pass", "name", "Rue Roofing", "until", "2027-03-12 17:00", "units", "a3", "code", code).Says(code)
		s.holds(adaCode, boCode, code)
		s.unitPage("A3").Within("#openers").Says("Rue Roofing")

		gil := s.unitPage("A3").Follow("Move in").Submit("Move in", "first_name", "Gil", "phone", "202-555-0149").Within("#gate-code").Words()
		s.unitPage("A3").Within("#openers").Lacks("Rue Roofing")
		s.holds(adaCode, boCode, code, gil)
		s.Advance(5 * time.Hour)
		s.holds(adaCode, boCode, gil)
		s.admin.Get(s.passesPath()).Lacks("Rue Roofing").Follow("Ended").Says("Rue Roofing", "Expired")
	})
}

func TestAnAuctionRunsFromItsDateToAnEmptyUnit(t *testing.T) {
	s := newSite(t).connect(viaOpenTech)
	s.addTenants(1)
	s.admin.Post(s.unitPath("A2")+"/passes", "kind", "buyer", "name", "Dee Marsh").Expect(http.StatusConflict).Says("not in auction")
	for _, unit := range []string{"A1", "A2", "B1"} {
		s.post(unit, "/auction")
	}
	s.unitPage("A2").Lacks("Let in").Within("#auction").Follow("date").Submit("Save", "sale_date", "2027-03-27").Within("#auction").Says("Mar 27, 2027")
	s.post("B1", "/sale", "sale_date", "2027-03-20")
	sorted := s.admin.Get("/units?state=auction").Follow("Sale")
	if got := sorted.Texts("tbody th a"); !slices.Equal(got, []string{"B1", "A2", "A1"}) {
		t.Errorf("by sale date the units are %v", got)
	}
	sorted.Within(`tr:contains("B1") .sale-date`).Says("20")

	s.post("A1", "/passes", "kind", "buyer", "name", "Eli Stone", "code", "82635711")
	s.post("A2", "/passes", "kind", "buyer", "name", "Dee Marsh", "code", "71524600")
	s.post("A2", "/passes", "kind", "guest", "name", "Cy Fenn", "code", "60413599")
	s.holds("71524600", "82635711")
	s.unitPage("A2").Within("#openers").Says("Dee Marsh").Lacks("Cy Fenn", "Bo Fenn")

	s.post("A1", "/auction/clear")
	s.post("A2", "/emptied")
	s.holds(adaCode)
	s.unitPage("A2").Says("Vacant").Lacks("Sale date")
	s.post("A2", "/move-in", "first_name", "Gil", "phone", "202-555-0149")
	s.post("A2", "/auction")
	s.holds(adaCode)
	s.unitPage("A2").Within("#auction").Lacks("Mar 27")
}

func TestAPassIsRefusedTimesThatCouldNotWork(t *testing.T) {
	s := newSite(t)
	give := s.admin.Get(s.unitPath("A1") + "/passes")
	give.Submit("Give pass", "name", "").Rejects("name", "Enter the name")
	give.Submit("Give pass", "name", "Cy", "until", "2027-03-01 09:00").Rejects("until", "has passed")
	give.Submit("Give pass", "name", "Cy", "from", "2027-03-20 09:00", "until", "2027-03-19 09:00").Rejects("until", "after it starts")
	give.Submit("Give pass", "name", "Cy", "code", boCode).Rejects("code", "Somebody else")
	s.admin.Get(s.passesPath()).Says("No passes")
}
