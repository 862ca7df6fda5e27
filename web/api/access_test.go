package api_test

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"hasp/internal/app/apptest"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/account"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
	"hasp/web"
	"hasp/web/api/apitest"
)

func (w *world) signIn(user domain.User, password, code string) apitest.Reply {
	return w.With("").Send("POST /auth/tokens", fmt.Sprintf(`{"grant": "password", "email": %q, "password": %q, "code": %q}`, user.Email, password, code))
}

func (w *world) staff(user domain.User) apitest.Client {
	return w.With(w.signIn(user, apptest.Password, "").Is(200, "data.user.id", user.ULID, "data.user.type", "staff").At("data.token"))
}

func TestOnlyTheFetchingTokenOpensAKey(t *testing.T) {
	w := newWorld(t)
	unit := w.push("C14", rentedBy("T1"))
	w.push("C15", rentedBy("T1"), `"lockout": true`)
	lock, secret := w.fitLock(unit, "L1")
	app, other := w.SignIn("T1"), w.SignIn("T1")
	w.Clock.Advance(time.Minute)

	first := app.Get("/access").Is(200, "data.timezone", "America/Chicago", "data.zones", "[]",
		"data.units.#.access_reason", `["active","pms_lockout"]`, "data.units.1.bundles", "[]",
		"data.units.0.access_expires_at", "2026-06-16T02:00:00Z", "data.units.0.bundles.0.lock.[id,serial_number]", fmt.Sprintf(`[%q,"L1"]`, lock.ULID),
		"data.entry_points.#.name", `["Front gate"]`, "data.entry_points.0.zones.0.[display_name,access_start_time]", `["Main",null]`)
	envelope := first.At("data.units.0.bundles.0.lock.key")
	opened, err := app.Open(envelope)
	w.Must(err)
	equal(t, "the key", opened, secret)
	if _, err := other.Open(envelope); err == nil {
		t.Error("another token opened the envelope")
	}

	etag := first.Header.Get("ETag")
	equal(t, "caching", app.Get("/access", "If-None-Match", etag).Is(304).Header.Get("Cache-Control"), "private, no-cache")
	other.Get("/access", "If-None-Match", etag).Is(200)
	w.Send("DELETE "+unit+"/tenancy", "").Is(200)
	app.Get("/access", "If-None-Match", etag).Is(200, "data.entry_points", "[]")
	w.push("C15", `"occupied": false`)
	app.Get("/access").Is(200, "data.units", "[]")

	w.Clock.Advance(14 * time.Minute)
	app.Get("/access").Is(401)
}

func TestAKeptKeyDoesNotOutliveGrace(t *testing.T) {
	w := newWorld(t)
	w.fitLock(w.push("A1", rentedBy("T1"), `"balance_due": 80, "paid_through_date": "2026-06-15"`), "L1")
	w.Clock.Set(time.Date(2026, 6, 16, 4, 50, 0, 0, time.UTC))
	app := w.SignIn("T1")
	app.Get("/access").Is(200, "data.units.0.access_expires_at", "2026-06-16T05:00:00Z", "data.entry_points.0.access_expires_at", "2026-06-16T05:00:00Z")
	w.push("A2", rentedBy("T1"))
	app.Get("/access").Is(200, "data.entry_points.0.access_expires_at", "2026-06-16T12:50:00Z")
	w.Clock.Advance(10 * time.Minute)
	app.Get("/access").Is(200, "data.units.0.bundles", "[]")
}

