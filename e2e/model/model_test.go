package model

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hasp/e2e/harness"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
	"hasp/internal/manage/unit"
	"hasp/internal/store"
	"hasp/web/api/apitest"
)

const sequences, stepsInEach = 6, 120

// world is one small site, which is crowded enough that actions keep meeting on the same unit.
type world struct {
	*harness.Site
	*rand.Rand
	at      domain.Location
	admin   permission.Actor
	partner apitest.Client

	keysSeen int
	ledgers  map[ledgerID]int // how many entries each has had
	done     []string
}

func TestAnySequenceKeepsKeysLedgersAndPrivacyWhole(t *testing.T) {
	for seed := range uint64(sequences) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, seed)
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(strings.Join(w.done, "\n"))
				}
			})
			accepted := 0
			for range stepsInEach {
				step, u := pick(w, steps), pick(w, w.units())
				err := step.do(w, u)
				if refusal, ok := fault.As(err); err != nil && (!ok || refusal.Kind == fault.Internal) {
					t.Fatalf("%s on %s: %v", step.name, u.Name, err)
				} else if err == nil {
					accepted++
				}
				w.done = append(w.done, fmt.Sprintf("%s on %s: %v", step.name, u.Name, err))
				w.checkKeys(step.gains, u)
				w.checkLedgers()
				w.checkPrivacy()
			}
			if accepted < stepsInEach/3 {
				t.Errorf("only %d steps were accepted, which tests little", accepted)
			}
		})
	}
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{Site: harness.Start(t), Rand: rand.New(rand.NewPCG(seed, 14)), ledgers: map[ledgerID]int{}}
	company := w.Company("Harbor Storage")
	w.at = w.Location(company, "Wharf Street", fmt.Sprint("blanket_delinquency=", seed%2 == 0), "grace_period_days=3")
	w.admin = w.Actor(company, permission.Admin)
	_, secret, err := w.Tokens.Add(t.Context(), w.admin, apitoken.Spec{Name: "Keystone", Scopes: []string{string(apitoken.WriteUnits)}})
	w.Must(err)
	w.partner = apitest.Client{T: t, URL: w.URL, Token: secret}
	_, err = w.Units.Add(t.Context(), w.admin, w.at.ULID, unit.NewUnits{First: "A1", Last: "A5"})
	w.Must(err)
	w.Must(w.edit(hardware.SaveZone("", hardware.ZoneDetails{Name: "Yard"}, "")))
	w.Must(w.edit(w.Hardware.SaveEntryPoint("", hardware.EntryPointDetails{Name: "Side gate", Type: domain.Gate, Serial: "G-2"}, "")))
	return w
}

func pick[T any](w *world, from []T) (one T) {
	if len(from) == 0 {
		return one
	}
	return from[w.IntN(len(from))]
}

func read[T any](w *world, fn func(*store.Tx) (T, error)) T {
	w.T.Helper()
	value, err := store.Reading(w.T.Context(), w.DB, fn)
	w.Must(err)
	return value
}

func (w *world) units() []domain.Unit {
	return read(w, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(w.at.ID) })
}

func (w *world) tenants() []domain.Tenant {
	all := read(w, func(tx *store.Tx) ([]domain.Tenant, error) { return tx.TenantsAt(w.at.ID) })
	return slices.DeleteFunc(all, func(t domain.Tenant) bool { return t.MergedInto != 0 })
}

func (w *world) formerTenancies() (all []domain.Tenancy) {
	for _, t := range w.tenants() {
		all = append(all, read(w, func(tx *store.Tx) ([]domain.Tenancy, error) { return tx.FormerTenancies(t.ID) })...)
	}
	return all
}

// day returns a date within so many days of today.
func (w *world) day(before, after int) civil.Date {
	return civil.Of(w.Clock.Now(), w.at.Policy.Zone).AddDays(w.IntN(before+after+1) - before)
}
