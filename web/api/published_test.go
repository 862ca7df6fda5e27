package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

func TestMoneyIsRoundedToTheCent(t *testing.T) {
	w := newWorld(t)
	for sent, want := range map[string]string{
		"109.94999999999999": "109.95", `"109.94999999999999"`: "109.95", "1.1368683772161603e-13": "0.00", "-0.004": "0.00", "0.005": "0.01",
		"109.94999999999998863131622783839702606201171875": "109.95",
	} {
		unit := w.push("A1", rentedBy("T1"), `"balance_due": `+sent)
		w.Get(unit).Is(200, "data.balance_due", want)
		w.Send("PATCH "+unit, `{"balance_due": `+sent+`}`).Is(200, "data.balance_due", want)
		w.Send("PUT "+unit+"/tenancy", `{"pms_tenant_id": "T1", "balance_due": `+sent+`}`).Is(200, "data.balance_due", want)
	}
}

func TestATenantFilterNeverGivesAStranger(t *testing.T) {
	w := newWorld(t)
	w.push("A1", rentedBy("T1"), `"tenant": {"phone": "202-555-0143"}`)
	w.push("A2", rentedBy("T2"), `"tenant": {"phone": "202-555-0177"}`)
	for query, want := range map[string]string{
		"filter[phone_number]=%2B12025550177": `["T2"]`, "filter[phone_number]=(202)+555-0177": `["T2"]`, "phone_number=0143": `["T1"]`,
		"filter[phone_number]=999": "[]", "filter[phone_number]=%25": "[]", "filter[phone_number]=": "[]", "filter[external_tenant_id]=": "[]",
		"filter[type]=primary": `["T1","T2"]`, "filter[type]=secondary": "[]", "filter[phone_number][]=0177": "[]",
		"filter[phone_number]=0177&filter[external_tenant_id]=T1": "[]",
	} {
		w.Get("/tenants?"+query).Is(200, "data.#.pms_tenant_id", want)
	}
}

func TestAnUnknownFilterMatchesNothing(t *testing.T) {
	w := newWorld(t)
	w.push("A1", rentedBy("T1"))
	const warning = `["There is no filter filter[colour], so nothing matches."]`
	for _, list := range []string{"/units", "/tenants", "/access-logs", "/events"} {
		w.Get(list+"?filter[colour]=red").Is(200, "data", "[]", "meta.warnings", warning)
	}
	w.Get("/events?after=0&filter[colour]=red").Is(200, "meta.next_cursor", "0")
	w.SignIn("T1").Get("/access?filter[colour]=red").Is(200, "data.units", "[]", "meta.warnings", warning)
	w.Get("/units?_=17").Is(200, "data.#", "1", "meta.warnings", `["Ignored the unknown parameter _."]`)
}

func TestATenantHasTimesAndMemberships(t *testing.T) {
	w := newWorld(t)
	w.push("A1", rentedBy("T1"), `"tenant": {"first_name": "Ada"}`)
	south := w.site("south")
	w.push("S1", rentedBy("T1"), at("south"))
	w.seed(domain.Standalone, south, "S2")
	listed := w.Get("/tenants").Is(200, "data.#.memberships.#", "[2,2,1]", "data.0.memberships.1.[name,external_tenant_id,location_id,type,is_secondary]",
		`["Ada","T1","`+south.ULID+`","primary",false]`, "data.0.updated_at", "2026-06-15T18:00:00Z")
	w.partner(apitoken.Scopes, south).Get("/tenants").Is(200, "data.#.memberships.#", "[1,1]")

	w.Clock.Advance(time.Hour)
	w.Send("PATCH /tenants/"+listed.At("data.0.tenant_id"), `{"external_tenant_id": "T9"}`).Is(200,
		"data.[created_at,updated_at]", `["2026-06-15T18:00:00Z","2026-06-15T19:00:00Z"]`)
}

