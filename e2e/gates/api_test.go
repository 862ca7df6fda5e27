package gates

import (
	"strings"
	"testing"
	"time"
)

func TestTheAPIListsEntryPointsAndTheirCodes(t *testing.T) {
	s := newSite(t)
	s.post("A1", "/passes", "kind", "guest", "name", "=Cy, Quill", "code", "00413599", "until", "2027-03-12 17:00")
	s.post("A1", "/passes", "kind", "guest", "name", "Not Yet", "from", "2027-04-01 09:00")
	s.lockOut("A2")
	locked := s.Location(s.company, "Quay")
	software := s.api("gates:read")

	software.Get("/entry-points?filter[location]="+s.at.ULID).Is(200, "data.#", "1", "data.0.id", s.keypad.ULID, "data.0.name", "Main gate",
		"data.0.type", "gate", "data.0.location_id", s.at.ULID, "data.0.has_keypad", "true")
	lock := software.Get("/entry-points?filter[location]="+locked.ULID).Is(200, "data.0.has_keypad", "false").At("data.0.id")
	software.Get("/entry-points/" + lock + "/codes").Is(404)

	codes := "/entry-points/" + s.keypad.ULID + "/codes"
	software.Get(codes).Is(200, "data.#", "2",
		"data.0", `{"code":"`+adaCode+`","name":"Ada Quill","kind":"tenant","units":["A1"],"until":null,"access_hours":null}`,
		"data.1.code", "00413599", "data.1.kind", "guest", "data.1.until", "2027-03-12T23:00:00Z")
	csv := software.Get(codes + "?format=csv").Is(200)
	want := "code,name,kind,units,until,access_hours\n" + adaCode + ",Ada Quill,tenant,A1,,\n00413599,\"'=Cy, Quill\",guest,A1,2027-03-12T23:00:00Z,\n"
	if string(csv.Body) != want || !strings.HasPrefix(csv.Header.Get("Content-Type"), "text/csv") {
		t.Errorf("got %s:\n%s", csv.Header.Get("Content-Type"), csv.Body)
	}
	software.Get(codes+"?format=csv", "If-None-Match", csv.Header.Get("ETag")).Is(304)
	software.Get(codes + "?format=xml").Names("format")

	s.Clock.Advance(5 * time.Hour) // and the clock has yet to end the pass
	software.Get(codes+"?format=csv", "If-None-Match", csv.Header.Get("ETag")).Is(200)
	software.Get(codes).Is(200, "data.#", "1")
	s.api("tenants:read").Get(codes).Is(403)
}

func TestAPassTokenGetsKeysOnlyWhileThePassDoes(t *testing.T) {
	s := newSite(t)
	s.post("A2", "/lock", "serial", "L-2")
	s.post("A2", "/passes", "kind", "guest", "name", "Cy Fenn", "code", "60413599", "email", "cy@example.test", "until", "2027-03-12 12:10")
	server := s.api("tenants:read", "tenants:auth")
	listed := server.Get("/passes").Is(200, "data.#", "1", "data.0.kind", "guest", "data.0.status", "active",
		"data.0.unit_id", s.unit("A2").ULID, "data.0.email", "cy@example.test")
	s.expectNoneInTheClear("the list of passes", string(listed.Body), "60413599")

	server.Send("POST /auth/tenant-tokens", `{"pass_id": "`+s.unit("A2").ULID+`"}`).Is(404)
	guest := server.With(server.Send("POST /auth/tenant-tokens", `{"pass_id": "`+listed.At("data.0.id")+`"}`).Is(200).At("data.token"))
	keys := guest.Get("/access").Is(200, "data.units.#", "1", "data.units.0.bundles.#", "1", "data.units.0.access_expires_at", "2027-03-12T18:10:00Z")
	if strings.Contains(string(keys.Body), "Bo Fenn") {
		t.Errorf("a guest is told about the tenant: %s", keys.Body)
	}
	guest.Get("/passes").Is(403)

	s.lockOut("A2")
	guest.Get("/access").Is(200, "data.units.#", "0")
	s.letBack("A2")
	guest.Get("/access").Is(200, "data.units.#", "1")
	s.unitPage("A2").Submit("Revoke")
	guest.Get("/access").Is(200, "data.units.#", "0")
	server.Get("/passes").Is(200, "data.0.status", "revoked")
}
