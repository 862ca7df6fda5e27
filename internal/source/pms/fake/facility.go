// Package fake is an invented storage facility, which each PMS's fake server
// presents in its vendor's protocol. Tests and the demo change it while it is served.
package fake

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// Unit is one unit. TenantID is 0 when it is vacant.
type Unit struct {
	ID          int
	Name        string
	TenantID    int
	LedgerID    int
	MoveIn      civil.Date
	PaidThrough civil.Date
	Balance     money.Amount
	Overlocked  bool
	Auction     bool
	Unrentable  bool
	Revision    int // State.Revision when it last changed
}

// Rented reports whether the unit has a tenant.
func (u Unit) Rented() bool { return u.TenantID != 0 }

// Tenant is one customer.
type Tenant struct {
	ID          int
	First, Last string
	Phone       string
	Email       string
	Exempt      bool // never to be locked out
	Unlisted    bool // named by their units, but left out of the roster and not found singly
}

// State is the whole facility at one moment.
type State struct {
	Units    []Unit // in the order added
	Tenants  map[int]Tenant
	Revision int
	Now      time.Time

	lastID int
}

// NewID returns an id that nothing else has.
func (s *State) NewID() int {
	s.lastID++
	return s.lastID
}

// Listed returns a unit's tenant, or false when it has none or the roster leaves them out.
func (s *State) Listed(tenantID int) (Tenant, bool) {
	tenant, ok := s.Tenants[tenantID]
	return tenant, ok && !tenant.Unlisted
}

// Where returns the units that match.
func (s *State) Where(match func(Unit) bool) []Unit {
	return slices.DeleteFunc(slices.Clone(s.Units), func(u Unit) bool { return !match(u) })
}

// Roster returns the listed tenants in order of id.
func (s *State) Roster() []Tenant {
	var tenants []Tenant
	for _, tenant := range s.Tenants {
		if !tenant.Unlisted {
			tenants = append(tenants, tenant)
		}
	}
	slices.SortFunc(tenants, func(a, b Tenant) int { return a.ID - b.ID })
	return tenants
}

// Facility is safe for concurrent use. Its methods name units as staff do, and
// fail when there is no such unit.
type Facility struct {
	now func() time.Time

	mu    sync.Mutex
	state State
}

// NewFacility returns an empty facility that tells the time by now.
func NewFacility(now func() time.Time) *Facility {
	return &Facility{now: now, state: State{lastID: 1000, Tenants: map[int]Tenant{}}}
}

// Now returns the facility's time.
func (f *Facility) Now() time.Time { return f.now() }

// With runs fn on the state, which nobody else has meanwhile. fn must not keep it, or call the facility.
func (f *Facility) With(fn func(*State)) {
	now := f.now()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state.Now = now
	fn(&f.state)
}

// AddTenant adds a tenant and returns their new id.
func (f *Facility) AddTenant(tenant Tenant) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	tenant.ID = f.state.NewID()
	f.state.Tenants[tenant.ID] = tenant
	return tenant.ID
}

// AddUnit adds a unit, with a new ledger if it has a tenant, and returns its new id.
func (f *Facility) AddUnit(unit Unit) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state.Revision++
	unit.ID, unit.Revision = f.state.NewID(), f.state.Revision
	if unit.Rented() {
		unit.LedgerID = f.state.NewID()
	}
	f.state.Units = append(f.state.Units, unit)
	return unit.ID
}

// Unit returns the named unit, or the zero Unit.
func (f *Facility) Unit(name string) Unit {
	f.mu.Lock()
	defer f.mu.Unlock()
	if i := f.find(name); i >= 0 {
		return f.state.Units[i]
	}
	return Unit{}
}

// Tenant returns a tenant, or the zero Tenant.
func (f *Facility) Tenant(id int) Tenant {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.state.Tenants[id]
}

func (f *Facility) find(name string) int {
	return slices.IndexFunc(f.state.Units, func(u Unit) bool { return u.Name == name })
}

// EditUnit changes a unit. edit must not call the facility.
func (f *Facility) EditUnit(name string, edit func(*Unit)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	i := f.find(name)
	if i < 0 {
		return fmt.Errorf("the fake facility has no unit %q", name)
	}
	f.state.Revision++
	edit(&f.state.Units[i])
	f.state.Units[i].Revision = f.state.Revision
	return nil
}

// Pay settles a unit's balance and moves its paid-through date. An overlock stays until it is lifted.
func (f *Facility) Pay(name string, through civil.Date) error {
	return f.EditUnit(name, func(u *Unit) { u.Balance, u.PaidThrough = money.Amount{}, through })
}

// Overlock applies or lifts a unit's overlock.
func (f *Facility) Overlock(name string, on bool) error {
	return f.EditUnit(name, func(u *Unit) { u.Overlocked = on })
}