func TestAGateKeyExpiresOffline(t *testing.T) {
	w := newWorld(t)
	w.fitLock(w.push("A1", rentedBy("T1")), "L1")
	w.SignIn("T1").Get("/access").Is(200,
		"data.entry_points.0.[offline_access_mode,is_remotely_openable,access_state,access_reason,access_hours]", `["server_expiry",false,null,null,null]`,
		"data.units.0.[access_hours,bundles.0.closed_at]", "[null,null]")

	w.write(func(tx *store.Tx) error {
		zones, err := tx.Zones(w.north.ID)
		if err != nil {
			return err
		}
		zones[0].AccessStart, zones[0].AccessEnd = "06:00", "22:00"
		return tx.UpdateZone(&zones[0])
	})
	const hours = `{"start":"06:00","end":"22:00"}`
	w.SignIn("T1").Get("/access").Is(200, "data.entry_points.0.access_hours", hours, "data.units.0.access_hours", hours)
}

func TestLogsByPerformerAndType(t *testing.T) {
	w := newWorld(t)
	lock, _ := w.fitLock(w.push("A1", rentedBy("T1"), `"tenant": {"first_name": "Ada", "last_name": "Lovell"}`), "L1")
	app, onLock := w.SignIn("T1"), "POST /locks/"+lock.ULID+"/logs"
	failure := func(length int) string {
		return fmt.Sprintf(`{"key": "lock.open_failure", "happened_at": "2026-06-15T17:00:00Z", "reason": %q}`, strings.Repeat("é", length))
	}
	const fields, want = "[created_at,effective_at,location_name,external_tenant_id]", `["2026-06-15T18:00:00Z","2026-06-15T17:00:00Z","north","T1"]`
	app.Send(onLock, failure(1001)).Names("reason")
	app.Send(onLock, failure(1000)).Is(201, "data."+fields, want)
	w.Get("/access-logs").Is(200, "data.0."+fields, want)
	w.staff(w.User(w.company, permission.Staff)).Send("POST /entry-points/"+app.Get("/access").At("data.entry_points.0.id")+"/logs",
		`{"key": "entry_point.open_successful"}`).Is(201, "data.external_tenant_id", "null")

	for query, want := range map[string]string{
		"filter[performer]=LOVE": `["tenant"]`, "filter[performer]=%25": "[]", "filter[log_type]=locks": `["tenant"]`, "filter[log_type]=entrypoints": `["staff"]`,
		"filter[log_type]=units": "[]", "filter[log_type]=entrypoints&filter[key]=lock.open_failure": "[]",
	} {
		w.Get("/access-logs?"+query).Is(200, "data.#.performer_type", want)
	}
	w.Get("/access-logs?filter[log_type]=doors").Names("filter[log_type]")
}

func TestAMoveInNeedsOnlyAPhone(t *testing.T) {
	w := newWorld(t)
	first, second := w.push("A1"), w.push("A2")
	const ada = `{"tenant": {"first_name": "Ada", "last_name": "Lovell", "phone": "202-555-0143"}}`
	id := w.Send("PUT "+first+"/tenancy", ada).Is(200, "data.access_reason", "active", "data.pms_tenant_id", "null").At("data.tenant_id")
	w.With(w.Send("POST /auth/tenant-tokens", `{"tenant_id": "`+id+`"}`).Is(200).At("data.token")).Get("/access").Is(200, "data.entry_points.#", "1")

	w.push("A1", `"occupied": true, "pms_tenant_id": null, "balance_due": 40`)
	w.push("A1", `"tenant": {"first_name": "Ada", "last_name": "Lovell", "email": "ada@example.test"}`)
	w.Get("/tenants/"+id).Is(200, "data.email", "ada@example.test")
	w.Send("PUT "+first+"/tenancy", ada).Is(200, "data.tenant_id", id, "data.balance_due", "40.00")
	w.Send("PUT "+second+"/tenancy", ada).Is(200, "data.tenant_id", id)

	other := w.Send("PUT "+first+"/tenancy", `{"tenant": {"first_name": "Ben", "last_name": "Ortiz", "phone": "202-555-0188"}}`).Is(200, "data.balance_due", "0.00")
	equal(t, "whether Ben got Ada's record", other.At("data.tenant_id") == id, false)
	w.Get("/tenants/"+id).Is(200, "data.first_name", "Ada")
}
