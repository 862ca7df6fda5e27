package api_test

import (
	"fmt"
	"testing"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

func TestCreateUnit(t *testing.T) {
	w := newWorld(t)
	w.Send("POST /units", `{"name": "C14", "external_unit_id": "U1", "colour": "red"}`).Is(201,
		"data.unit_name", "C14", "data.crm_unit_id", "U1", "data.external_unit_id", "U1", "data.location_id", w.north.ULID,
		"data.pms_location_code", "north", "data.access_state", "vacant", "data.access_reason", "null", "data.balance_due", "0.00",
		"data.source_type", "push", "data.source_identifier", "Keystone", "data.last_synced_at", "2026-06-15T18:00:00Z",
		"meta.warnings", `["Ignored the unknown field colour."]`)
	w.Send("POST /units", `{"name": "C15"}`).Is(201, "data.crm_unit_id", "null")
	w.Send("POST /units", `{"name": "C16", "crm_unit_id": "U1"}`).Is(409, "code", "external_unit_id_conflict")

	w.site("south")
	w.Send("POST /units", `{"name": "C16"}`).Names("location_id")
	w.Send("POST /units", `{"name": "C16", "pms_location_code": "west"}`).Names("pms_location_code")
	w.Send("POST /units", `{"name": "C16", "crm_unit_id": "U1", `+at("south")+`}`).Is(409, "code", "external_unit_id_conflict")
	w.Get("/units").Is(200, "meta.pagination.total", "2")
}

func TestLeftOutKeepsAndNullClears(t *testing.T) {
	w := newWorld(t)
	unit := w.push("U1", rentedBy("T1"))
	w.Send("PATCH "+unit, `{"balance_due": "120.5", "paid_through_date": "2026-05-31", "status_raw": "Late", "auction": false, "pms_auction": false}`).Is(200,
		"data.balance_due", "120.50", "data.access_reason", "delinquent", "data.pms_status_raw", "Late")
	w.Send("PATCH "+unit, `{"lockout": true}`).Is(200,
		"data.balance_due", "120.50", "data.pms_lockout", "true", "data.lockout", "true", "data.access_reason", "pms_lockout")
	w.Send("PATCH "+unit, `{"pms_lockout": null, "paid_through_date": null, "pms_status_raw": null, "balance_due": -5}`).Is(200,
		"data.paid_through_date", "null", "data.status_raw", "null", "data.balance_due", "-5.00", "data.access_reason", "active")
	for _, field := range []string{"occupied", "tenant_id", "pms_tenant_id", "external_tenant_id", "move_in_date"} {
		w.Send("PATCH "+unit, fmt.Sprintf(`{%q: null}`, field)).Names(field)
	}
}

func TestTenancy(t *testing.T) {
	w := newWorld(t)
	unit := w.push("U1", `"pms_auction": true, "pms_unrentable": true`)
	put := "PUT " + unit + "/tenancy"
	ada := w.Send(put, `{"tenant": {"pms_tenant_id": "T1", "first_name": "Ada", "phone": "12025550143"}, "ledger_id": "L1",
		"move_in_date": "2026-06-16T02:30:00Z", "lock_exempt": true, "unit_name": "C14", "crm_unit_id": "U2", "balance_due": 10}`).Is(200,
		"data.occupied", "true", "data.move_in_date", "2026-06-15", "data.access_reason", "pms_exempt", "data.auction", "false",
		"data.unrentable", "false", "data.unit_name", "C14", "data.crm_unit_id", "U2", "data.external_tenant_id", "T1").At("data.tenant_id")
	w.Get("/tenants/"+ada).Is(200, "data.phone_number", "+12025550143")

	w.Send("PATCH "+unit, `{"pms_lockout": true, "paid_through_date": "2026-05-01"}`).Is(200)
	w.Send(put, `{"tenant_id": "`+ada+`"}`).Is(200, "data.access_reason", "pms_lockout", "data.balance_due", "10.00",
		"data.ledger_id", "L1", "data.move_in_date", "null", "data.lock_exempt", "false")
	w.Send(put, `{"pms_tenant_id": "T2", "move_in_date": "2026-06-16T00:00:00Z"}`).Is(200, "data.access_reason", "future_move_in",
		"data.next_change_at", "2026-06-16T05:00:00Z", "data.lockout", "false", "data.balance_due", "0.00", "data.paid_through_date", "null", "data.ledger_id", "null")

	w.Send(put, `{"tenant": {"first_name": "Nobody"}}`).Names("pms_tenant_id")
	w.Send(put, `{"pms_tenant_id": "T3", "tenant_id": "`+ada+`"}`).Names("tenant_id")
	w.Send(put, `{"pms_tenant_id": "T3", "tenant": {"external_tenant_id": "T4"}}`).Names("tenant.pms_tenant_id")
	w.Send(put, `{"pms_tenant_id": "T3", "tenant": {"phone": "555"}}`).Names("tenant.phone")
	w.push("U3")
	w.Send(put, `{"pms_tenant_id": "T3", "crm_unit_id": "U3"}`).Is(409, "code", "external_unit_id_conflict")

	for range 2 {
		w.Send("PATCH "+unit, `{"unrentable": true, "auction": true, "lockout": true, "lock_exempt": true, "status_raw": "Lien", "balance_due": 9}`).Is(200)
		w.Send("DELETE "+unit+"/tenancy", "").Is(200, "data.[access_state,occupied,tenant_id,pms_tenant_id,move_in_date,balance_due]", `["vacant",false,null,null,null,0.00]`,
			"data.[lockout,lock_exempt,auction,unrentable,status_raw]", "[false,false,false,false,null]")
	}
}

func TestOwnership(t *testing.T) {
	w := newWorld(t)
	pulled, pulledTenant := w.seed(domain.Pull, w.north, "P1")
	for request, body := range map[string]string{
		"PATCH " + pulled: `{"lockout": true}`, "PUT " + pulled + "/tenancy": `{"pms_tenant_id": "T1"}`, "DELETE " + pulled + "/tenancy": "",
		"PATCH " + pulledTenant: `{"first_name": "Eve", "external_tenant_id": "T1"}`, "POST /units": `{"name": "P1"}`,
	} {
		w.Send(request, body).Is(409, "code", "pull_owned")
	}
	w.Send("PATCH /units", bulk(`"crm_unit_id": "pms-P1"`, `"crm_unit_id": "U1", "unit_name": "p1"`)).Is(422, "data.errors.#.code", `["pull_owned","pull_owned"]`)
	equal(t, "the PMS's unit's version", w.unit(pulled).Version, 1)

	standalone, _ := w.seed(domain.Standalone, w.north, "S1")
	w.Send("PATCH "+standalone, `{"balance_due": 5}`).Is(200, "data.source_type", "push", "data.access_reason", "active")

	w.run(apply.Batch{Location: w.north.ID, Disconnect: domain.Push})
	w.Send("PATCH "+standalone, `{"balance_due": 6}`).Is(409, "code", "source_disconnected")
	w.site("south")
	w.Send("PATCH /units", bulk(`"crm_unit_id": "U1", `+at("north"), `"crm_unit_id": "U2", `+at("south"))).Is(200,
		"data.errors.0.code", "source_disconnected", "data.created", "1")

	w.run(apply.Batch{Location: w.north.ID, Changes: []apply.Change{{Unit: w.unit(standalone).ID, Listed: fact.Set(false)}}})
	for _, request := range []string{"GET " + standalone, "GET " + standalone + "/explanation", "PATCH " + standalone} {
		w.Send(request, "{}").Is(404)
	}
}

func TestListUnits(t *testing.T) {
	w := newWorld(t)
	south := w.site("south")
	var items []string
	for n := 10; n >= 1; n-- {
		items = append(items, fmt.Sprintf(`"crm_unit_id": "N%d", %s`, n, at("north")), fmt.Sprintf(`"crm_unit_id": "S%d", %s`, n, at("south")))
	}
	w.Send("PATCH /units", bulk(items...)).Is(200)
	w.push("S2", rentedBy("T1"), `"lockout": true`)

	w.Get("/units").Is(200, "data.#", "15", "meta.pagination", `{"current_page":1,"per_page":15,"total":20,"last_page":2}`)
	w.Get("/units?page=3&per_page=4").Is(200, "data.#.unit_name", `["N9","N10","S1","S2"]`)
	w.Get("/units?page=4&per_page=6").Is(200, "data.#.unit_name", `["S9","S10"]`)
	w.Get("/units?page=9&per_page=500").Is(200, "data", "[]", "meta.pagination.per_page", "100")
	w.Get("/units?filter[location]="+south.ULID).Is(200, "meta.pagination.total", "10", "data.0.unit_name", "S1")
	w.Get("/units?filter[external_location_code]=south&filter[access_state]=vacant").Is(200, "meta.pagination.total", "9")
	w.Get("/units?filter[access_reason]=pms_lockout").Is(200, "data.#.unit_name", `["S2"]`)
	w.Get("/units?filter[access_state]=none").Is(200, "meta.pagination.total", "0", "meta.pagination.last_page", "1")
	for query, field := range map[string]string{
		"page=0": "page", "page=99999999999999999999": "page", "per_page=x": "per_page", "filter[access_state]=open": "filter[access_state]",
		"filter[access_reason]=%ff": "filter[access_reason]", "filter[location]=%00": "filter[location]", "filter[location]=%zz": "query",
		"filter[location]=a&filter[pms_location_code]=b": "filter[location]",
	} {
		w.Get("/units?" + query).Names(field)
	}

	etag := w.Get("/units").Header.Get("ETag")
	w.Get("/units", "If-None-Match", `"other", W/`+etag).Is(304)
	w.push("N1", `"unrentable": true`)
	w.Get("/units", "If-None-Match", etag).Is(200)
}

func TestExplanation(t *testing.T) {
	w := newWorld(t)
	w.Get(w.push("U1", rentedBy("T1"), `"lockout": true`)+"/explanation").Is(200,
		"data.access_reason", "pms_lockout", "data.remedy", "Clear the lockout flag in the partner's system.", "data.today", "2026-06-15",
		`data.steps.#(result=="matched")#.step`, `["7"]`, `data.steps.#(result=="not_reached")#.step`, `["8","9","10"]`)
}
