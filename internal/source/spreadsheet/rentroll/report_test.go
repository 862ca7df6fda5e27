package rentroll_test

import (
	"strings"
	"testing"

	"hasp/internal/source/spreadsheet/rentroll"
)

const noFlags = " !lockout !auction !unrentable"

// pagedReport has what property software puts round its units. Today is 15 June 2026.
const pagedReport = `Rent Roll,,,,,,,
As Of = 06/01/2026,,,,,,,
Unit,Unit,Resident,Name,Resident,Move In,Move Out,Balance
,Sq Ft,,,Deposit,,,
Current/Notice/Vacant Residents,,,,,,,
101,100,t0000101,Ada Sample,0,3/14/2024,6/30/2026,0
102,100,VACANT,VACANT,0,,,0
Unit,Unit,Resident,Name,Resident,Move In,Move Out,Balance
,Sq Ft,,,Deposit,,,
103,100,VACANT,VACANT,0,,,0
104,100,VACANT,VACANT,0,,,0
Future Residents/Applicants,,,,,,,
101,100,t0000201,Bo Fixture,0,7/1/2026,,0
102,100,t0000202,Cy Placeholder,0,6/10/2026,,0
103,100,p0000203,Di Example,0,,,0
,,Total,Example Yard,0,,,0
Summary Groups,,Square,Market,Security,# Of,% Unit,Balance
,,Footage,Rent,Deposit,Units,Occupancy,
Current/Notice/Vacant Residents,,400,360,0,4,25,0
Future Residents/Applicants,,300,270,0,3,,0
Non Rev,,0,0,0,0,,0
Totals:,,400,360,0,4,25,0
Summary of Charges by Charge Code,,,,,,,
Charge Code,Amount,,,,,,
rent,84,,,,,,
10x10,4,,,,,,
`

var reportCases = []fileCase{
	{
		name: "a paged report", content: pagedReport, says: "Bo Fixture is to follow",
		want: "101 Ada Sample t0000101 occupied in=2024-03-14 due=0.00; 102 Cy Placeholder t0000202 occupied in=2026-06-10 due=0.00; 103 !occupied in= due=0.00; 104 !occupied in= due=0.00",
	},
	{name: "a summary with no title", content: "Unit,Tenant,Balance\nA1,Ada,1\nTotal,,1\n10x10,1,1\nClimate,0,0", want: "A1 Ada occupied due=1.00", says: "summary"},
	{name: "a summary with headings", content: "Unit,Tenant,Balance\nA1,Ada,1\n\nUnit Type,Count,Rent\n10x10,1,90", want: "A1 Ada occupied due=1.00", says: "summary"},
	{name: "units after a summary", content: "Unit,Tenant\nA1,Ada\nBuilding A summary\nSmall,1\nB1,\nTotal,2\nRV10,\nTotal,1\nShed,Bo", want: "A1 Ada occupied; B1 !occupied; RV10 !occupied; Shed Bo occupied"},
	{name: "labels beside a column that is not read", content: "Unit,Tenant,Checked\nCurrent residents,,x\n1,Ada,x\n-> Example Yard - 1 Test Lane Exampleton KS,,x\nBuilding 2 Unit 4,,x", want: "1 Ada occupied; Building 2 Unit 4 !occupied"},
	{name: "a label with hard spaces", content: "Unit,Tenant\nYard\u00a0at\u00a01\u00a0Lane\n1,Ada", want: "1 Ada occupied"},
	{name: "a summary whose title is not first", content: "Balance,Tenant,Unit\n1,Ada,101\nOwed,Square,Summary\n1,400,Non Rev", want: "101 Ada occupied due=1.00"},
	{name: "equal headings told apart", content: "Unit,Unit,Tenant\n,Volume,\n1,800,Ada", want: "1 Ada occupied"},
	{name: "former tenants under a label", content: "Unit,Tenant\n1,Ada\nPast tenants\n1,Bo\n2,Cy\nBuilding B\n3,Di", want: "1 Ada occupied; 2 !occupied; 3 Di occupied"},
	{name: "an extra contact is no second heading", content: "Unit,Tenant,Notes\n,Al Sample,Brother\nA1,Ada,", want: "A1 Ada occupied"},
	{name: "one word under the headings", content: "Unit,Tenant,Paid\n,,Through\nA1,Ada,2026-04-30", want: "A1 Ada occupied paid=2026-04-30"},
	{name: "codes after names", content: "Unit,Name,Customer\n1,Ada Sample,5150", want: "1 Ada Sample 5150 occupied", says: "holds codes"},
	{name: "a code within the name", content: "Unit,Resident\n1,Ada Sample (t0000101)", want: "1 Ada Sample t0000101 occupied"},
	{
		name: "move-out dates", content: "Unit,Tenant,Move In,Move Out\n1,Ada,,6/14/2026\n2,Bo,,6/15/2026\n3,Cy,2/1/2026,1/31/2026", says: "have moved out",
		want: "1 !occupied in=; 2 Bo occupied in=; 3 Cy occupied in=2026-02-01",
	},
	{name: "still there after the date", content: "Unit,Tenant,Status,Move Out\n1,Ada,Notice,1/31/2026", want: "1 Ada occupied" + noFlags},
	{name: "moved out, yes or no", content: "Unit,Tenant,Moved Out\n1,Ada,yes\n1,Bo,no", want: "1 Bo occupied"},
	{name: "an unreadable move-out", content: "Unit,Tenant,Move Out\n1,Ada,soon", problem: "not a date"},
	{name: "incoming, then vacant", content: "Unit,Tenant,Move In,Lock #\n1,Ada,7/1/2026,\n1,,,9", want: "1 Ada 9 occupied in=2026-07-01"},
	{name: "vacant and let", content: "Unit,Tenant,Move In\n1,,\n1,Ada,3/14/2024", problem: "rows 2 and 3"},
	{
		name: "let from a later day", content: "Unit,Tenant,Status,Move In\n1,Ada,Vacant-Rented,7/1/2026\n2,Bo,Future,\n3,,Vacant Rented Not Ready,", says: "No coming move-in date",
		want: "1 Ada occupied" + noFlags + " in=2026-07-01; 2 !occupied" + noFlags + " in=; 3 !occupied" + noFlags + " in=",
	},
	{name: "stand-ins", content: "Unit,Tenant,Cell,Phone,Email\n1,Ada,000-000-0000,2025550101,noemail@example.test", want: "1 Ada +12025550101 occupied"},
	{name: "a time just under midnight", content: "Unit,Paid Thru\n1,46380.9999999998\n2,46380.99998842592", want: "1 paid=2026-12-25; 2 paid=2026-12-24"},
	{name: "long notes", content: "Unit,Notes\n1," + strings.Repeat("é", 32_000), want: "1"},
	{name: "a long name", content: "Unit,Tenant\n1," + strings.Repeat("é", 32_000), problem: "limit of 500 characters"},
}

