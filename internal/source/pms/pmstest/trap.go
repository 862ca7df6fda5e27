package pmstest

import (
	"strings"
	"testing"
)

// Trap is a quirk of a vendor: a rewrite of the fake's replies, and what a sweep must then say of a unit.
type Trap struct {
	Name           string
	Call, Old, New string // for Rig.Replace
	Unit           string
	Want           string // fragments for Says, between spaces
	Warning        string // words of a warning; empty when there must be none
}

// Traps tests each trap on its own rig.
func Traps(t *testing.T, subject Subject, traps []Trap) {
	for _, trap := range traps {
		t.Run(trap.Name, func(t *testing.T) {
			r := New(t, subject)
			r.Replace(trap.Call, trap.Old, trap.New)
			roster := r.Roster()
			Says(t, roster.Unit[trap.Unit], strings.Fields(trap.Want)...)
			if !roster.Warned(trap.Warning) || trap.Warning == "" && roster.Warnings != nil {
				t.Errorf("got warnings %q, want %q", roster.Warnings, trap.Warning)
			}
		})
	}
}