func TestWhomATenantTokenCovers(t *testing.T) {
	w := newWorld(t)
	w.push("N1", rentedBy("T1"), `"tenant": {"first_name": "Ada"}`)
	w.Send("POST /auth/tenant-tokens", `{"pms_tenant_id": "T1"}`).Is(200,
		"data.expires_at", "2026-06-15T18:15:00Z", "data.user.[type,first_name,last_name]", `["tenant","Ada",null]`)
	app := w.SignIn("T1")
	south := w.site("south", "timezone=UTC")
	w.push("S1", rentedBy("T1"), at("south"))
	app.Get("/access").Is(200, "data.units.#.timezone", `["America/Chicago","UTC"]`, "data.entry_points.#", "2")
	w.partner(apitoken.Scopes, south).SignIn("T1").Get("/access").Is(200, "data.units.#.unit_name", `["S1"]`, "data.timezone", "UTC")

	_, northern := w.seed(domain.Pull, w.north, "P1")
	w.seed(domain.Pull, south, "P2")
	w.Send("POST /auth/tenant-tokens", `{"external_tenant_id": "pms-ada"}`).Is(409, "code", "tenant_profile_ambiguous")
	w.Send("POST /auth/tenant-tokens", `{}`).Names("external_tenant_id")
	for body, units := range map[string]string{
		`{"external_tenant_id": "pms-ada", ` + at("south") + `}`: `["P2"]`, `{"tenant_id": "` + idOf(northern) + `"}`: `["P1"]`,
	} {
		w.With(w.Send("POST /auth/tenant-tokens", body).Is(200).At("data.token")).Get("/access").Is(200, "data.units.#.unit_name", units)
	}
}

func TestStaffKeys(t *testing.T) {
	w := newWorld(t)
	w.fitLock(w.push("empty"), "L1")
	w.fitLock(w.push("unmatched", `"occupied": true`), "L2")
	w.fitLock(w.push("rented", rentedBy("T1")), "L3")
	south := w.site("south")
	user := w.User(w.company, permission.Staff, w.north)
	app := w.staff(user)
	app.Get("/access").Is(200, "data.units", "[]", "data.entry_points.#", "1")

	w.write(func(tx *store.Tx) error {
		role := domain.StaffRole{CompanyID: w.company.ID, Name: "Cleaner", StaffRole: access.StaffRoleAllowing(access.StateVacant)}
		w.Must(tx.InsertStaffRole(&role))
		user.StaffRoleID = role.ID
		return tx.UpdateUser(user)
	})
	app.Get("/access").Is(200, "data.units.#.unit_name", `["empty"]`, "data.units.0.bundles.0.lock.serial_number", "L1")
	app.Get("/access?filter[location]=" + south.ULID).Is(404)
	w.staff(w.User(domain.Company{}, permission.Support)).Get("/access").Is(200, "data.units", "[]", "data.entry_points", "[]")

	admin := w.staff(w.User(w.company, permission.Admin))
	for n := range 19 {
		w.site(fmt.Sprint("site ", n))
	}
	admin.Get("/access").Names("filter[location]")
	admin.Get("/access?filter[external_location_code]=south").Is(200, "data.entry_points.#.location_id", `["`+south.ULID+`"]`)

	w.Clock.Advance(8*time.Hour - time.Second)
	app.Get("/access").Is(200)
	w.Must(w.Accounts.ResetPassword(t.Context(), user.Email, "another password"))
	app.Get("/access").Is(401)
	w.Clock.Advance(time.Second)
	admin.Get("/access").Is(401)
}

