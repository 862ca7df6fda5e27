package upgrade_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/domain"
	"hasp/internal/ops/integrity"
	"hasp/internal/store"
)

// The database in moves/ was made at schema 10, through that release's pages and API. It holds a move-out
// with a debt and a next tenant, a transfer, an undone move-out, an archived tenancy and a pushed replacement.
func TestTenanciesAreBuiltFromAReleasesHistory(t *testing.T) {
	file := filepath.Join(t.TempDir(), store.FileName)
	unpack(t, filepath.Join("moves", databaseFile), file)
	a := open(t, filepath.Dir(file), time.Date(2026, 12, 25, 22, 0, 0, 0, time.UTC))
	rows := countRows(t, file)

	var got []string
	entries := 0
	must(t, a.DB.Read(t.Context(), func(tx *store.Tx) error {
		for id := range domain.TenancyID(rows["tenancies"]) {
			tenancy, err := tx.TenancyByID(id + 1)
			must(t, err)
			unit, err := tx.UnitByID(tenancy.UnitID)
			must(t, err)
			if tenancy.Ended() {
				unit = *tenancy.AsUnit()
			}
			tenant, err := tx.TenantByID(tenancy.TenantID)
			must(t, err)
			ledger, err := tx.WholeLedger(&unit)
			must(t, err)
			entries += len(ledger)
			got = append(got, fmt.Sprintf("%s %s, ended %q, left owing %s", unit.Name, tenant.FirstName, tenancy.EndReason, tenancy.LeftOwing()))
		}
		return nil
	}))
	want := []string{
		`A1 Ines, ended "moved_out", left owing 215.00`,
		`A1 Otto, ended "", left owing 0.00`,
		`A2 Pia, ended "", left owing 0.00`,
		`A3 Pia, ended "", left owing 0.00`,
		`A4 Remy, ended "", left owing 0.00`,
		`A5 Tove, ended "moved_out", left owing 84.00`,
		`A6 Uma, ended "", left owing 0.00`,
		`A7 Ada, ended "replaced", left owing 0.00`,
		`A7 Boris, ended "", left owing 0.00`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the tenancies differ:\n%s", diff)
	}
	if entries != rows["ledger_entries"] {
		t.Errorf("%d of %d ledger entries can be reached", entries, rows["ledger_entries"])
	}
	report, err := integrity.Check(t.Context(), a.DB)
	if err != nil || len(report.Problems) > 0 {
		t.Errorf("the check found %q (%v)", report.Problems, err)
	}
}
