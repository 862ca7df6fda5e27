package pmstest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"hasp/internal/base/civil"
	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

// Contract runs the tests that every connector must pass.
func Contract(t *testing.T, subject Subject) {
	tests := map[string]func(*testing.T, *Rig){
		"settings are validated":                  settingsAreValidated,
		"a roster has every unit across pages":    rosterAcrossPages,
		"a refresh reads only the tenant's units": refreshReadsTenant,
		"a refresh covers a unit just left":       refreshCoversUnitLeft,
		"one unit can be read again":              unitIsReread,
		"a tenant can be missing from the roster": tenantMissing,
		"bad credentials stop the run":            badCredentials,
		"429 is retried after the vendor's wait":  throttled,
		"a passing fault is retried":              passingFaults,
		"a lasting fault at any call fails all":   lastingFaults,
		"calls are recorded":                      callsAreRecorded,
		"an empty roster": func(t *testing.T, r *Rig) {
			r.RemoveUnits(func(fake.Unit) bool { return true })
			if subject.EmptyFails {
				Says(t, r.RosterError().Error(), " no ")
			} else {
				Same(t, "units", len(r.Roster().Units), 0)
			}
		},
	}
	if subject.Connector.Webhook != nil {
		tests["webhooks are authenticated and lead to the change"] = webhooks
	}
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		t.Run(name, func(t *testing.T) { tests[name](t, New(t, subject)) })
	}
}

func when[T any](readable bool, value T) fact.Value[T] {
	if readable {
		return fact.Set(value)
	}
	return fact.Value[T]{}
}

// matches checks that a result is exactly the named units, with every readable fact as the facility has it.
func (r *Rig) matches(result Result, names ...string) {
	r.t.Helper()
	Same(r.t, "units", slices.Sorted(maps.Keys(result.Unit)), slices.Sorted(slices.Values(names)))
	reads := r.connector.Reads(r.Settings).Sweep
	for name, got := range result.Unit {
		u := r.Unit(name)
		tenant := r.Tenant(u.TenantID)
		want := pms.Unit{ID: r.Server.UnitID(u), Name: name, Facts: fact.Update{
			Occupied:    fact.Set(u.Rented()),
			MoveIn:      when(reads.Has(fact.MoveIn), u.MoveIn),
			Balance:     when(reads.Has(fact.Balance), u.Balance),
			PaidThrough: when(reads.Has(fact.PaidThrough), u.PaidThrough),
			Lockout:     when(reads.Has(fact.Lockout), u.Overlocked),
			LockExempt:  when(reads.Has(fact.LockExempt), tenant.Exempt),
			Auction:     when(reads.Has(fact.Auction), u.Auction),
			// A refresh of a rented unit need not say that it is rentable.
			Unrentable: when(reads.Has(fact.Unrentable) && (!u.Rented() || got.Facts.Unrentable.Mentioned()), u.Unrentable),
			// These two are spelled by the vendor.
			LedgerID: got.Facts.LedgerID, Status: got.Facts.Status,
		}}
		if u.Rented() {
			phone, err := contact.ParsePhone(tenant.Phone, "US")
			r.Must(err)
			want.TenantID = r.Server.TenantID(u)
			want.Tenant = &fact.Details{
				FirstName: fact.Set(tenant.First), LastName: fact.Set(tenant.Last),
				Phone: fact.Set(phone), Email: fact.Set(strings.ToLower(tenant.Email)),
			}
		}
		Same(r.t, "unit "+name, got, want)
		Same(r.t, "unit "+name+" has a ledger", got.Facts.LedgerID.Or("") != "", u.Rented() && reads.Has(fact.Ledger))
		Same(r.t, "unit "+name+" has a status", got.Facts.Status.Or("") != "", true)
	}
}

func (r *Rig) names() []string {
	return fake.Each(r.Units(), func(u fake.Unit) string { return u.Name })
}

// grow adds enough units to need a second page.
func (r *Rig) grow(rented bool) {
	for i := range 110 {
		unit := fake.Unit{Name: fmt.Sprint("D", i)}
		if rented {
			unit.TenantID = r.AddTenant(fake.Tenant{First: "Sam", Last: unit.Name, Phone: "2025550150"})
			unit.MoveIn, unit.PaidThrough = civil.MustParse("2031-01-01"), civil.MustParse("2031-03-31")
		}
		r.AddUnit(unit)
	}
}

func settingsAreValidated(t *testing.T, r *Rig) {
	_, err := r.connector.Validate(r.Settings, false)
	refusal, ok := fault.As(err)
	if !ok || refusal.Fields.For(outbound.BaseURL) == "" {
		t.Errorf("a loopback http address gave %v, want a problem with the base URL", err)
	}
	_, err = r.connector.Validate(nil, true)
	Same(t, "blank settings are invalid", fault.Is(err, fault.Invalid), true)
	for _, f := range r.connector.Fields {
		if slices.Contains(fakewire.Secrets(), r.Settings[f.Key]) && !f.Secret {
			t.Errorf("%s holds a credential but is not secret", f.Key)
		}
		r.Settings[f.Key] = " " + r.Settings[f.Key] + "\n" // as pasted
	}
	r.Must(r.Open().Check(t.Context()))
	NoSecrets(t, r.connector.Account(r.Settings))
}

