package main

import (
	"path/filepath"
	"testing"
)

// newImportSession returns a terminal on a location with a gate.
func newImportSession(t *testing.T) terminal {
	s := newTerminal(t)
	s.hasp("", 0, "company add Maple")
	s.hasp("", 0, "location add Maple --gate Front")
	return s
}

func TestImportFlagsSettleWhatThePageWouldAsk(t *testing.T) {
	s := newImportSession(t)
	const roll = "Thing;Tenant;Rent;Fees;Paid To;Status\nA1;Ada;1.000;5;1/2/2020;Frozen\n"
	const flags = " --map Thing=unit --map balance_due=Rent+Fees --map Frozen=lockout --date-order dmy --decimal-mark comma"
	empty := s.hasp("", 0, "export")

	s.hasp(roll, 1, "import -", "unit name", "--map")
	s.hasp(roll, 1, "import - --dry-run --map Thing=unit", `Row 2, column "Status", value "Frozen"`)
	s.hasp(roll, 1, "import - --map Door=unit", "no such column")
	s.hasp(roll, 1, "import - --sheet Units", "no sheet named")
	s.hasp(roll, 0, "import - --dry-run"+flags, "A1: Denied: Overlocked; Ada", "Would import 1 unit")
	if s.hasp("", 0, "export") != empty {
		t.Error("a refused import or a dry run changed the units")
	}

	s.hasp(roll, 0, "import -"+flags, "Imported 1 unit into Maple: 1 new")
	s.hasp("", 0, "export", "A1,Main,tenant_denied,pms_lockout,yes,Ada,,,,1005.00,2020-02-01,yes")
	s.hasp(roll, 0, "import -", "1 unchanged")
	s.hasp(roll, 1, "import - --forget-mapping", "unit name")
}

func TestImportAsksBeforeReplacingATenant(t *testing.T) {
	s := newImportSession(t)
	s.hasp("Unit,Tenant\nA1,Ada\n", 0, "import -")
	const roll = "Unit,Tenant\nA1,Bo\n"
	s.hasp(roll, 0, "import - --dry-run", "Losing access:\n  A1: Ada (replaced)", "need --replace-tenants")
	s.hasp(roll, 1, "import -", "--replace-tenants", "A1: Ada → Bo")
	s.hasp(roll, 0, "import - --replace-tenants", "1 changed")
}

func TestExportReadsBack(t *testing.T) {
	s := newImportSession(t)
	s.hasp("", 0, "import "+filepath.Join("..", "..", "internal", "source", "spreadsheet", "importer", "testdata", "plain.csv"))
	s.hasp(s.hasp("", 0, "export --format xlsx"), 0, "import -", "0 new, 0 changed, 9 unchanged")
	s.hasp(s.hasp("", 0, "export --state vacant"), 0, "import -", "Imported 1 unit")
	s.hasp(s.hasp("", 0, "export --search fixture"), 0, "import -", "Imported 2 units")
}

func TestImportTakesAnAnswerAboutWhoIsWho(t *testing.T) {
	s := newImportSession(t)
	s.hasp("Unit,Tenant,Move In,Balance\nA1,Edward Sample,2024-03-14,50\n", 0, "import -")
	const roll = "Unit,Tenant,Move In\nA1,Ted Sample,2024-03-14\n"
	s.hasp(roll, 0, "import - --dry-run", "A1: Ted Sample may be Edward Sample")
	s.hasp(roll, 1, "import - --same-tenant A9", "no such unit")
	s.hasp(roll, 0, "import - --same-tenant a1")
	s.hasp("", 0, "export", "Ted Sample,,,2024-03-14,50.00")
}