func TestReports(t *testing.T) { runCases(t, reportCases) }

func TestCompoundStatuses(t *testing.T) {
	for want, words := range map[string][]string{
		"!lockout !auction !unrentable": {"Notice-Unrented", "Notice - Rented", "Occupied No Notice", "Occupied-NTV", "Current-Past-Due", "Evict", "Notice (6/30)"},
		"lockout !auction !unrentable":  {"Occupied-Overlocked", "Late: Locked-Out", "Overlocked since Mar 3"},
		"!lockout auction !unrentable":  {"AUCTION 1/15", "Rented_Auction"},
		refused:                         {"Vacant-Unrented", "Overlock-Waived", "Non-Current", "No-Auction"},
	} {
		for _, word := range words {
			if got := readCell(t, "Status", word); got != want {
				t.Errorf("%q: got %s, want %s", word, got, want)
			}
		}
	}
}

func TestWordsInPlaceOfAName(t *testing.T) {
	for want, names := range map[string][]string{
		"1 !occupied":                   {"*** VACANT ***", "Vacant - needs sweeping", "VACANT 6/1", "Reserved for Bo", "TBD"},
		"1 !occupied unrentable":        {"MODEL", "Down", "ADMIN", "OFFICE", "Manager's Unit", "Maintenance Shop", "Model 2", "Company Storage", "DO NOT RENT roof leak", "Damaged (door)"},
		"1 occupied auction":            {"AUCTION 1/15", "Auction - see notes", "auction Jan 15"},
		"1 occupied lockout":            {"OVERLOCKED"},
		"1 occupied":                    {"Rented"},
		"1 Ada Sample occupied auction": {"Ada Sample - AUCTION 1/15"},
		"1 Ada Sample occupied lockout": {"Ada Sample (overlocked)"},
		"":                              {"Office Fixtures Ltd", "Robert Down", "Model Homes", "Auction House Co", "Mai (Lien) Sample", "Good - Sample"},
	} {
		for _, name := range names {
			want := want
			if want == "" {
				want = "1 " + name + " occupied"
			}
			if got := show(read(t, "Unit\tTenant\n1\t"+name, rentroll.Mapping{}, "US")); got != want {
				t.Errorf("%q: got %s, want %s", name, got, want)
			}
		}
	}
}
