package api_test

import (
	"testing"

	"hasp/internal/domain"
)

func TestAPartnersTenantIsOnePersonEverywhere(t *testing.T) {
	w := newWorld(t)
	w.push("U1", rentedBy("T1"), `"tenant": {"first_name": "Ada", "last_name": "Lovell", "phone": "(202) 555-0143"}`)
	w.push("U2", rentedBy("T2"))
	w.site("south")
	w.push("U3", rentedBy("T1"), at("south"))
	w.push("U4", rentedBy("T3"), at("south"))

	w.Get("/tenants?per_page=3&page=2").Is(200, "data.#.pms_tenant_id", `["T3"]`, "meta.pagination.total", "4")
	ada := "/tenants/" + w.Get("/tenants?filter[external_tenant_id]=T1&filter[external_location_code]=south").Is(200,
		"data.#", "1", "data.0.[first_name,phone_number,external_location_code,type]", `["Ada","+12025550143","south","primary"]`).At("data.0.tenant_id")

	w.Send("PATCH "+ada, `{"external_tenant_id": "T2"}`).Is(409, "code", "external_tenant_id_conflict")
	w.Send("PATCH "+ada, `{"phone": "12"}`).Names("phone")
	w.Send("PATCH "+ada, `{"last_name": null, "phone": "442079460958", "external_tenant_id": "T9"}`).Is(200,
		"data.[first_name,last_name,phone_number,pms_tenant_id]", `["Ada",null,"+442079460958","T9"]`)
	w.Get("/tenants?filter[pms_tenant_id]=T9").Is(200, "data.#.phone_number", `["+442079460958","+442079460958"]`)
	w.Get("/units").Is(200, "data.#.pms_tenant_id", `["T9","T2","T9","T3"]`)
	w.Send("PATCH /tenants/"+w.Get("/tenants?filter[pms_tenant_id]=T2").At("data.0.tenant_id"), `{"external_tenant_id": "T3"}`).Is(409)
}

func TestClaimingATenantNeedsTheirPhone(t *testing.T) {
	w := newWorld(t)
	_, ada := w.seed(domain.Standalone, w.north, "S1")
	w.Send("PATCH "+ada, `{"external_tenant_id": "T1"}`).Is(409, "code", "claim_phone_required")
	w.Send("PATCH "+ada, `{"external_tenant_id": "T1", "phone": "202-555-0199"}`).Is(409, "code", "claim_phone_mismatch")
	w.Get(ada).Is(200, "data.external_tenant_id", "null", "data.phone_number", "+12025550143")
	w.Send("PATCH "+ada, `{"external_tenant_id": "T1", "phone": "202.555.0143"}`).Is(200, "data.external_tenant_id", "T1")
	w.SignIn("T1").Get("/access").Is(200, "data.units.#.unit_name", `["S1"]`)
}
