package upgrade_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"hasp/internal/domain"
	"hasp/internal/store"
)

func TestEveryReleasedLedgerCanBeReachedFromATenancy(t *testing.T) {
	former := 0
	eachRelease(t, func(t *testing.T, fixture string, m manifest) {
		file := filepath.Join(t.TempDir(), store.FileName)
		unpack(t, filepath.Join(fixture, databaseFile), file)
		a := open(t, filepath.Dir(file), m.MadeAt)
		db, err := sql.Open("sqlite", file)
		must(t, err)
		defer db.Close()
		var tenancies int
		must(t, db.QueryRowContext(t.Context(), `SELECT COUNT(*) FROM tenancies`).Scan(&tenancies))

		reached := 0
		must(t, a.DB.Read(t.Context(), func(tx *store.Tx) error {
			for id := range domain.TenancyID(tenancies) {
				tenancy, err := tx.TenancyByID(id + 1)
				must(t, err)
				unit, err := tx.UnitByID(tenancy.UnitID)
				must(t, err)
				if tenancy.Ended() {
					unit = *tenancy.AsUnit()
				} else if unit.TenancyID != tenancy.ID {
					t.Errorf("%s does not know its tenancy", unit.Name)
				}
				entries, err := tx.WholeLedger(&unit)
				must(t, err)
				if reached += len(entries); tenancy.Ended() {
					former += len(entries)
				}
			}
			return nil
		}))
		if stored := countRows(t, file)["ledger_entries"]; reached != stored {
			t.Errorf("%d of %d ledger entries can be reached", reached, stored)
		}
	})
	if former == 0 {
		t.Error("no fixture has a former tenant with a ledger")
	}
}
