package exporter_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"hasp/internal/app/apptest"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/report/units"
	"hasp/internal/source/spreadsheet/exporter"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/sheet"
)

type install struct {
	*apptest.Install
	company domain.Company
}

func open(t *testing.T) install {
	i := apptest.Open(t)
	return install{i, i.Company("Maple Storage")}
}

func (i install) load(at domain.Location, content string) {
	request := importer.Request{Location: at, FileName: "roll.csv", Content: []byte(content)}
	_, err := i.Imports.Import(i.T.Context(), permission.CommandLine(i.company.ID), request, importer.Confirmation{})
	i.Must(err)
}

func (i install) prepare(actor permission.Actor, q units.Query) exporter.Export {
	export, err := exporter.Prepare(i.T.Context(), i.DB, actor, q.Location, q.Filter, q.Order)
	i.Must(err)
	return export
}

func (i install) rows(export exporter.Export) []string {
	var out bytes.Buffer
	i.Must(export.Write(i.T.Context(), &out, sheet.CSV))
	return strings.Split(strings.TrimSpace(out.String()), "\n")[1:]
}

func names(rows []string) string {
	var names []string
	for _, row := range rows {
		name, _, _ := strings.Cut(row, ",")
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

func TestARow(t *testing.T) {
	i := open(t)
	at := i.Location(i.company, "Maple Road")
	i.load(at, "Unit,Zone,Tenant,Phone,Balance,Paid Thru,Tenant ID,Lock Serial\n007,@North,'=Ada,2025550143,(5),4/30/2026,51,9\n")
	export := i.prepare(permission.CommandLine(i.company.ID), units.Query{Location: at})
	want := "007,'@North,tenant_permitted,active,yes,'=Ada,+12025550143,,,-5.00,2026-04-30,no,no,no,no,9,51,Maple Road,,,"
	if got := i.rows(export)[0]; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := export.FileName(sheet.XLSX); got != "maple-road-units-2026-06-15.xlsx" {
		t.Errorf("the file is named %s", got)
	}
}

func TestFiltersOrderAndScope(t *testing.T) {
	i := open(t)
	north, south := i.Location(i.company, "North"), i.Location(i.company, "South")
	i.load(north, "Unit,Tenant,Balance\nA10,Ada,1\nA2,Bo,3\nA1,,2\n")
	i.load(south, "Unit\nB1\n")
	admin, staff := permission.CommandLine(i.company.ID), i.Actor(i.company, permission.Staff, south)
	for want, export := range map[string]exporter.Export{
		"A1 A2 A10 B1": i.prepare(admin, units.Query{}),
		"A2 A1 A10":    i.prepare(admin, units.Query{Location: north, Order: domain.ByBalanceDesc}),
		"A1 B1":        i.prepare(admin, units.Query{Filter: domain.UnitFilter{State: fact.Set(access.StateVacant)}}),
		"B1":           i.prepare(staff, units.Query{}),
	} {
		if got := names(i.rows(export)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := exporter.Prepare(t.Context(), i.DB, staff, north, domain.UnitFilter{}, domain.ByName); !fault.Is(err, fault.NotFound) {
		t.Errorf("a location out of scope gave %v", err)
	}
}

func TestAUnitThatChangesMeanwhileIsListedOnce(t *testing.T) {
	i := open(t)
	at := i.Location(i.company, "Maple Road")
	var file, want []string
	for n := range 210 { // more than one page
		file, want = append(file, fmt.Sprintf("%d,%d", n, n)), append(want, fmt.Sprint(n))
	}
	i.load(at, "Unit,Balance\n"+strings.Join(file, "\n"))
	export := i.prepare(permission.CommandLine(i.company.ID), units.Query{Order: domain.ByBalance})
	i.load(at, "Unit,Balance\n0,999\n209,-1\n")
	if got := names(i.rows(export)); got != strings.Join(want, " ") {
		t.Errorf("got %s", got)
	}
}
