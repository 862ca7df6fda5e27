package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/store"
	"hasp/web/api/apitest"
)

func init() {
	guard(routes{"/activity/openings": everyRole}, nil)
}

// partnerOf returns a client whose token has every scope.
func partnerOf(site *harness.Site, company domain.Company) apitest.Client {
	spec := apitoken.Spec{Name: "Keystone"}
	for _, scope := range apitoken.Scopes {
		spec.Scopes = append(spec.Scopes, string(scope))
	}
	_, secret, err := site.Tokens.Add(site.T.Context(), permission.CommandLine(company.ID), spec)
	site.Must(err)
	return apitest.Client{T: site.T, URL: site.URL, Token: secret}
}

// fitLock pairs a unit with a new lock, and returns the lock's key.
func fitLock(site *harness.Site, at domain.Location, unitULID string) string {
	_, err := site.Units.Do(site.T.Context(), permission.CommandLine(at.CompanyID), unitULID, site.Units.PairLock("SL-1"), unit.Seen{})
	site.Must(err)
	return lockKey(site, at, "SL-1")
}

func lockKey(site *harness.Site, at domain.Location, serial string) string {
	key, err := store.Reading(site.T.Context(), site.DB, func(tx *store.Tx) ([]byte, error) {
		lock, err := tx.LockBySerial(at.ID, serial)
		if err != nil {
			return nil, err
		}
		return site.Locksmith.Key(lock)
	})
	site.Must(err)
	return string(key)
}

func TestPartnerAndAppTogether(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	wharf := site.Location(company, "Wharf Street")
	partner, manager := partnerOf(site, company), site.As(company, permission.Manager)

	const roster, batch = 1200, 400
	var id string
	for first := 1; first <= roster; first += batch {
		var items []string
		for n := first; n < first+batch; n++ {
			items = append(items, fmt.Sprintf(`{"crm_unit_id": "U%d", "unit_name": "A%[1]d"}`, n))
		}
		id = partner.Send("PATCH /units", `{"units": [`+strings.Join(items, ",")+`]}`).Is(200, "data.created", "400").At("data.results.13.unit_id")
	}
	unit, unitKey := "/units/"+id, fitLock(site, wharf, id)
	site.Location(company, "Hill Road")
	manager.Get("/sync").Says("Hill Road Staff, by hand", "Wharf Street A partner")

	partner.Send("PUT "+unit+"/tenancy", `{"pms_tenant_id": "T1", "tenant": {"first_name": "Ada", "last_name": "Lovell"}, "move_in_date": "2026-06-01"}`).Is(200)
	app := partner.SignIn("T1")
	keys := app.Get("/access").Is(200, "data.units.#.unit_name", `["A814"]`)
	for path, want := range map[string]string{
		"data.units.0.bundles.0.lock.key": unitKey, "data.entry_points.0.key": lockKey(site, wharf, keys.At("data.entry_points.0.serial_number")),
	} {
		if got, err := app.Open(keys.At(path)); got != want {
			t.Errorf("%s did not open to its lock's key: %v", path, err)
		}
	}

	partner.Send("PATCH "+unit, `{"pms_lockout": true}`).Is(200)
	app.Get("/access").Is(200, "data.units.0.access_reason", "pms_lockout", "data.units.0.bundles", "[]", "data.entry_points", "[]")
	manager.Get(unit).Within(`[data-unit="` + id + `"][data-reason=pms_lockout]`).Says("A814")

	const payment = `{"pms_lockout": false, "balance_due": 0}`
	replays := make([]int, 8)
	var retries sync.WaitGroup
	for i := range replays {
		retries.Go(func() {
			replays[i] = len(partner.Send("PATCH "+unit, payment, "Idempotency-Key", "payment").Header.Values("Idempotent-Replayed"))
		})
	}
	retries.Wait()
	if slices.Sort(replays); !slices.Equal(replays, []int{0, 1, 1, 1, 1, 1, 1, 1}) {
		t.Errorf("replays were %v, want all but one", replays)
	}

	partner.Send("DELETE "+unit+"/tenancy", "").Is(200, "data.access_state", "vacant")
	app.Get("/access").Is(200, "data.units", "[]", "data.entry_points", "[]")

	cursor := "0"
	for first := 1; first <= roster; first += 100 {
		cursor = partner.Get("/events?after="+cursor).Is(200, "data.#", "100", "data.0.unit_name", fmt.Sprint("A", first)).At("meta.next_cursor")
	}
	partner.Get("/events?after="+cursor).Is(200, "meta.has_more", "false", "data.#.[unit_name,access_state,access_reason]",
		`[["A814","tenant_permitted","active"],["A814","tenant_denied","pms_lockout"],["A814","tenant_permitted","active"],["A814","vacant",null]]`)
}

func TestOpeningsAppearOnPages(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	wharf := site.Location(company, "Wharf Street")
	partner := partnerOf(site, company)
	id := partner.Send("PATCH /units", `{"units": [{"crm_unit_id": "A1"},
		{"crm_unit_id": "A2", "occupied": true, "pms_tenant_id": "T1", "tenant": {"first_name": "Ada", "last_name": "Lovell"}}]}`).Is(200).At("data.results.1.unit_id")
	fitLock(site, wharf, id)
	app := partner.SignIn("T1")
	keys := app.Get("/access")
	onLock := "POST /locks/" + keys.At("data.units.0.bundles.0.lock.id") + "/logs"

	app.Send(onLock, `{"key": "lock.close_unconfirmed"}`).Is(201)
	for range 50 {
		site.Clock.Advance(10 * time.Second)
		app.Send(onLock, `{"key": "lock.open_successful"}`).Is(201)
	}
	app.Send(onLock, `{"key": "lock.open_failure", "reason": "<b>Flat</b> battery"}`).Is(201)
	app.Send("POST /entry-points/"+keys.At("data.entry_points.0.id")+"/logs", `{"key": "entry_point.open_blocked"}`).Is(201)

	staff := site.As(company, permission.Staff)
	card := staff.Get("/units/"+id).Within("#openings").Says("Ada Lovell failed to open A2", "<b>Flat</b> battery", "Ada Lovell opened A2").Lacks("Front gate")
	card.Follow("All openings").Lacks("may have closed").Follow("Older").Says("may have closed").Lacks("failed to open")
	staff.Get("/activity").Follow("Openings").Says("opened A2").Follow("Facts").At("/activity?topic=facts")
	card.Follow("Ada Lovell").Within("#openings").Says("was not allowed to open Front gate", "failed to open A2").Follow("All openings").Says("opened A2")
	staff.Get("/activity/openings?result=failed").Says("was not allowed to open Front gate", "failed to open A2").Lacks("Lovell opened")
	staff.Get("/units?sort=-last_opened").Within("tbody tr:first-child").Says("A2")

	elsewhere := site.As(company, permission.Staff, site.Location(company, "Hill Road"))
	elsewhere.Get("/activity/openings").Says("Nothing reported")
	elsewhere.Get("/activity/openings?unit=" + id).Expect(404)

	staff.Browser().Visit("/units/" + id).Inspect("unit-openings").Visit("/activity/openings?result=failed").Inspect("openings")
}
