package opentech

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hasp/internal/base/outbound"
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

const delinquent = "Delinquent"

func (u *unit) disabled() bool { return u != nil && strings.EqualFold(u.Status, delinquent) }

type visitor struct {
	ID, UnitID       int64
	UnitNumber, Name string
	Code             domain.Code
	IsTenant         bool
	IsPortalVisitor  bool  // entered in OpenTech's console
	IsLockedOut      *bool // nil if the reply does not say
}

func rented(visitors []visitor) bool {
	return slices.ContainsFunc(visitors, func(v visitor) bool { return v.IsTenant && !v.IsPortalVisitor })
}

// roster remembers where to look, so that a change reads one unit and not the facility. Nothing is
// sent or confirmed on its word alone, and a reply that contradicts it has the facility read again.
type roster struct {
	readAt         time.Time
	units          map[int64]*unit
	byName, byFold map[string]*unit
	unitOf         map[int64]int64 // by visitor
	removed        map[int64]bool  // visitors whom we took off since
}

func (r *roster) addUnit(u *unit) {
	r.units[u.ID], r.byName[text.Key(u.Number)], r.byFold[text.Fold(u.Number)] = u, u, u
}

// unitNamed prefers the very name to one that differs in punctuation.
func (r *roster) unitNamed(name string) *unit {
	if u := r.byName[text.Key(name)]; u != nil {
		return u
	}
	return r.byFold[text.Fold(name)]
}

// bearsOut reports whether a visitor's record agrees with what is remembered of the unit that was asked about.
func (r *roster) bearsOut(v visitor, unit int64) bool {
	u := r.units[unit]
	return u != nil && v.ID != 0 && v.UnitID == unit && v.UnitNumber == u.Number && v.IsLockedOut != nil && *v.IsLockedOut == u.disabled()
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

// readAll returns every visitor, and starts the roster afresh.
func (f *facility) readAll(ctx context.Context) ([]visitor, error) {
	units, err := list[unit](ctx, f, "/units")
	if err != nil {
		return nil, err
	}
	visitors, err := list[visitor](ctx, f, "/visitors")
	if err != nil {
		return nil, err
	}
	r := roster{
		readAt: f.Now(), units: map[int64]*unit{}, byName: map[string]*unit{}, byFold: map[string]*unit{},
		unitOf: map[int64]int64{}, removed: map[int64]bool{},
	}
	for i := range units {
		r.addUnit(&units[i])
	}
	for _, v := range visitors {
		if v.ID == 0 || v.IsTenant && r.units[v.UnitID] == nil {
			return nil, gate.Peer.Lacks("id or unit for a visitor")
		}
		r.unitOf[v.ID] = v.UnitID
	}
	f.roster = r
	return visitors, nil
}

// visitorsOn returns who is on a unit now.
func (f *facility) visitorsOn(ctx context.Context, unit int64) ([]visitor, error) {
	visitors, err := list[visitor](ctx, f, fmt.Sprintf("/units/%d/visitors", unit))
	switch {
	case err == nil && !slices.ContainsFunc(visitors, func(v visitor) bool { return !f.roster.bearsOut(v, unit) }):
		return visitors, nil
	case outbound.Is(err, outbound.Unavailable) || ctx.Err() != nil:
		return nil, err
	}
	// This route is known from one client only, so any other failure may mean that it is not there.
	visitors, err = f.readAll(ctx)
	return on(unit, visitors), err
}

func on(unit int64, visitors []visitor) []visitor {
	return slices.DeleteFunc(visitors, func(v visitor) bool { return v.UnitID != unit })
}

// locate returns a visitor, who is zero if they have gone, and everyone on their unit.
func (f *facility) locate(ctx context.Context, entry string) (visitor, []visitor, error) {
	id, _ := strconv.ParseInt(entry, 10, 64) // no visitor has 0
	is := func(v visitor) bool { return v.ID == id }
	if unit := f.roster.unitOf[id]; unit != 0 {
		visitors, err := f.visitorsOn(ctx, unit)
		if at := slices.IndexFunc(visitors, is); at >= 0 {
			return visitors[at], visitors, nil
		} else if err != nil || f.roster.removed[id] {
			return visitor{}, nil, err
		}
	}
	// Somebody else added, moved or removed them.
	visitors, err := f.readAll(ctx)
	at := slices.IndexFunc(visitors, is)
	if at < 0 {
		return visitor{}, nil, err
	}
	v := visitors[at]
	return v, on(v.UnitID, visitors), nil
}

func (f *facility) Entries(ctx context.Context) (entries []gate.Entry, err error) {
	visitors, err := f.readAll(ctx)
	for _, v := range visitors {
		entries = append(entries, f.roster.entry(v))
	}
	return entries, err
}

func (f *facility) Find(ctx context.Context, id string) (gate.Entry, error) {
	v, _, err := f.locate(ctx, id)
	if v.ID == 0 {
		return gate.Entry{}, err
	}
	return f.roster.entry(v), nil
}