func TestStaffMayNarrowAndCompressTheirKeys(t *testing.T) {
	w := newWorld(t)
	empty := w.push("empty")
	w.fitLock(empty, "L1")
	w.fitLock(w.push("spare"), "L2")
	w.fitLock(w.push("rented", rentedBy("T1")), "L3")
	user := w.User(w.company, permission.Staff, w.north)
	var zone domain.Zone
	w.write(func(tx *store.Tx) error {
		role := domain.StaffRole{CompanyID: w.company.ID, Name: "Keeper", StaffRole: access.StaffRoleAllowing(access.StateVacant, access.StatePermitted)}
		w.Must(tx.InsertStaffRole(&role))
		user.StaffRoleID, zone = role.ID, domain.Zone{LocationID: w.north.ID, Name: "Annex"}
		return errors.Join(tx.UpdateUser(user), tx.InsertZone(&zone))
	})
	app := w.staff(user)
	all := app.Get("/access")
	for filter, want := range map[string]string{
		"filter[unit]=" + all.At("data.units.0.unit_id"):           `["empty"]`,
		"filter[zone]=" + all.At("data.entry_points.0.zones.0.id"): `["empty","rented","spare"]`,
		"filter[zone]=" + zone.ULID:                                `[]`,
		"filter[zone]=nowhere":                                     `[]`,
		"filter[access_state]=vacant":                              `["empty","spare"]`,
		"filter[access_reason]=active":                             `["rented"]`,
	} {
		app.Get("/access?"+filter).Is(200, "data.units.#.unit_name", want, "data.entry_points.#", "1")
	}
	app.Get("/access?filter[access_state]=open").Names("filter[access_state]")

	request, reply := httptest.NewRequest(http.MethodGet, "/api/v2/access", nil), httptest.NewRecorder()
	request.Header = http.Header{"Authorization": {"Bearer " + app.Token}, "Accept-Encoding": {"gzip"}}
	web.Router(w.App, nil).ServeHTTP(reply, request)
	unzipped, err := gzip.NewReader(reply.Body)
	w.Must(err)
	var body struct{ Data struct{ Units []struct{} } }
	w.Must(json.NewDecoder(unzipped).Decode(&body))
	equal(t, "units", len(body.Data.Units), 3)
	equal(t, "ETag", reply.Header().Get("ETag"), all.Header.Get("ETag"))
}

func TestStaffSignInIsAsStrictAsThePage(t *testing.T) {
	w := newWorld(t)
	user := w.User(w.company, permission.Manager)
	w.With("").Send("POST /auth/tokens", `{"grant": "otp", "email": "a@example.test", "password": "x"}`).Names("grant")

	session := account.Session{SignedIn: store.SignedIn{User: user}}
	enrolment, err := w.Accounts.Enrolment(session, "")
	w.Must(err)
	code := func() string {
		w.Clock.Advance(time.Minute)
		code, err := totp.GenerateCode(enrolment.Key, w.Clock.Now())
		w.Must(err)
		return code
	}
	_, err = w.Accounts.EnableSecondFactor(t.Context(), session, enrolment, code(), apptest.Password)
	w.Must(err)
	w.signIn(user, apptest.Password, "").Is(401, "code", "second_factor_required")
	w.signIn(user, apptest.Password, "wrong").Is(401, "code", "invalid_second_factor")
	w.signIn(user, apptest.Password, code()).Is(200, "data.expires_at", "2026-06-16T02:02:00Z")

	for range account.AttemptsPerAccount {
		w.signIn(user, "wrong", "").Is(401, "code", "invalid_credentials")
	}
	equal(t, "Retry-After", w.signIn(user, apptest.Password, code()).Is(429).Header.Get("Retry-After"), "900")
}

func TestSyncAsksOnlyAPMS(t *testing.T) {
	w := newWorld(t, pmssynctest.Configure)
	w.push("U1", rentedBy("T1"))
	w.SignIn("T1").Send("POST /sync", "", key, "").Is(202, "data.queued", "false")

	w.Must(w.Jobs.Start(t.Context()))
	t.Cleanup(w.Jobs.Wait)
	site := pmssynctest.NewSite(w.Install, w.company, "Maple Road", 1).Connect(pmssynctest.SiteLink)
	app := w.SignIn(site.Unit("A1").PMSTenantID)
	w.Must(site.PMS.EditUnit("A1", func(u *fake.Unit) { u.Overlocked = true }))
	app.Get("/access").Is(200, "data.units.0.access_reason", "active")
	app.Send("POST /sync", "").Is(202, "data.queued", "true")
	site.Settle()
	app.Get("/access").Is(200, "data.units.0.access_reason", "pms_lockout")
}
