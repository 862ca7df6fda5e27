package api_test

import (
	"strings"
	"sync"
	"testing"

	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/store"
)

func TestEachItemStandsAlone(t *testing.T) {
	w := newWorld(t)
	adopted, _ := w.seed(domain.Standalone, w.north, "S1")
	w.push("known")
	w.site("south")
	w.Send("PATCH /units", bulk(
		`"crm_unit_id": "new", `+at("south"),
		`"crm_unit_id": "nowhere"`,
		`"external_unit_id": "known"`,
		`"crm_unit_id": "lost", `+at("west"),
		`"crm_unit_id": "adopted", "unit_name": "S1", `+at("north"),
		`"crm_unit_id": "phone", "tenant": {"phone": "12"}, `+rentedBy("T1")+`, `+at("north"),
	)).Is(200,
		"data.[total,created,updated,failed]", "[6,1,2,3]", "data.synced_at", "2026-06-15T18:00:00Z",
		"data.results.#.crm_unit_id", `["new","known","adopted"]`, "data.results.#.outcome", `["created","updated","updated"]`,
		"data.results.2.unit_id", idOf(adopted), "data.errors.#.external_unit_id", `["nowhere","lost","phone"]`,
		"data.errors.#.code", `["location_required","unknown_location","invalid_phone"]`)
	w.Get(adopted).Is(200, "data.source_type", "push", "data.access_reason", "active")
	w.Get("/units?filter[external_location_code]=south").Is(200, "data.#.unit_name", `["new"]`)

	equal(t, "the run", w.lastRun(), "V2Push by Keystone succeeded, 1 of 3 refused")
}

func TestARefusedPushLeavesItsRunAndNothingElse(t *testing.T) {
	w := newWorld(t)
	pulled, _ := w.seed(domain.Pull, w.north, "P1")
	activities := func() int {
		return len(read(w, func(tx *store.Tx) ([]domain.ListedActivity, error) {
			return tx.Activities(domain.Everything, store.ActivityFilter{}, 100)
		}))
	}
	before := activities()
	for i, c := range []struct {
		request, body string
		status        int
		cause         string
	}{
		{"PUT " + pulled + "/tenancy", `{"pms_tenant_id": "T1"}`, 409, "P1 is synced from a PMS"},
		{"PATCH /units", bulk(`"crm_unit_id": "pms-P1", ` + rentedBy("T1")), 422, "P1 is synced from a PMS"},
		{"PATCH /units", bulk(`"crm_unit_id": "U7", "tenant": {"phone": "12"}, ` + rentedBy("T1")), 422, "U7: "},
	} {
		w.Send(c.request, c.body, "Idempotency-Key", "never kept").Is(c.status)
		if runs := w.runs(); len(runs) != i+1 || !strings.Contains(runs[0].Error, c.cause) {
			t.Fatalf("after %s, the runs are %+v", c.request, runs)
		}
		equal(t, "the run", w.lastRun(), "V2Push by Keystone failed, 1 of 1 refused")
	}
	equal(t, "activities", activities(), before)
	w.Get("/units").Is(200, "data.#.pms_tenant_id", `["pms-ada"]`)
	w.Get("/tenants").Is(200, "data.#.external_tenant_id", `["pms-ada"]`)
}

func TestAnIDBelongsToOneUnitInTheCompany(t *testing.T) {
	w := newWorld(t)
	w.push("U1")
	south := w.site("south")
	w.Send("PATCH /units", bulk(`"crm_unit_id": "U1", `+at("south"))).Is(422,
		"code", "no_units_applied", "data.failed", "1", "data.errors.0.code", "external_unit_id_conflict")
	w.partner(apitoken.Scopes, south).Send("PATCH /units", bulk(`"crm_unit_id": "U1"`)).Is(422, "data.errors.0.unit_id", "null")

	var both sync.WaitGroup
	for _, code := range []string{"north", "south", "north", "south"} {
		both.Go(func() { w.Send("PATCH /units", `{"units": [{"crm_unit_id": "U2"}], `+at(code)+`}`) })
	}
	both.Wait()
	w.Get("/units").Is(200, "meta.pagination.total", "2")
}

