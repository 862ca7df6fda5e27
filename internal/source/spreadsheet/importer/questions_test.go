package importer_test

import (
	"cmp"
	"strings"
	"testing"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/source/spreadsheet/sheet"
)

func TestWhoStaysInAUnit(t *testing.T) {
	const headings = "Unit,Tenant ID,Tenant,Phone,Move In\n"
	const ada, bo = ",Ada Sample,2025550101,2024-03-14", ",Bo Fixture,2025550102,2026-05-01"
	for _, c := range []struct {
		name, before, after string
		answers             importer.Answers
		want                string
		stays               bool // unit 1 keeps its tenancy, and so its override
		unsure              bool
		id                  string // of unit 1's tenant, if it is the file's
	}{
		{name: "a middle initial", before: "1," + ada, after: "1,,Ada T. Sample,,", want: "a:Ada T. Sample", stays: true},
		{name: "only the date agrees", before: "1," + ada, after: "1,,Bo Fixture,,2024-03-14", want: "a:Bo Fixture", unsure: true},
		{name: "and it is them", before: "1," + ada, after: "1,,Bo Fixture,,2024-03-14", answers: importer.Answers{"1": true}, want: "a:Bo Fixture", unsure: true, stays: true},
		{name: "their phone, but not them", before: "1," + ada, after: "1,,Bo Fixture,2025550101,", answers: importer.Answers{"1": false}, want: "a:Bo Fixture"},
		{name: "a reused id", before: "1,7" + ada, after: "1,7" + bo, want: "a:Bo Fixture", unsure: true, id: "7"},
		{name: "an id still in use", before: "1,7" + ada + "\n2,7" + ada, after: "1,7" + bo + "\n2,7" + ada, want: "a:Bo Fixture b:Ada Sample", unsure: true},
		{name: "an id reused in another unit", before: "1,7" + ada, after: "2,7" + bo, want: "a:Ada Sample b:Bo Fixture", stays: true},
		{name: "renumbered", before: "1,7" + ada, after: "1,8" + ada, want: "a:Ada Sample", unsure: true, id: "8"},
		{
			name: "numbers that changed places", before: "1,7" + ada + "\n2,8" + bo, after: "1,8" + ada + "\n2,7" + bo,
			answers: importer.Answers{"1": true, "2": true}, want: "a:Ada Sample b:Bo Fixture", unsure: true, stays: true, id: "8",
		},
		{name: "one record, two ids", before: "1," + ada + "\n2," + ada, after: "2,8" + ada + "\n1,7" + ada, want: "a:Ada Sample b:Ada Sample", stays: true, id: "7"},
		{name: "two ids, then none", before: "1,7" + ada + "\n2,8" + ada, after: "1," + ada + "\n2," + ada, want: "a:Ada Sample b:Ada Sample", stays: true, id: "7"},
		{
			name: "the office's phone", before: "1," + ada + "\n2,,Cy Placeholder,2025550101,", after: "1,,Bo Fixture,2025550101,",
			want: "a:Bo Fixture b:Cy Placeholder",
		},
		{name: "a new name for one of two units", before: "1," + ada + "\n2," + ada, after: "1,,Bo Fixture,2025550101,", want: "a:Ada Sample a:Ada Sample", stays: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t)
			s.load(headings + c.before)
			s.apply(apply.Batch{Changes: []apply.Change{{Name: fact.Set("1"), Override: fact.Set(access.Override{Kind: access.LockoutOverride})}}})
			req := s.request(headings + c.after)
			req.Answers = c.answers
			preview, err := s.Imports.Import(t.Context(), s.actor, req, importer.Confirmation{ReplaceTenants: true})
			s.Must(err)
			unit := s.cells()["1"]
			unsure := len(preview.Questions) > 0 && preview.Questions[0].Verdict == person.Unsure
			if got := tenantsOf(s); got != c.want || (unit["state"] == "tenant_denied") != c.stays || unsure != c.unsure || unit["tenant_id"] != cmp.Or(c.id, unit["tenant_id"]) {
				t.Errorf("got %s, unsure %v, and %v", got, unsure, unit)
			}
			if again := s.load(headings + c.after); again.Totals.Changed != 0 {
				t.Errorf("importing it again changed %d units", again.Totals.Changed)
			}
		})
	}
}

func TestOneRowDoesNotChangeAPhoneThatAnotherConfirms(t *testing.T) {
	s := newSite(t)
	s.load("Unit,Tenant,Phone\n1,Acme Crew,2025550100\n2,Acme Crew,2025550100")
	s.wantWords(s.load("Unit,Tenant,Phone\n1,Acme Crew,2025550111\n2,Acme Crew,2025550100").Warnings, "same tenant as in row 3")
	s.want("2", "phone", "+12025550100")
}

func TestAnExportIsReadWithoutTheRememberedMapping(t *testing.T) {
	s := newSite(t)
	req := s.request("Unit,Tenant,Location\nA1,Ada,Main\n")
	req.Mapping.SetColumn("Location", rentroll.Zone)
	req.Mapping.Sheet = "Week 1"
	_, err := s.Imports.Import(t.Context(), s.actor, req, importer.Confirmation{})
	s.Must(err)

	export := s.request(s.export(sheet.XLSX))
	export.Mapping, err = s.Imports.RememberedMapping(t.Context(), s.location, export.Content)
	s.Must(err)
	preview, err := s.Imports.Import(t.Context(), s.actor, export, importer.Confirmation{})
	s.Must(err)
	if preview.Totals != (importer.Totals{Rows: 1, Unchanged: 1}) {
		t.Errorf("the export did %+v", preview.Totals)
	}
	next, err := s.Imports.RememberedMapping(t.Context(), s.location, req.Content)
	if err != nil || next.Columns["location"] != rentroll.Zone || next.Sheet != "" {
		t.Errorf("the next file gets %+v, %v", next, err)
	}
}

func TestAnExportWithTwoUnitsOfOneName(t *testing.T) {
	s := newSite(t)
	s.load("Unit,Lock Serial\nA1,1\nA2,2")
	pushed := func(id, name string) apply.Change {
		return apply.Change{ExternalID: id, Name: fact.Set(name), Listed: fact.Set(true)}
	}
	s.apply(apply.Batch{Source: domain.Source{Type: domain.Push}, Changes: []apply.Change{pushed("2", "A2")}})
	s.apply(apply.Batch{Source: domain.Source{Type: domain.Push}, Changes: []apply.Change{pushed("2", "A1")}})
	before := s.export(sheet.CSV)
	lines := strings.SplitAfter(before, "\n")
	for _, file := range []string{before, lines[0] + lines[2]} {
		if s.wantWords(s.load(file).LeftAlone, "More than one unit"); s.export(sheet.CSV) != before {
			t.Errorf("importing %s changed it", file)
		}
	}
	s.location = s.Location(s.company, "Elsewhere")
	s.wantWords(s.preview(before).Problems, "rows 2 and 3")
}
