package opentech

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
)

const maxUnitName = 9

type unit struct {
	ID     int64
	Number string `json:"unitNumber"`
	Status string
}

func (u *unit) disabled() bool { return u != nil && strings.EqualFold(u.Status, "Delinquent") }

type visitor struct {
	ID, UnitID      int64
	Name            string
	Code            domain.Code
	IsTenant        bool
	IsPortalVisitor bool // entered in OpenTech's console
}

// roster is the whole facility, since nothing less can be read.
type roster struct {
	units    map[int64]*unit
	visitors []visitor
	written  bool // since it was read, so it is only what should be there
}

func (f *facility) read(ctx context.Context) error {
	units, err := list[unit](ctx, f, "units")
	if err != nil {
		return err
	}
	r := &roster{units: make(map[int64]*unit, len(units))}
	if r.visitors, err = list[visitor](ctx, f, "visitors"); err != nil {
		return err
	}
	for i := range units {
		r.units[units[i].ID] = &units[i]
	}
	if slices.ContainsFunc(r.visitors, func(v visitor) bool { return v.ID == 0 || v.IsTenant && r.units[v.UnitID] == nil }) {
		return gate.Peer.Lacks("id or unit for a visitor")
	}
	f.roster = r
	return nil
}

// unitNamed prefers the very name to one that differs in punctuation.
func (r *roster) unitNamed(name string) (found *unit) {
	key, folded := text.Key(name), text.Fold(name)
	for _, u := range r.units {
		if text.Key(u.Number) == key {
			return u
		} else if text.Fold(u.Number) == folded {
			found = u
		}
	}
	return found
}

func (r *roster) visitor(id string) (visitor, bool) {
	number, _ := strconv.ParseInt(id, 10, 64) // no visitor has 0
	if at := slices.IndexFunc(r.visitors, func(v visitor) bool { return v.ID == number }); at >= 0 {
		return r.visitors[at], true
	}
	return visitor{}, false
}

func (r *roster) rented(unit int64) bool {
	return slices.ContainsFunc(r.visitors, func(v visitor) bool { return v.UnitID == unit && v.IsTenant && !v.IsPortalVisitor })
}

// shared reports whether a unit has any visitor but that one.
func (r *roster) shared(unit, but int64) bool {
	return slices.ContainsFunc(r.visitors, func(v visitor) bool { return v.UnitID == unit && v.ID != but })
}

func (r *roster) entry(v visitor) gate.Entry {
	e := gate.Entry{ID: strconv.FormatInt(v.ID, 10), Label: v.Name, Code: v.Code, State: domain.Working, Protected: v.IsPortalVisitor}
	if v.IsTenant {
		e.Unit = r.units[v.UnitID].Number
	}
	if r.units[v.UnitID].disabled() {
		e.State = domain.Suspended
	}
	return e
}

func (f *facility) Entries(ctx context.Context) (entries []gate.Entry, err error) {
	if err := f.read(ctx); err != nil {
		return nil, err
	}
	for _, v := range f.roster.visitors {
		entries = append(entries, f.roster.entry(v))
	}
	return entries, nil
}

func (f *facility) Find(ctx context.Context, id string) (gate.Entry, error) {
	if f.roster == nil || f.roster.written {
		if err := f.read(ctx); err != nil {
			return gate.Entry{}, err
		}
	}
	if v, ok := f.roster.visitor(id); ok {
		return f.roster.entry(v), nil
	}
	return gate.Entry{}, nil
}