func TestBulkOccupancy(t *testing.T) {
	w := newWorld(t)
	unit := w.push("U1", `"occupied": true`)
	w.Get(unit+"/explanation").Is(200, "data.access_state", "vacant", `data.steps.#(result=="matched").step`, "4b")
	w.Send("PATCH /units", bulk(`"crm_unit_id": "U1", "tenant": {"first_name": "Ada"}`)).Names("units.0.pms_tenant_id")

	w.push("U1", `"pms_tenant_id": "T1", "balance_due": 40, "ledger_id": "L1"`)
	w.Get("/tenants").Is(200, "data.#.external_tenant_id", `["T1"]`, "data.0.first_name", "null")
	w.push("U1", `"tenant": {"first_name": "Ada"}`, `"unit_name": null`)
	w.Get("/tenants").Is(200, "data.#.first_name", `["Ada"]`)
	w.Get(unit).Is(200, "data.access_reason", "active", "data.balance_due", "40.00", "data.unit_name", "U1")

	w.push("U1", `"unrentable": true, "lockout": true`)
	w.push("U1", `"occupied": false`)
	w.Get(unit).Is(200, "data.[access_state,pms_tenant_id,balance_due,ledger_id,lockout]", `["vacant",null,0.00,null,false]`)
	w.push("U1", `"unrentable": true`)
	w.push("U1", `"occupied": false`)
	w.Get(unit).Is(200, "data.access_state", "unrentable") // it was not a move-out
}

// badBodies are refused whole by PATCH /units, for the field named. They also seed the fuzz test.
var badBodies = map[string]string{
	`[]`: "body", `null`: "body", `{}`: "units", `{"units": []}`: "units", `{"units": {}}`: "units", `{"units": [7]}`: "units.0", `{"units": [null]}`: "units.0",
	`{"units": [` + strings.Repeat("{},", 500) + `{}]}`: "units",
	second(`"unit_name": "A"`):                          "units.1.crm_unit_id",
	second(`"crm_unit_id": " "`):                        "units.1.crm_unit_id",
	second(`"crm_unit_id": 7`):                          "units.1.crm_unit_id",
	second(`"external_unit_id": "good"`):                "units.1.crm_unit_id",

	flawed(`"occupied": "yes"`):                                               "units.1.occupied",
	flawed(`"lockout": 1`):                                                    "units.1.lockout",
	flawed(`"balance_due": true`):                                             "units.1.balance_due",
	flawed(`"balance_due": ""`):                                               "units.1.balance_due",
	flawed(`"balance_due": "$5"`):                                             "units.1.balance_due",
	flawed(`"balance_due": 1e999999999`):                                      "units.1.balance_due",
	flawed(`"balance_due": 100000000`):                                        "units.1.balance_due",
	flawed(`"balance_due": 1e9`):                                              "units.1.balance_due",
	flawed(`"paid_through_date": "2026-02-30"`):                               "units.1.paid_through_date",
	flawed(`"move_in_date": 20260101`):                                        "units.1.move_in_date",
	flawed(`"move_in_date": "9999-12-31T23:00:00-12:00"`):                     "units.1.move_in_date",
	flawed(`"unit_name": "` + "\xff" + `"`):                                   "units.1.unit_name",
	flawed(`"unit_name": "\ud800"`):                                           "units.1.unit_name",
	flawed(`"unit_name": "a\u0000"`):                                          "units.1.unit_name",
	flawed(`"ledger_id": "` + strings.Repeat("é", 256) + `"`):                 "units.1.ledger_id",
	flawed(`"tenant": []`):                                                    "units.1.tenant",
	flawed(`"tenant": {"phone": 2025550143}`):                                 "units.1.tenant.phone",
	flawed(`"location_id": "A", "pms_location_code": "B"`):                    "units.1.location_id",
	flawed(`"extra": "` + "\xff" + `"`):                                       "units.1.extra",
	flawed(`"` + "\xff" + `": 1`):                                             "body",
	flawed(`"extra": ` + strings.Repeat("[", 500) + strings.Repeat("]", 500)): "units.1.extra",
}

func second(item string) string  { return bulk(`"crm_unit_id": "good"`, item) }
func flawed(field string) string { return second(`"crm_unit_id": "bad", ` + field) }

func TestBadInputNamesItsFieldAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	for body, field := range badBodies {
		w.Send("PATCH /units", body).Names(field)
	}
	w.Send("PATCH /units", flawed(`"lockout": true, "pms_lockout": false`)).Is(422, "errors.@keys", `["units.1.lockout","units.1.pms_lockout"]`)
	for _, body := range []string{"", "{", `{"units": []} x`, strings.Repeat("[", 100_000)} {
		w.Send("PATCH /units", body).Is(400, "code", "malformed_json")
	}
	w.Send("PATCH /units", flawed(`"extra": "`+strings.Repeat("x", 2<<20)+`"`)).Is(413, "code", "body_too_large")
	w.Get("/units/%00%ff").Is(404)
	w.Get("/units").Is(200, "data", "[]")
	equal(t, "runs", len(w.runs()), 0)

	w.Send("PATCH /units", flawed(`"ledger_id": "`+strings.Repeat("é", 255)+`", "extra": "[[[[[[[[[[[[[[[[[[\"[["`)).Is(200,
		"meta.warnings", `["Ignored the unknown field units.1.extra."]`)
}
