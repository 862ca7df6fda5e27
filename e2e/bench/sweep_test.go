package bench

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/store"
)

const (
	sweptUnits  = 10_000
	selectUnits = `SELECT * FROM units WHERE location_id = ?`
)

func BenchmarkDecide(b *testing.B) {
	e := openEstate(b, "", 1, sweptUnits)
	f := e.floor()
	var households [][]access.Unit // in the order that their units are read
	placeOf := map[domain.TenantID]int{}
	for _, u := range read(e, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(e.locations[0].ID) }) {
		if at, met := placeOf[u.TenantID]; met && u.TenantID != 0 {
			households[at] = append(households[at], u.EngineInput())
		} else {
			placeOf[u.TenantID], households = len(households), append(households, []access.Unit{u.EngineInput()})
		}
	}
	decisions := make([]access.Decision, 2)
	decide := func(int) {
		moment := e.locations[0].Policy.At(time.Now())
		for _, household := range households {
			moment.Decide(household, decisions[:len(household)])
		}
	}

	allocations := testing.AllocsPerRun(5, func() { decide(0) })
	report("Deciding 10,000 units", fmt.Sprint(allocations, " allocations"), "none", allocations == 0)
	units := f.prepare(selectUnits)
	deciding, reading := medians(21, decide, func(int) { f.readAll(units) })
	reportRatio("Deciding 10,000 units, against reading them", deciding, reading, 0.05)
}

func BenchmarkQuietSweep(b *testing.B) {
	e := openEstate(b, "", 1, sweptUnits)
	f, roster := e.floor(), e.roster(0, 0, 0)
	f.exec(`CREATE TRIGGER no_writes BEFORE UPDATE ON units BEGIN SELECT RAISE(ABORT, 'a quiet sweep wrote a unit'); END`)
	units, tenants := f.prepare(selectUnits), f.prepare(`SELECT * FROM tenants WHERE location_id = ?`)
	sweeping, reading := medians(15, func(int) { e.sweep(0, roster) }, func(int) { f.readAll(units, tenants) })
	reportRatio("10,000-unit sweep, nothing changed and no unit written", sweeping, reading, 3)
}

func BenchmarkChangedSweep(b *testing.B) {
	const rounds = 7
	e := openEstate(b, "", 1, sweptUnits)
	f := e.floor()
	var rosters [rounds + 2][]apply.Change
	for round := range rosters {
		rosters[round] = e.roster(0, round+1, 100)
	}
	var copies [2]rowSet
	for i := range copies {
		if changed := len(e.sweep(0, rosters[i]).Units); changed != sweptUnits {
			b.Fatalf("%d units changed", changed)
		}
		copies[i] = f.copyOf(selectUnits+` ORDER BY id`, e.locations[0].ID)
	}
	writeAgain := f.replay(copies, f.copyOf(`SELECT * FROM unit_history ORDER BY id DESC LIMIT ?`, sweptUnits))
	sweeping, writing := medians(rounds, func(round int) { e.sweep(0, rosters[round+2]) }, writeAgain)
	reportRatio("10,000-unit sweep, every unit changed, with history", sweeping, writing, 3)
}

// replay returns the floor of a sweep's writes: only the unit columns that it changed, and its history rows.
func (f floor) replay(units [2]rowSet, history rowSet) func(round int) {
	changed := slices.DeleteFunc(differingColumns(units[0], units[1]), func(column int) bool { return units[0].columns[column] == "version" })
	var sets []string
	for _, column := range changed {
		sets = append(sets, units[0].columns[column]+" = ?")
	}
	update, insert := f.prepare("UPDATE units SET "+strings.Join(sets, ", ")+" WHERE id = ?"), f.prepare(history.insertInto("unit_history"))
	version := slices.Index(history.columns, "version")
	slices.Reverse(history.rows)

	return func(round int) {
		tx, err := f.db.Begin()
		must(f.b, err)
		run := func(statement *sql.Stmt, args []any) {
			_, err := statement.Exec(args...)
			must(f.b, err)
		}
		update, insert := tx.Stmt(update), tx.Stmt(insert)
		var args []any
		for _, row := range units[round%2].rows {
			args = args[:0]
			for _, column := range changed {
				args = append(args, row[column])
			}
			run(update, append(args, row[0]))
		}
		for _, row := range history.rows {
			row[0], row[version] = nil, 1_000_000+round
			run(insert, row)
		}
		must(f.b, tx.Commit())
	}
}
