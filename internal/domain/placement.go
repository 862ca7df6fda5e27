package domain

import (
	"slices"
	"time"

	"hasp/internal/base/text"
)

// PlacementID identifies a placement.
type PlacementID = ID[Placement]

// Placement is one holder's code on one keypad: what Hasp wants, and what the gate has confirmed.
// One with no holder is an entry of Hasp's that nobody should have.
type Placement struct {
	ID       ID[Placement]
	KeypadID EntryPointID
	Holder
	Version int64 // moves with what is wanted, so that a tick confirms only what was seen
	Want    Want
	Held    Held
	Sent    Sent

	Urgent       bool // somebody may be at the gate, so it goes ahead of a first load
	DiffersSince time.Time
	LookAt       time.Time // when the reconciler should next turn to it
	Failures     int
	Problem      string // why the gate will not take or give up the code
}

// Want is what a keypad should have for one holder. With no code it should have nothing, and the rest says who they were.
type Want struct {
	Code   Code      `json:"-"`
	Opens  bool      `json:"-"` // otherwise they are still a tenant, but are shut out
	Pass   PassKind  `json:"pass,omitzero"`
	Name   string    `json:"name"`
	Person Person    `json:"person,omitzero"`
	Units  []string  `json:"units,omitzero"` // those that earn the key or, with no key, those behind the gate
	Zones  []ZoneID  `json:"zones,omitzero"`
	Groups Groups    `json:"groups,omitzero"`
	Until  time.Time `json:"until,omitzero"`
}

// Equal reports whether nothing differs.
func (w *Want) Equal(other *Want) bool {
	return w.Code == other.Code && w.Opens == other.Opens && w.Name == other.Name && w.Person == other.Person && w.Groups == other.Groups &&
		slices.Equal(w.Units, other.Units) && slices.Equal(w.Zones, other.Zones) && w.Until.Equal(other.Until)
}

// EntryState is how an entry stands on a gate. The zero EntryState is that there is none.
type EntryState string

// The states of an entry.
const (
	Working   EntryState = "working"
	Suspended EntryState = "suspended"
	Arriving  EntryState = "arriving" // the vendor has it, and the keypad may not
	Leaving   EntryState = "leaving"
)

// Held is what a gate was last known to have for one holder.
type Held struct {
	Code    Code       `json:"-"`
	State   EntryState `json:"state,omitzero"`
	EntryID string     `json:"entry,omitzero"`
	Unit    string     `json:"unit,omitzero"` // set where the gate ties the code to a unit, and suspends by unit
	Groups  Groups     `json:"groups,omitzero"`
	Copied  bool       `json:"copied,omitzero"` // an entry that is not Hasp's has the wanted code
}

// MayOpen reports whether the code may work at the keypad.
func (h *Held) MayOpen() bool { return h.State != "" && h.State != Suspended }

// Step is one thing that can be done to an entry. The zero Step is nothing.
type Step string

// The steps.
const (
	RemoveCode  Step = "remove"
	SuspendCode Step = "suspend"
	ChangeCode  Step = "change"
	RestoreCode Step = "restore"
	AddCode     Step = "add"
)

// Sent is the last thing asked of the gate. It is stored before the call, so that a lost reply loses nothing.
type Sent struct {
	Step  Step      `json:"step,omitzero"` // until the entry has been read back
	At    time.Time `json:"at,omitzero"`
	Code  Code      `json:"-"` // with Label, how to know an entry whose id never came back
	Label string    `json:"label,omitzero"`
}

// Step returns the next thing that would bring the gate to what is wanted.
func (p *Placement) Step() Step {
	want, held := &p.Want, &p.Held
	tied := held.Unit != ""
	switch {
	case held.State == "" && want.Opens:
		return AddCode
	case held.State == "" || held.State == Leaving:
		return ""
	case want.Code == "", !want.Opens && !tied, tied && !want.onUnit(held.Unit):
		return RemoveCode
	case !want.Opens && held.MayOpen():
		return SuspendCode
	case !want.Opens:
		return ""
	case want.Code != held.Code || want.Groups != held.Groups:
		return ChangeCode
	case held.State == Suspended:
		return RestoreCode
	}
	return ""
}

func (w *Want) onUnit(name string) bool {
	return slices.ContainsFunc(w.Units, func(unit string) bool { return text.Fold(unit) == text.Fold(name) })
}

// Awaited reports whether the gate must be read before anything more is sent for this holder.
func (p *Placement) Awaited() bool { return p.Sent.Step != "" }

// Differs reports whether the gate has yet to confirm what is wanted.
func (p *Placement) Differs() bool {
	return p.Step() != "" || p.Awaited() || p.Held.State == Arriving || p.Held.State == Leaving
}

// Spent reports whether there is nothing left to want or to remember.
func (p *Placement) Spent() bool { return p.Want.Code == "" && !p.Differs() }

// Rank orders the work: removals, then whoever may be waiting, then a first load. What keeps failing holds up nothing.
func (p *Placement) Rank() int {
	switch step := p.Step(); {
	case p.Failures > 2:
		return 3
	case step == RemoveCode || step == SuspendCode:
		return 0
	case p.Urgent:
		return 1
	}
	return 2
}

// Confirm records that the keypad has what is wanted, on the word of a person or of the gate's own software.
func (p *Placement) Confirm() {
	if p.Held = (Held{}); p.Want.Opens {
		p.Held = Held{Code: p.Want.Code, State: Working}
	}
}

// GateSide is how the gate stands towards one holder, where that is not as Hasp wants.
type GateSide uint8

// The sides.
const (
	InStep      GateSide = iota
	StillAdmits          // they are shut out, and their code may work
	NotHeard             // they are let in, and their code may not work
	OldCode              // the gate has a code that was replaced
	CopyAdmits           // they are shut out, but an entry that is not Hasp's has their code
)

// Side returns what somebody at the keypad would find.
func (p *Placement) Side() GateSide {
	switch {
	case !p.Want.Opens && (p.Held.MayOpen() || p.Sent.Step == AddCode || p.Sent.Step == RestoreCode):
		return StillAdmits
	case !p.Want.Opens && p.Held.Copied:
		return CopyAdmits
	case p.Want.Opens && (p.Held.State != Working || p.Sent.Step == RemoveCode || p.Sent.Step == SuspendCode):
		return NotHeard
	case p.Want.Opens && p.Held.Code != p.Want.Code:
		return OldCode
	}
	return InStep
}
