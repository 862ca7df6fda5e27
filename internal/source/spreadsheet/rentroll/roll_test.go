package rentroll_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/source/spreadsheet/sheet"
)

func localeOf(country string) rentroll.Locale {
	return rentroll.Locale{Country: country, Today: civil.MustParse("2026-06-15")}
}

func read(t *testing.T, content string, mapping rentroll.Mapping, country string) *rentroll.Roll {
	t.Helper()
	file, err := sheet.Parse([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	roll, err := rentroll.Read(file, mapping, localeOf(country))
	if err != nil {
		t.Fatal(err)
	}
	return roll
}

// show writes what each row mentions, as "A1 Ada Sample occupied !lockout due=1.00".
func show(roll *rentroll.Roll) string {
	var rows []string
	for _, row := range roll.Rows {
		f := row.Facts
		words := []string{row.Unit, row.Tenant.Name(), row.Tenant.ID, row.Tenant.Phone, row.Tenant.Email, row.Zone, row.LockSerial}
		names := []string{"occupied", "lockout", "exempt", "auction", "unrentable"}
		for i, flag := range []fact.Value[bool]{f.Occupied, f.Lockout, f.LockExempt, f.Auction, f.Unrentable} {
			if yes, ok := flag.Get(); yes {
				words = append(words, names[i])
			} else if ok {
				words = append(words, "!"+names[i])
			}
		}
		words = append(words, labelled("in", f.MoveIn), labelled("due", f.Balance), labelled("paid", f.PaidThrough))
		rows = append(rows, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(rows, "; ")
}

func labelled[T fmt.Stringer](label string, v fact.Value[T]) string {
	if value, ok := v.Get(); ok {
		return label + "=" + value.String()
	}
	return ""
}

// fileCase is a file and either the rows that it gives or words from its problems.
type fileCase struct {
	name, content string
	mapping       rentroll.Mapping
	country       string
	want, problem string
	says          string // words from a note, a warning or a skipped row
}

func runCases(t *testing.T, cases []fileCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			roll := read(t, c.content, c.mapping, cmp.Or(c.country, "US"))
			if problems := fmt.Sprint(roll.Problems); (c.problem == "") != (len(roll.Problems) == 0) || !strings.Contains(problems, c.problem) {
				t.Fatalf("problems are %s, want %q", problems, c.problem)
			}
			if got := show(roll); c.problem == "" && got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if said := fmt.Sprint(roll.Notes, roll.Warnings, roll.Skipped); !strings.Contains(said, c.says) {
				t.Errorf("said %s, want %q", said, c.says)
			}
		})
	}
}

func columns(headingsAndFields ...string) (m rentroll.Mapping) {
	for pair := range slices.Chunk(headingsAndFields, 2) {
		m.SetColumn(pair[0], rentroll.Field(pair[1]))
	}
	return m
}

var layoutCases = []fileCase{
	{name: "titles", content: "Maple Road\nUnit:,All\n\nUnit,Tenant\nA1,Ada", want: "A1 Ada occupied", says: "Above the headings"},
	{name: "headings on two rows", content: "Unit,Tenant,Paid\nNumber,Name,Through\nA1,Ada,2026-04-30", want: "A1 Ada occupied paid=2026-04-30"},
	{name: "groups above headings", content: "Space,,Account\nUnit,Tenant,Balance\nA1,Ada,1", want: "A1 Ada occupied due=1.00"},
	{
		name: "what is not a unit", want: "A1 Ada occupied due=1.00; A2 !occupied due=0.00; Parking 1 !occupied due=0.00", says: "extra contact",
		content: "Maple Road 1\nUnit,Tenant,Balance\nBuilding 1\nA1,Ada,1\n,Al,\nA2\nBuilding 1 Total,,1\nPage 1 of 2\nMaple Road 1\nUNIT,TENANT,BALANCE\n" +
			"-----,---,---\nParking 1\nTotal:,3,1\n3,Total,1\nOccupied,1\nPrinted 6/30/2026,by Ada\n3 units",
	},
	{name: "a unit called Total", content: "unit,occupied\nTotal,no", want: "Total !occupied"},
	{name: "a second table", content: "Unit,Tenant,Balance\nA1,Ada,1\nSpace,Balance,Customer\nB1,2,Bo", problem: "headings differ"},
	{name: "no unit column", content: "Thing,Tenant,Balance\nA1,Ada,1", problem: "unit name"},
	{name: "a chosen unit column", content: "Report\nThing,Who\nA1,Ada", mapping: columns("THING", "unit", "who", "tenant"), want: "A1 Ada occupied"},
	{name: "no headings", content: "A1,Ada\nA2,Bo", mapping: columns("Column A", "unit", "Column B", "tenant"), want: "A1 Ada occupied; A2 Bo occupied"},
	{name: "no units", content: "Unit,Tenant\n", problem: "lists no units"},
	{name: "the likelier column", content: "UnitID,Unit,Past Due,Balance\n7,A1,1,2", want: "A1 due=2.00", says: `"Past Due" was left out`},
	{name: "two balances that differ", content: "Unit,Balance,Balance\nA1,1,2", problem: `Both "Balance" and "Balance (2)"`},
	{name: "parts of a balance", content: "Unit,Rent Due,Fees Due\nA1,1,2", want: "A1", says: "will be summed"},
	{name: "summed", content: "Unit,Rent,Fees,Paid in\nA1,10,2.50,1", mapping: columns("Rent", "balance_due", "Fees", "balance_due", "Paid in", "credit"), want: "A1 due=11.50"},
	{name: "an unquoted comma", content: "Unit,Balance\nA1,$1,250.00", problem: "slipped"},
	{name: "an unquoted comma before a blank", content: "Unit,Balance,Notes\nA1,$1,250.00,", problem: "cut at its comma"},
	{name: "a line cut short", content: "Unit,Tenant,Balance\nA1,Ada", want: "A1 Ada occupied due=0.00", says: "ends before"},
	{name: "two sites", content: "Site,Unit\nN,A1\nS,A2", want: "A1; A2", says: "one location"},
	{name: "an export of two locations", content: "unit,state,reason,location\nA1,,,North\nA2,,,South", problem: "one location at a time"},
	{name: "listed twice alike", content: "Unit,Balance\nA1,1\na1,1.00", want: "A1 due=1.00", says: "repeat of row 2"},
	{name: "listed twice", content: "Unit,Balance\nA1,1\na1,2", problem: "rows 2 and 3"},
	{name: "one lock twice", content: "Unit,Lock #\nA1,9\nA2,9.0", problem: "also given to unit A1"},
	{name: "ids shown as quantities", content: "Unit;Tenant;Phone;Lock #\n１０１;Ada;2,025,550,143;900 001", want: "101 Ada +12025550143 900001 occupied"},
	{name: "a row about the columns", content: "Unit,Balance\n(no.),USD\n-,$\nn/a,2\nA1,1", want: "A1 due=1.00", says: "describes the columns"},
	{name: "a rounded unit name", content: "Unit\n1.01E+02", problem: "rounded"},
	{name: "no tenant column", content: "Unit,Balance\nA1,1", want: "A1 due=1.00", says: "new units are vacant"},
	{name: "a rounded serial", content: "Unit,Lock Serial\nA1,1.23457E+11", problem: "rounded"},
	{name: "a formula error", content: "Unit,Tenant\nA1,#N/A", problem: "spreadsheet error"},
	{name: "names as floats", content: "Unit\n1.0\n2.0", want: "1; 2", says: ".0"},
}

func TestLayouts(t *testing.T) { runCases(t, layoutCases) }

func TestHeadings(t *testing.T) {
	for field, headings := range map[rentroll.Field][]string{
		rentroll.Unit:        {"Unit #", "UNIT NO.", "Space", "sUnitName", "Locker Number"},
		rentroll.Tenant:      {"Customer Name", "STENANT", "Name (Last, First)", "Rented To"},
		rentroll.TenantID:    {"Tenant #", "TenantID", "Account No"},
		rentroll.Phone:       {"Cell", "Phone #", "Primary Phone", "Teléfono"},
		rentroll.Email:       {"E-mail Address", "sEmail"},
		rentroll.MoveIn:      {"Moved In", "dLeaseDate", "Move-In (mm/dd/yyyy)", "Lease Start"},
		rentroll.MoveOut:     {"Move Out", "Move-out Date", "Date Vacated"},
		rentroll.PaidThrough: {"Paid Thru", "PTD", "paid_to_date", "Pd Thru"},
		rentroll.Balance:     {"Balance ($)", "Amount Owed (USD)", "Balance as of 6/30", "Total Due"},
		rentroll.Lockout:     {"Overlocked?", "Locked Out", "pms_lockout"},
		rentroll.LockExempt:  {"Locked Out Exempt", "Do Not Overlock"},
		rentroll.Rent:        {"Rent", "Monthly Rent"},
		rentroll.Size:        {"Unit Size"},
		rentroll.Ignored: {
			"Time Zone", "Keypad Zone", "Alternate Phone", "Emergency Contact", "Auction Date", "Unit Type",
			"Lease End", "Last Paid", "Due Date", "Days Past Due", "Balance (cents)", "Deposit Balance", "State",
		},
	} {
		for _, heading := range headings {
			first := "Unit"
			if field == rentroll.Unit {
				first = "Notes"
			}
			if got := read(t, first+"\t"+heading+"\nA1\tKS", rentroll.Mapping{}, "US").Columns[1].Field; got != field {
				t.Errorf("%q is %s, want %s", heading, got, field)
			}
		}
	}
}

func TestChoosingOneColumnLeavesTheOthersAsShown(t *testing.T) {
	const content = "Unit,Balance,Past Due,Fees\nA1,1,10,100"
	for heading, c := range map[string]struct {
		field rentroll.Field
		want  string
	}{"Fees": {rentroll.Balance, "A1 due=101.00"}, "Balance": {rentroll.Ignored, "A1"}} {
		var mapping rentroll.Mapping
		mapping.Choose(read(t, content, mapping, "US").Columns, func(column rentroll.Column) rentroll.Field {
			if column.Heading == heading {
				return c.field
			}
			return column.Field
		})
		if got := show(read(t, content, mapping, "US")); got != c.want {
			t.Errorf("with %s as %s: got %s, want %s", heading, c.field, got, c.want)
		}
	}
}

func TestAMappingSurvivesJSON(t *testing.T) {
	mapping := columns("Thing #", "unit")
	mapping.SetStatus("On Hold", rentroll.MeansLockout)
	mapping.DateOrder, mapping.DecimalMark = rentroll.DayFirst, ','
	data, err := json.Marshal(mapping)
	if err != nil {
		t.Fatal(err)
	}
	var back rentroll.Mapping
	if err := json.Unmarshal(data, &back); err != nil {
		t.Fatal(err)
	}
	got := show(read(t, "thing#;Status;Move in;Balance\nA1;ON-HOLD;1/2/2026;1.250", back, "US"))
	if want := "A1 occupied lockout !auction !unrentable in=2026-02-01 due=1250.00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheSheetThatHoldsUnitsIsRead(t *testing.T) {
	table := func(name string, hidden bool, lines ...string) sheet.Table {
		table := sheet.Table{Name: name, Hidden: hidden}
		for i, line := range lines {
			table.Rows = append(table.Rows, sheet.Row{Number: i + 1, Cells: []sheet.Cell{{Text: line}}})
		}
		return table
	}
	file := sheet.File{Tables: []sheet.Table{
		table("Notes", false, "Gate motor"), table("Old", true, "Unit", "Z1"), table("North", false, "Unit", "N1"), table("South", false, "Unit", "S1"),
	}}
	for chosen, want := range map[string]string{"": "N1", "south": "S1"} {
		roll, err := rentroll.Read(file, rentroll.Mapping{Sheet: chosen}, localeOf("US"))
		if err != nil || show(roll) != want || !strings.Contains(fmt.Sprint(roll.Notes), "also listed") || roll.NeedsMapping() != (chosen == "") {
			t.Errorf("sheet %q: got %+v, %v", chosen, roll, err)
		}
	}
}

func TestOneRowPastTheLimitIsRefused(t *testing.T) {
	file, err := sheet.Parse([]byte("Unit\n" + strings.Repeat("1\n", sheet.MaxRows+1)))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := rentroll.Read(file, rentroll.Mapping{}, localeOf("US")); !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range slices.Concat(layoutCases, valueCases, tenantCases, reportCases) {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		file, err := sheet.Parse([]byte(content))
		if err != nil {
			return
		}
		roll, err := rentroll.Read(file, rentroll.Mapping{}, localeOf("US"))
		if err != nil || len(roll.Problems) > 0 {
			return
		}
		// Every row but the headings is imported or reported.
		accounted := map[int]bool{}
		for _, row := range roll.Rows {
			accounted[row.Number] = true
			if row.Unit == "" || !row.Facts.Occupied.Or(true) && !row.Tenant.IsZero() {
				t.Fatalf("row %+v", row)
			}
		}
		for _, skipped := range roll.Skipped {
			accounted[skipped.Row] = true
		}
		if lost := slices.DeleteFunc(file.Tables[0].Rows, func(row sheet.Row) bool { return accounted[row.Number] }); len(lost) > 2 {
			t.Fatalf("rows neither read nor reported: %v", lost)
		}
	})
}
