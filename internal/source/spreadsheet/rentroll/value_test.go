package rentroll_test

import (
	"strings"
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/source/spreadsheet/rentroll"
)

const refused = "refused"

// readCell reads one value under a heading, for a unit that has a tenant.
func readCell(t *testing.T, heading, value string) string {
	t.Helper()
	roll := read(t, "Unit\tTenant\t"+heading+"\nA1\tAda\t\""+strings.ReplaceAll(value, `"`, `""`)+`"`, rentroll.Mapping{}, "US")
	if len(roll.Problems) > 0 {
		return refused
	}
	return strings.TrimSpace(strings.TrimPrefix(show(roll), "A1 Ada occupied"))
}

var spellings = map[string]map[string][]string{
	"Paid Thru": {
		"paid=2026-04-30": {
			"2026-04-30", "2026/4/30", "4/30/2026", "04-30-26", "30.04.2026", "30/4/26", "Apr 30, 2026", "30-APR-26", "30apr2026", "April 30th 2026",
			"Thursday, April 30, 2026", "30 de abril de 2026", "30. Apr. 2026", "20260430", "46142", "46142.75", "2026年4月30日",
			"4/30/2026 12:00:00 AM", "2026-04-30T23:30:00-05:00", "2026-04-30 00:00:00.000", "2026-04-30T00:00:00Z",
		},
		"paid=": {"", "-", "N/A", "0000-00-00", "1/1/1900", "1/0/1900"},
		refused: {"2/30/2026", "13/13/2026", "April 2026", "Apr-26", "4/30", "2026", "150", "soon", "4/30/202", "Apr May 2026", "4/30/2026 or so", "12:30:45", "#####"},
	},
	"Balance": {
		"due=1250.50": {"1250.5", "$1,250.50", "1.250,50", "1 250,50 €", "1250.5000", "USD 1250.50", "1.2505E+03", "$1,250.4999999999998"},
		"due=-25.00":  {"-25", "($25.00)", "25.00-", "25 CR", "−25,00"},
		"due=0.00":    {"", "-", " $-   ", "0"},
		"due=33.33":   {"33.3333"},
		refused:       {"n/a", "NaN", "inf", "about 12", "1,2,3", "33.333", "12%", "1e99", "100000000", "#DIV/0!"},
	},
	"Overlocked": {
		"lockout":  {"yes", "Y", "TRUE", "1", "x", "X", "✓", "✔️", "Overlocked"},
		"!lockout": {"", "no", "N", "False", "0", "-", "Unlocked"},
		refused:    {"maybe", "2", "✗", "not yet"},
	},
	"Status": {
		"lockout !auction !unrentable":  {"Overlocked", "LOCKED-OUT", "Rented, Overlocked", "Late (Lien)"},
		"!lockout !auction !unrentable": {"", "Current", "Needs overlock removed", "Not overlocked", "30 days late"},
		"!lockout auction !unrentable":  {"In Auction"},
		refused:                         {"Auction cancelled", "Overlock pending review", "Inactive", "Rented, special", "?", "Vacant"},
	},
}

func TestSpellings(t *testing.T) {
	for heading, results := range spellings {
		for want, values := range results {
			for _, value := range values {
				if got := readCell(t, heading, value); got != want {
					t.Errorf("%s %q: got %s, want %s", heading, value, got, want)
				}
			}
		}
	}
}

var valueCases = []fileCase{
	{name: "a column proves its order", content: "Unit,Move in\nA1,1/2/2026\nA2,13/2/2026", want: "A1 in=2026-02-01; A2 in=2026-02-13"},
	{name: "the country decides", content: "Unit,Move in\nA1,1/2/2026", want: "A1 in=2026-01-02", says: "month first, as is usual in the location's country (US)"},
	{name: "another country", content: "Unit,Move in\nA1,1/2/2026", country: "GB", want: "A1 in=2026-02-01", says: "1 February 2026"},
	{name: "the other column decides", content: "Unit,Move in,Paid to\nA1,1/2/2026,13/2/2026", want: "A1 in=2026-02-01 paid=2026-02-13", says: "like the others"},
	{name: "the heading decides", content: "Unit,Move in (dd/mm/yy)\nA1,1/2/26", want: "A1 in=2026-02-01"},
	{name: "proof beats a choice", content: "Unit,Move in\nA1,2/13/2026", mapping: rentroll.Mapping{DateOrder: rentroll.DayFirst}, want: "A1 in=2026-02-13", says: "not day first"},
	{name: "both orders", content: "Unit,Move in\nA1,2/13/2026\nA2,13/2/2026", problem: "Row 3"},
	{name: "maybe year first", content: "Unit,Move in\nA1,26-04-30", want: "A1 in=2030-04-26", says: "If the year comes first"},
	{name: "year first", content: "Unit,Move in\nA1,26-04-30", mapping: rentroll.Mapping{DateOrder: rentroll.YearFirst}, want: "A1 in=2026-04-30"},
	{name: "the last century", content: "Unit,Paid to\nA1,12/31/99", want: "A1 paid=1999-12-31", says: "Check the year"},
	{name: "a column proves its mark", content: "Unit;Balance\nA1;1.250\nA2;0,50", want: "A1 due=1250.00; A2 due=0.50"},
	{name: "the country's mark", content: "Unit;Balance\nA1;1.250", country: "DE", want: "A1 due=1250.00", says: "decimal comma"},
	{name: "both marks", content: "Unit;Balance\nA1;1.50\nA2;2.50\nA3;1,25", problem: "Row 4"},
	{name: "every problem is listed", content: "Unit,Move in,Balance\nA1,x,y", problem: `value "x": This is not a date. Write the day, month and year, as in 2026-04-30. Row 2, column "Balance", value "y"`},
	{name: "columns that disagree", content: "Unit,Status,Lockout\nA1,Overlocked,no", problem: "contradicts"},
	{name: "late alone locks nobody", content: "Unit,Status\nA1,Delinquent", want: "A1 occupied !lockout !auction !unrentable", says: "locks nobody out"},
	{name: "state as status", content: "Unit,State\nA1,Vacant", want: "A1 !occupied !lockout !auction !unrentable"},
	{name: "rentable", content: "Unit,Rentable\nA1,no\nA2,yes", want: "A1 unrentable; A2 !unrentable"},
}

