package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/store/storetest"
)

// rentRoll is a file of new units, each with a new lock.
func (e *estate) rentRoll(rows int) importer.Request {
	var file strings.Builder
	file.WriteString("Unit,Tenant Name,Phone,Email,Move-In,Paid Thru,Balance,Status,Lock Serial\n")
	today := civil.Of(time.Now(), time.UTC)
	for i := range rows {
		person := e.person(0, i)
		fmt.Fprintf(&file, "A%d,%s %sson,%s,%s,2024-03-%02d,%s,0.00,Current,9%06d\n",
			i, spell(person%331), spell(person%4999), phoneOf(person), emailOf(person), 1+i%28, today.AddDays(i%28), i)
	}
	return importer.Request{Location: e.locations[0], FileName: "roll.csv", Content: []byte(file.String())}
}

func (e *estate) importRoll(roll importer.Request) time.Duration {
	return timed(func() {
		_, err := e.Imports.Import(e.b.Context(), e.admin, roll, importer.Confirmation{})
		must(e.b, err)
	})
}

func BenchmarkImport(b *testing.B) {
	e, rows := openEstate(b, "", 1, 0), text.Number(largeLocation())+"-row import"
	roll := e.rentRoll(largeLocation())
	var previewed time.Duration
	waited := during(func() {
		previewed = timed(func() {
			_, err := e.Imports.Preview(b.Context(), e.admin, roll)
			must(b, err)
		})
	}, e.smallWrite)
	report("Longest wait of a write during the preview of a "+rows, brief(waited)+" of "+brief(previewed), "does not wait for it", waited < previewed/10)

	floor := e.writeFloor(func() { waited = during(func() { e.importRoll(roll) }, e.smallWrite) })
	reportRatio("The writer held by a "+rows+", against the write floor", waited, floor, 2)
}

// BenchmarkImportMemory watches the real binary import a file, and then the same file again.
func BenchmarkImportMemory(b *testing.B) {
	e, install := openEstate(b, "", 1, 0), binary.New(b)
	install.Dir = e.Config.DataDir
	file := filepath.Join(b.TempDir(), "roll.csv")
	must(b, os.WriteFile(file, e.rentRoll(largeLocation()).Content, 0o600))
	for _, units := range []string{"new", "unchanged"} {
		command := install.Command("import", file)
		must(b, command.Start())
		var megabytes int
		during(func() { must(b, command.Wait()) }, func() time.Duration {
			megabytes = max(megabytes, peakMegabytes(command.Process))
			return 0
		})
		if megabytes == 0 {
			b.Skip("memory is measured only on Linux")
		}
		report("Peak memory of an import of "+text.Number(largeLocation())+" "+units+" units", fmt.Sprint(megabytes, " MB"), "under 250 MB", megabytes < 250)
	}
}

func BenchmarkPostgresImport(b *testing.B) {
	storetest.NeedPostgres(b)
	rows := largeLocation()
	// Its tables are analysed while they are small, and both of its locations have overrides that end as the import goes on.
	small := func() *estate {
		e := openEstate(b, "", 2, 0, onPostgres(b))
		for i, u := range e.let(0, 40, func(unit int) (tenant, paidDays int) { return unit, 10 }) {
			e.lockOut(0, u, time.Duration(i+2)*500*time.Millisecond)
		}
		_, err := e.DB.Writer().Exec(`ANALYZE`)
		must(b, err)
		return e
	}
	e := small()
	fifth := e.importRoll(e.rentRoll(rows / 5))

	e = small()
	must(b, e.Start(b.Context()))
	other := e.Let(e.locations[1], "A1", "Ada", "", fact.Update{})
	var took time.Duration
	late := during(func() { took = e.importRoll(e.rentRoll(rows)) }, func() time.Duration {
		end := e.lockOut(1, other, time.Second)
		for !e.unit(1, "A1").Decision.Outcome.Permitted() {
			time.Sleep(50 * time.Millisecond)
		}
		return time.Since(end)
	})

	e = openEstate(b, "", 1, 0)
	work := "A " + text.Number(rows) + "-row import on PostgreSQL"
	reportRatio(work+", against SQLite", took, e.importRoll(e.rentRoll(rows)), 1.5)
	reportRatio(work+", against five of a fifth the size", took, 5*fifth, 1.25)
	report("Another location's clock meanwhile, at its latest", brief(late), "under 1 s", late < time.Second)
}

// lockOut sets an override, and returns when it ends.
func (e *estate) lockOut(location int, u domain.Unit, length time.Duration) time.Time {
	override := access.Override{Kind: access.LockoutOverride, Until: time.Now().Add(length)}
	e.Apply(e.locations[location], apply.Batch{Changes: []apply.Change{{Unit: u.ID, Override: fact.Set(override)}}})
	return override.Until
}
