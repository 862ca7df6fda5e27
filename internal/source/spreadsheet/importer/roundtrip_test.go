package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/sheet"
)

// awkward is text that a spreadsheet, or the importer, could take for something else.
var awkward = rapid.OneOf(
	rapid.SampledFrom([]string{
		"007", "7", "1.0", "1-2", "1E+5", "Total", "Page 1", "Vacant", "Damaged", "same", "n/a", "-", "---", "0", "unit", "tenant",
		"=1+1", `="x"`, "'=x", "+1", "@a", "Sample, Ada", `10" x 5'`, "a;b", "_x0041_", "Zoë", "Ada Sample",
	}),
	rapid.StringMatching(`[A-Za-z0-9'"=,;é弗-][ A-Za-z0-9'"=,;.é-]{0,6}`),
).Filter(func(s string) bool { return s == text.Tidy(s) })

func anyChange(t *rapid.T, name string, people []apply.Tenant) apply.Change {
	flag := func(label string) fact.Value[bool] { return fact.Set(rapid.Bool().Draw(t, label)) }
	date := func(label string) fact.Value[civil.Date] {
		from := rapid.SampledFrom([]civil.Date{{}, civil.MustParse("1990-01-01")}).Draw(t, label)
		return fact.Set(from.AddDays(rapid.IntRange(0, 40_000).Draw(t, label)))
	}
	return apply.Change{
		Name: fact.Set(name), Listed: fact.Set(true), Tenant: fact.Set(rapid.SampledFrom(append(people, apply.Tenant{})).Draw(t, "tenant")),
		Update: fact.Update{
			Occupied: flag("occupied"), Lockout: flag("lockout"), LockExempt: flag("exempt"), Auction: flag("auction"), Unrentable: flag("unrentable"),
			MoveIn: date("move-in"), PaidThrough: date("paid"),
			Balance: fact.Set(money.FromCents(rapid.Int64Range(-money.MaxCents, money.MaxCents).Draw(t, "cents"))),
		},
	}
}

func anyPeople(t *rapid.T) (people []apply.Tenant) {
	for i := range 3 {
		maybe := func(values ...string) string { return rapid.SampledFrom(append(values, "")).Draw(t, "detail") }
		people = append(people, apply.Tenant{Group: fmt.Sprint(i), ExternalID: maybe(fmt.Sprint("00", i)), Details: fact.Details{
			FirstName: fact.Set(maybe("Ada", "Mary Ann")), LastName: fact.Set(maybe("Sample", awkward.Draw(t, "name"))),
			Phone: fact.Set(maybe("+12025550143", "+442079460958")), Email: fact.Set(maybe("ada@example.test", "+a@example.test")),
		}})
	}
	return people
}

func TestImportingAnExportChangesNothing(t *testing.T) {
	s, locations := newSite(t), 0
	rapid.Check(t, func(t *rapid.T) {
		locations++
		s.location = s.Location(s.company, fmt.Sprint("Site ", locations))
		people := anyPeople(t)
		var batch apply.Batch
		for _, name := range rapid.SliceOfNDistinct(awkward, 1, 5, text.Key).Draw(t, "names") {
			batch.Changes = append(batch.Changes, anyChange(t, name, people))
		}
		s.apply(batch)
		before := s.export(sheet.CSV)
		format := rapid.SampledFrom([]sheet.Format{sheet.CSV, sheet.XLSX}).Draw(t, "format")
		preview, err := s.Imports.Import(s.Context(), s.actor, s.request(s.export(format)), importer.Confirmation{})
		if err != nil {
			t.Fatalf("%v: %+v\n%s", err, preview, before)
		}
		rows := len(batch.Changes)
		if after := s.export(sheet.CSV); preview.Totals != (importer.Totals{Rows: rows, Unchanged: rows}) || after != before {
			t.Fatalf("%+v\n%s\n%s", preview.Totals, before, after)
		}
	})
}

func rentRoll(rows int) string {
	var file strings.Builder
	file.WriteString("Unit #,Tenant Name,Phone,Email,Move-In,Paid Thru,Balance,Status,Lock Serial\n")
	for i := range rows {
		fmt.Fprintf(&file, "A%d,Ada Sample%d,(202) 555-01%02d,t%d@example.test,3/%d/2024,6/30/2026,\"$1,%03d.00\",Current,9%06d\n", i, i/2, i/2%100, i/2, 1+i%28, i%1000, i)
	}
	return file.String()
}

func BenchmarkImport(b *testing.B) {
	for _, rows := range []int{5_000, 50_000} {
		file := rentRoll(rows)
		b.Run(fmt.Sprint(rows, " new"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				newSite(b).load(file)
			}
		})
		for _, format := range []sheet.Format{sheet.CSV, sheet.XLSX} {
			b.Run(fmt.Sprint(rows, " unchanged ", format), func(b *testing.B) {
				s := newSite(b)
				s.load(file)
				export := s.export(format)
				for b.Loop() {
					s.load(export)
				}
			})
		}
	}
}