func rosterAcrossPages(t *testing.T, r *Rig) {
	r.grow(true)
	roster := r.Roster()
	r.matches(roster, r.names()...)
	Same(t, "warnings", roster.Warnings, nil)
}

func refreshReadsTenant(t *testing.T, r *Rig) {
	before := r.Roster().Unit["B1"]
	Same(t, "an unchanged unit's status", r.Refresh(r.Known("B1")).Unit["B1"].Facts.Status, before.Facts.Status)
	r.Must(r.Pay("B1", civil.MustParse("2031-04-30")))
	r.Must(r.Overlock("B1", false))
	r.matches(r.Refresh(r.Known("B1")), "B1")
	if r.Known("A1")[0].TenantID == r.Known("A2")[0].TenantID {
		r.matches(r.Refresh(r.Known("A1")), "A1", "A2")
	}
}

func refreshCoversUnitLeft(_ *testing.T, r *Rig) {
	known := r.Known("B1")
	r.Must(r.MoveOut("B1"))
	r.matches(r.Refresh(known), "B1")
	r.Must(r.MoveIn("B1", r.Unit("B2").TenantID, civil.MustParse("2031-03-09")))
	r.matches(r.Refresh(known), "B1")
}

func unitIsReread(t *testing.T, r *Rig) {
	for _, name := range r.names() {
		r.matches(r.Read(r.Open().Unit(t.Context(), r.Server.UnitID(r.Unit(name)))), name)
	}
	r.matches(r.Read(r.Open().Unit(t.Context(), r.Server.UnitID(fake.Unit{ID: 7}))))
}

func tenantMissing(t *testing.T, r *Rig) {
	r.Must(r.DropTenant(r.Unit("B1").TenantID))
	for _, result := range []Result{r.Roster(), r.Refresh(r.Known("B1"))} {
		unit := result.Unit["B1"]
		Says(t, unit, `"occupied":true`, `!"tenant":`)
		Same(t, "tenant id", unit.TenantID, r.Known("B1")[0].TenantID)
	}
}

func badCredentials(t *testing.T, r *Rig) {
	for key, right := range r.Settings {
		if !slices.Contains(fakewire.Secrets(), right) || key == "webhook_secret" {
			continue
		}
		r.Settings[key], r.Calls = "not-the-secret", nil
		r.RosterFails(outbound.BadCredentials, "")
		Same(t, "calls with a wrong "+key, len(r.Calls), 1)
		Same(t, "Check refuses a wrong "+key, outbound.Is(r.Open().Check(t.Context()), outbound.BadCredentials), true)
		r.Settings[key] = right
	}
	Same(t, "a credential was tried", len(r.Calls) > 0, true)
	r.Inject(fakewire.Fault{Kind: fakewire.Reject})
	r.RosterFails(outbound.BadCredentials, "")
}

func throttled(t *testing.T, r *Rig) {
	r.Inject(fakewire.Fault{Kind: fakewire.Throttle, Times: 1})
	r.matches(r.Roster(), r.names()...)
	Same(t, "wait", r.Waits[0], fakewire.ThrottleWait)
	r.Inject(fakewire.Fault{Kind: fakewire.Throttle})
	r.RosterFails(outbound.Unavailable, "429")
}

func passingFaults(_ *testing.T, r *Rig) {
	r.Inject(fakewire.Fault{Kind: fakewire.Outage, Times: 1})
	r.Inject(fakewire.Fault{Kind: fakewire.CutOff, Times: 1})
	r.matches(r.Roster(), r.names()...)
}

func lastingFaults(t *testing.T, r *Rig) {
	r.grow(false)
	r.Roster()
	calls := len(r.Calls)
	for _, kind := range []fakewire.FaultKind{fakewire.Outage, fakewire.ErrorIn200, fakewire.CutOff} {
		for after := range calls {
			r.Heal()
			r.Inject(fakewire.Fault{Kind: kind, After: after})
			Same(t, "the fault is blamed on the credentials", outbound.Is(r.RosterError(), outbound.BadCredentials), false)
		}
	}
}

func callsAreRecorded(t *testing.T, r *Rig) {
	r.Inject(fakewire.Fault{Kind: fakewire.Outage, Times: 1})
	r.Roster()
	Says(t, r.Calls[0], `"Status":503`, `"Attempt":1`, `!"Error":""`, `!"Endpoint":""`, `"Excerpt":""`)
	Says(t, r.Calls[1], `"Status":200`, `"Attempt":2`, `"Error":""`)
	Says(t, r.Calls, `\"A1\"`)
}
