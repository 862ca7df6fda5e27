package main

import (
	"strings"
	"testing"
)

func TestGateCodesPrintsWhatShouldOpenAKeypad(t *testing.T) {
	s := newTerminal(t)
	s.hasp("", 0, "company add Harbor")
	s.hasp("", 0, "location add Quay --gate Front")
	s.hasp("", 1, "gate codes", "no gate at Quay has a keypad")

	s.hasp("", 0, "location add Wharf --keypad Main")
	roll := "Unit,Tenant,Balance,Paid Through,Gate Code\nA1,Ada Quill,0,2099-12-31,0482913\nA2,Bo Fenn,80,2020-01-31,593024\nA3,Cy Marsh,0,2099-12-31,0482913\n"
	if said := s.hasp(roll, 0, "import - --location Wharf"); strings.Contains(said, "0482913") {
		t.Errorf("the import quoted a code: %s", said)
	}
	lines := strings.Split(s.hasp("", 0, "gate codes --location Wharf --gate main"), "\n")
	if len(lines) != 4 || lines[0] != "code,name,kind,units,until,access_hours" || lines[1] != "0482913,Ada Quill,tenant,A1,," || lines[2][6:] != ",Cy Marsh,tenant,A3,," {
		t.Errorf("want Ada's code, and one generated for Cy in place of hers: %q", lines)
	}
	s.hasp("", 1, "gate codes --location Wharf --gate Side", "those with a keypad at Wharf are Main")
}
