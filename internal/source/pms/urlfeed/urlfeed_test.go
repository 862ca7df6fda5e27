package urlfeed_test

import (
	"maps"
	"net/http"
	"testing"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/pmstest"
	"hasp/internal/source/pms/urlfeed"
	"hasp/internal/source/pms/urlfeed/urlfeedfake"
)

func subject(format urlfeedfake.Format) pmstest.Subject {
	return pmstest.Subject{Connector: urlfeed.Connector(), Protocol: urlfeedfake.New(format)}
}

func TestContractJSON(t *testing.T) { pmstest.Contract(t, subject(urlfeedfake.JSON)) }
func TestContractCSV(t *testing.T)  { pmstest.Contract(t, subject(urlfeedfake.CSV)) }
func FuzzJSON(f *testing.F)         { pmstest.FuzzReplies(f, subject(urlfeedfake.JSON)) }
func FuzzCSV(f *testing.F)          { pmstest.FuzzReplies(f, subject(urlfeedfake.CSV)) }

func TestTraps(t *testing.T) {
	pmstest.Traps(t, subject(urlfeedfake.JSON), []pmstest.Trap{
		{Name: "an unknown status changes nothing else", Old: `"Overlocked"`, New: `"Lien"`, Unit: "B1", Want: `"facts":{"pms_status_raw":"Lien"}`, Warning: `"Lien"`},
		{Name: "case and spacing do not matter", Old: `"status":"Overlocked"`, New: `"STATUS":" overLOCKED "`, Unit: "B1", Want: `"pms_lockout":true`},
		{Name: "an unknown flag is left alone", Old: `"auction":true`, New: `"auction":"soon"`, Unit: "B3", Want: `!pms_auction`, Warning: "neither yes nor no"},
		{Name: "a flag that one row leaves out is no", Old: `"auction":false,`, Unit: "A1", Want: `"pms_auction":false`},
		{Name: "a field that every row leaves out is unknown", Old: `"auction":`, New: `"renamed":`, Unit: "B3", Want: `!pms_auction`, Warning: `"auction"`},
		{Name: "money may be typed", Old: `1310.07`, New: `"$1,310.07"`, Unit: "B1", Want: `"balance_due":1310.07`},
		{Name: "bad money is left alone", Old: `1310.07`, New: `"n/a"`, Unit: "B1", Want: `!balance_due`, Warning: "balance"},
		{Name: "a bad phone is left alone", Old: `(202) 555-0101`, New: `555`, Unit: "A1", Want: `!phone`, Warning: "phone"},
	})
}

// custom answers with body, and maps only the fields of a small feed and the extra settings.
func custom(t *testing.T, body string, extra outbound.Settings) *pmstest.Rig {
	r := pmstest.New(t, subject(urlfeedfake.JSON))
	r.Settings = outbound.Settings{
		outbound.BaseURL: r.Settings[outbound.BaseURL],
		urlfeed.UnitID:   "unit", urlfeed.UnitName: "unit", urlfeed.Status: "state", urlfeed.TenantID: "who", urlfeed.WholeName: "name",
	}
	maps.Copy(r.Settings, extra)
	r.Answer("", http.StatusOK, body)
	return r
}

func TestMappings(t *testing.T) {
	for name, test := range map[string]struct {
		body     string
		settings outbound.Settings
		want     []string
	}{
		"nested JSON": {
			`[{"unit":12,"state":"rented","t":{"id":90071992547409931,"name":"Example, Pat","phones":[{"n":"2025550142"}]},"due":1250,"paid":"2031-03-01T03:00:00Z"}]`,
			outbound.Settings{urlfeed.TenantID: "t.id", urlfeed.WholeName: "t.name", urlfeed.Phone: "t.phones.0.n", urlfeed.Balance: "due", "money_format": "cents", urlfeed.PaidThrough: "paid", urlfeed.DateFormat: "instant"},
			[]string{`"tenant_id":"90071992547409931"`, `"first_name":"Pat","last_name":"Example","phone":"+12025550142"}`, `"balance_due":12.50`, `"paid_through_date":"2031-02-28"`},
		},
		"European CSV": {
			"Unit;State;Who;Name;Due;Paid\r\n12;Rented;7;Zo\xeb van Sample;1.250,50;01.03.2031\r\n;;;;;\r\n",
			outbound.Settings{"format": "csv", urlfeed.Balance: "due", "money_format": "comma", urlfeed.PaidThrough: "paid", urlfeed.DateFormat: "dmy"},
			[]string{`"first_name":"Zoë van"`, `"balance_due":1250.50`, `"paid_through_date":"2031-03-01"`},
		},
		"tabs, a byte order mark and American dates": {
			"\uFEFFunit\tstate\twho\tname\tin\tlocked\n12\tlien\t7\tPat\t3/1/2031 12:00 AM\tY\n",
			outbound.Settings{"format": "csv", urlfeed.MoveIn: "in", urlfeed.DateFormat: "mdy", urlfeed.Lockout: "locked", "auction_words": "lien"},
			[]string{`"occupied":true`, `"move_in_date":"2031-03-01"`, `"pms_lockout":true`, `"pms_auction":true`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			pmstest.Says(t, custom(t, test.body, test.settings).Roster().Unit["12"], test.want...)
		})
	}
}

func TestBadFeeds(t *testing.T) {
	for words, test := range map[string]struct{ format, body string }{
		`no column headed "state"`: {"csv", "unit,who,name\n"},
		"row 2 is cut off":         {"csv", "unit,state,who,name\n1,vacant,,\n2,ren"},
		"no line of CSV headings":  {"csv", ""},
		"unit 1 twice":             {"csv", "unit,state,who,name\n1,vacant,,\n1,vacant,,\n"},
		"no id":                    {"csv", "unit,state,who,name\n,vacant,,\n"},
		"control character":        {"json", `[{"unit":"a\u0000","state":"vacant"}]`},
		`has the field "who"`:      {"json", `[{"unit":1,"state":"rented"}]`},
		"no list of units":         {"json", `null`},
	} {
		custom(t, test.body, outbound.Settings{"format": test.format}).RosterFails(outbound.Unreadable, words)
	}
}

func TestEachSignIn(t *testing.T) {
	r := pmstest.New(t, subject(urlfeedfake.CSV))
	for _, auth := range []string{"basic", "header"} {
		r.Settings["auth"] = auth
		r.Must(r.Open().Check(t.Context()))
	}
	r.Settings["auth"] = "none"
	r.RosterFails(outbound.BadCredentials, "401")
}

func TestReadsFollowTheMapping(t *testing.T) {
	reads := urlfeed.Connector().Reads(outbound.Settings{urlfeed.Balance: "due", "lockout_words": "locked"})
	pmstest.Same(t, "reads", reads, pms.Sweeps(fact.Balance, fact.Lockout))
}

func TestMappingsThatCannotWork(t *testing.T) {
	_, err := urlfeed.Connector().Validate(outbound.Settings{"auth": "basic", "header": "a b", "format": "xml", urlfeed.OccupiedWords: "Reserved"}, false)
	refusal, _ := fault.As(err)
	for _, key := range []string{"user", "secret", "header", "format", urlfeed.VacantWords, urlfeed.WholeName, urlfeed.UnitID} {
		pmstest.Same(t, key+" has a problem", refusal.Fields.For(key) != "", true)
	}
}