func TestValues(t *testing.T) { runCases(t, valueCases) }

var tenantCases = []fileCase{
	{name: "words for nobody", content: "Unit,Tenant\n1,VACANT\n2,(empty)\n3,--\n4,n/a", want: "1 !occupied; 2 !occupied; 3 !occupied; 4 !occupied"},
	{name: "damaged", content: "Unit,Tenant\n1,Damaged", want: "1 !occupied unrentable", says: "unrentable unit"},
	{name: "a name like a word", content: "Unit,Tenant\n1,Al Free", want: "1 Al Free occupied"},
	{name: "a record called Vacant", content: "unit,occupied,tenant,tenant_id\n1,yes,Vacant,7", want: "1 Vacant 7 occupied"},
	{name: "ditto", content: "Unit,Tenant\n1,Ada\n2,same", problem: "another row"},
	{name: "a number for a name", content: "Unit,Customer\n1,5150", problem: "tenant id"},
	{name: "name and surname", content: "Unit,Name,Surname,Company\n1,Ada,Sample,\n2,,,Fixture LLC", want: "1 Ada Sample occupied; 2 Fixture LLC occupied"},
	{name: "the facility's company", content: "Company,Unit,Tenant\nMaple,1,Ada\nMaple,2,", want: "1 Ada occupied; 2 !occupied", says: "same on every row"},
	{name: "named but not occupied", content: "Unit,Tenant,Rented\n1,Ada,no", problem: "contradicts"},
	{name: "a status left behind", content: "Unit,Tenant,Status\n1,,Current", want: "1 !occupied !lockout !auction !unrentable", says: "names no tenant"},
	{name: "reserved", content: "Unit,Tenant,Status\n1,Ada,Reserved", want: "1 !occupied !lockout !auction !unrentable", says: "gets no access"},
	{name: "a former tenant", content: "Unit,Tenant,Status\n1,Ada,Moved out\n1,Bo,Current", want: "1 Bo occupied !lockout !auction !unrentable", says: "former tenant"},
	{name: "bad contacts only warn", content: "Unit,Tenant,Phone,Email\n1,Ada,2.02555E+09,ada at home", want: "1 Ada occupied", says: "left out"},
	{name: "mobile before home", content: "Unit,Tenant,Home Phone,Cell\n1,Ada,2025550101,2025550102.0\n2,Bo,2025550103,", want: "1 Ada +12025550102 occupied; 2 Bo +12025550103 occupied"},
	{name: "lists of contacts", content: "Unit,Tenant,Phone,Email\n1,Ada,2025550101 / 2025550102,Ada <A@example.test>", want: "1 Ada +12025550101 a@example.test occupied"},
}

func TestTenants(t *testing.T) { runCases(t, tenantCases) }

// FuzzCells checks that whatever a cell is read as, its plain spelling reads the same.
func FuzzCells(f *testing.F) {
	for _, results := range spellings {
		for _, values := range results {
			f.Add(values[len(values)-1])
		}
	}
	f.Fuzz(func(t *testing.T, value string) {
		if strings.ContainsFunc(value, func(r rune) bool { return r < ' ' }) {
			return
		}
		readCell(t, "Status", value)
		readCell(t, "Phone", value)
		for _, heading := range []string{"Paid Thru", "Balance"} {
			got := readCell(t, heading, value)
			if _, plain, ok := strings.Cut(got, "="); ok && readCell(t, heading, plain) != got {
				t.Errorf("%s %q is %s, which reads back as %s", heading, value, got, readCell(t, heading, plain))
			}
		}
	})
}

// FuzzSpellings checks that a day and an amount come back from each of their usual spellings.
func FuzzSpellings(f *testing.F) {
	f.Add(uint16(20573), int32(-125050))
	f.Fuzz(func(t *testing.T, days uint16, cents int32) {
		day := civil.MustParse("1970-01-01").AddDays(int(days % 36500))
		for _, layout := range []string{time.DateOnly, "1/2/2006", "01/02/06", "2 Jan 2006", "Monday, January 2, 2006", "02-Jan-06", time.RFC3339} {
			if got := readCell(t, "Paid Thru", day.Format(layout)); got != "paid="+day.String() {
				t.Errorf("%s is %s", day.Format(layout), got)
			}
		}
		amount := money.FromCents(int64(cents))
		shown := money.CurrencyOf("US").Format(amount)
		for _, typed := range []string{amount.String(), shown, strings.NewReplacer(",", ".", ".", ",").Replace(shown)} {
			if got := readCell(t, "Balance", typed); got != "due="+amount.String() {
				t.Errorf("%s is %s", typed, got)
			}
		}
	})
}
