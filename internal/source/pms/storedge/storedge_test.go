package storedge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/pmstest"
	"hasp/internal/source/pms/storedge/storedgefake"
)

var subject = pmstest.Subject{
	Connector: Connector(),
	Protocol:  storedgefake.New(),
}

func TestContract(t *testing.T) { pmstest.Contract(t, subject) }
func FuzzReplies(f *testing.F)  { pmstest.FuzzReplies(f, subject) }
func FuzzWebhooks(f *testing.F) { pmstest.FuzzWebhooks(f, subject) }

func TestSignatureMatchesTheWorkedExample(t *testing.T) {
	r := httptest.NewRequest(http.MethodGet, "https://pms.example/v1/fac-1/units?page=2&per_page=100&updated_since=2031-03-09T10%3A00%3A00Z", nil)
	sign(r, "demo-key", "demo-secret", "n0nce", time.Unix(1930816800, 0))
	pmstest.Says(t, r.Header, "PDoaCDc7qCaoUUdDE5uW%2FWXWmL0%3D")
}

func TestTraps(t *testing.T) {
	const units, ledgers = "/units", "/ledgers/current"
	pmstest.Traps(t, subject, []pmstest.Trap{
		{Name: "a rented unit that is off sale still opens", Call: units, Old: `"unrentable":false`, New: `"unrentable":true`, Unit: "A1", Want: `"occupied":true "pms_unrentable":false`},
		{Name: "a vacant unit with a current ledger is vacant", Call: units, Old: `"occupied"`, New: `"vacant"`, Unit: "A2", Want: `"occupied":false "balance_due":0.00 !tenant`},
		{Name: "reserved is not occupied", Call: units, Old: `"occupied"`, New: `"reserved"`, Unit: "A1", Want: `"occupied":false`},
		{Name: "an unknown status changes no tenancy", Call: units, Old: `"occupied"`, New: `"limbo"`, Unit: "A1", Want: `!occupied !tenant "limbo"`, Warning: `"limbo"`},
		{Name: "a deleted unit is not listed", Call: units, Old: `"deleted":false`, New: `"deleted":true`, Unit: "A1", Want: `"id":""`},
		{Name: "a lock number and lateness are not a lockout", Call: units, Old: `"overlock_lock_number":null`, New: `"overlock_lock_number":"12"`, Unit: "A2", Want: `!pms_lockout`},
		{Name: "payment status is kept", Call: units, Old: `"payment_status":null`, New: `"payment_status":"late"`, Unit: "A2", Want: `late"`},
		{Name: "paid through may be null", Call: ledgers, Old: `"2031-02-28"`, New: `null`, Unit: "A2", Want: `"paid_through_date":""`},
		{Name: "a null balance is unknown", Call: ledgers, Old: `142.50`, New: `null`, Unit: "A2", Want: `!balance_due`},
		{Name: "a missing ledger leaves the money alone", Call: ledgers, Old: `000000001008"`, New: `000000009999"`, Unit: "A2", Want: `"occupied":true !balance_due`, Warning: "no current ledger"},
		{Name: "phones may need the tenant list", Call: ledgers, Old: `"phone_numbers"`, New: `"other"`, Unit: "A1", Want: `"phone":"+12025550101"`},
		{Name: "a ledger's tenant may be null", Call: ledgers, Old: `"tenant":`, New: `"tenant":null,"other":`, Unit: "A1", Want: `"first_name":"Pat"`},
		{Name: "a ledger's unit may be null", Call: ledgers, Old: `"unit":`, New: `"unit":null,"other":`, Unit: "A2", Want: `"balance_due":142.50`},
		{Name: "with no primary phone the first is used", Call: ledgers, Old: `"primary":true`, New: `"primary":false`, Unit: "A1", Want: `"phone":"+12025550199"`},
		{Name: "no phones clears the phone", Call: ledgers, Old: `"phone_numbers":`, New: `"phone_numbers":[],"other":`, Unit: "A1", Want: `"phone":""`},
		{Name: "a business goes by its own name", Call: ledgers, Old: `"last_name":"Example"`, New: `"is_business":true,"business_name":"Movers"`, Unit: "A1", Want: `"first_name":"","last_name":"Movers"`},
	})
}

func TestPagesThatDoNotAddUp(t *testing.T) {
	for words, body := range map[string]string{
		"counts 2 units, but its pages held 1": `{"units":[{"id":"a"},{"id":"a"}],"meta":{"pagination":{"total_entries":2}}}`,
		"out of order":                         `{"units":[],"meta":{"pagination":{"next_page":1}}}`,
		"no list of units":                     `{"meta":{"status_code":200}}`,
	} {
		r := pmstest.New(t, subject)
		r.Answer("/units", http.StatusOK, body)
		r.RosterFails(outbound.Unreadable, words)
	}
}

func TestOverlockIsLearnedOnlyByWebhook(t *testing.T) {
	reads := Connector().Reads(nil)
	pmstest.Same(t, "lockout by sweep and ever", []bool{reads.Sweep.Has(fact.Lockout), reads.Ever.Has(fact.Lockout)}, []bool{false, true})
}

func TestTheSecretMayBeInTheHeaderOrTheURL(t *testing.T) {
	for _, delivery := range []pms.Delivery{{URLSecret: "s3cret"}, {Header: outbound.Bearer("s3cret")}} {
		if err := Connector().Authenticate(nil, "s3cret", delivery); err != nil {
			t.Error(err)
		}
	}
}

func TestEvents(t *testing.T) {
	r := pmstest.New(t, subject)
	event := func(name, facility, ids string) []pms.Event {
		return r.Events(fmt.Sprintf(`{"id":"e1","type":"com.storedge.%s.v1","time":"2031-03-09T05:00:00-05:00","body":{"facility_id":%q,%s}}`, name, facility, ids))
	}
	here := r.Settings[facilityID]
	pmstest.Same(t, "overlock", event("unit.overlock-applied", here, `"unit_id":"u","tenant_id":"t"`), []pms.Event{{
		Kind: pms.UnitFacts, ID: "e1", Type: "unit.overlock-applied", At: time.Date(2031, 3, 9, 10, 0, 0, 0, time.UTC),
		UnitID: "u", TenantID: "t", Facts: fact.Update{Lockout: fact.Set(true)},
	}})
	pmstest.Says(t, event("lead.moved-in", here, `"unit_id":"u","ledger_id":null`), "reread_unit")
	pmstest.Says(t, event("tenant.updated", here, `"tenant_id":"t"`), "reread_tenant")
	pmstest.Says(t, event("unit.deleted", here, `"unit_id":"u"`), "reread_all")
	pmstest.Same(t, "an unknown event", event("insurance.expired", here, `"unit_id":"u"`), nil)
	pmstest.Same(t, "another facility's event", event("unit.overlock-applied", "elsewhere", `"unit_id":"u"`), nil)

	for _, body := range []string{
		`{"type":"com.storedge.unit.overlock-applied.v1","data":{"unit_id":"u"}}`,
		`{"type":"com.storedge.unit.overlock-removed.v1","time":"yesterday","body":{"unit_id":"u"}}`,
		`<html>`,
	} {
		if _, err := Connector().Events(r.Settings, []byte(body)); !outbound.Is(err, outbound.Unreadable) {
			t.Errorf("%s gave %v, want it refused as unreadable", body, err)
		}
	}
}
