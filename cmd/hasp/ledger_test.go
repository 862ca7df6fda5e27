package main

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestAnImportStartsRentOnlyWhenAsked(t *testing.T) {
	s := newImportSession(t)
	const roll = "Unit,Tenant,Rent,Period\nA1,Ada,84,weekly\n"
	s.hasp(roll, 0, "import -", "The file gives a rent for 1 unit. Add --start-rent")
	s.hasp(roll, 0, "import - --start-rent --dry-run", "Rent starts or changes on 1 unit", "dry run")
	if export := s.hasp("", 0, "export"); strings.Contains(export, "weekly") {
		t.Errorf("rent started unasked:\n%s", export)
	}
	s.hasp(roll, 0, "import - --start-rent", "Rent starts or changes on 1 unit")
	s.hasp("", 0, "export", "84.00,weekly")
	s.hasp(roll, 0, "import - --start-rent", "1 unchanged")
}

func TestLedgerListsACompanyOrOneLocation(t *testing.T) {
	s := newImportSession(t)
	s.hasp("", 0, "location add Wharf")
	day := func(days int) string { return time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly) }
	for location, row := range map[string]string{"Maple": "A1,Ada,84,168", "Wharf": "B1,=Bo,50,25.50"} {
		s.hasp("Unit,Tenant,Rent,Balance,Paid Thru\n"+row+","+day(-40)+"\n", 0, "import - --start-rent --location "+location)
	}
	const headings = "date,location,unit,tenant,kind,amount,method,reference,note"
	ledger := fmt.Sprintf("ledger --from %s --to %s", day(-2), day(2))
	s.hasp("", 0, ledger, headings, ",Maple,A1,Ada,adjustment,168.00,", ",Wharf,B1,'=Bo,adjustment,25.50,")
	if one := s.hasp("", 0, ledger+" --location wharf", "B1"); strings.Contains(one, "Maple") {
		t.Errorf("another location is listed:\n%s", one)
	}
	if past := s.hasp("", 0, "ledger --to "+day(-60)); strings.TrimSpace(past) != headings {
		t.Errorf("before any entry, got:\n%s", past)
	}
	if workbook := s.hasp("", 0, ledger+" --format xlsx"); !strings.HasPrefix(workbook, "PK") {
		t.Errorf("the workbook begins %.10q", workbook)
	}
	s.hasp("", 2, "ledger --from 31/07/2026", "YYYY-MM-DD")
	s.hasp("", 1, "ledger --from "+day(2)+" --to "+day(-2), "first day")
}
