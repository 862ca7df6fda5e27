// Package fake is an invented storage facility, which each PMS's fake server
// presents in its vendor's protocol. Tests and the demo change it while it is served.
package fake

import (
	"fmt"
	"net/http"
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

	mu      sync.Mutex
	state   State
	lastID  int
	faults  []Fault
	onReply func(*http.Request)
}

// NewFacility returns an empty facility that tells the time by now.
func NewFacility(now func() time.Time) *Facility {
	return &Facility{now: now, lastID: 1000, state: State{Tenants: map[int]Tenant{}}}
}

// Now returns the facility's time.
func (f *Facility) Now() time.Time { return f.now() }

func (f *Facility) nextID() int {
	f.lastID++
	return f.lastID
}

// AddTenant adds a tenant and returns their new id.
func (f *Facility) AddTenant(tenant Tenant) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	tenant.ID = f.nextID()
	f.state.Tenants[tenant.ID] = tenant
	return tenant.ID
}

// AddUnit adds a unit, with a new ledger if it has a tenant, and returns its new id.
func (f *Facility) AddUnit(unit Unit) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state.Revision++
	unit.ID, unit.Revision = f.nextID(), f.state.Revision
	if unit.Rented() {
		unit.LedgerID = f.nextID()
	}
	f.state.Units = append(f.state.Units, unit)
	return unit.ID
}

// Units returns a copy of every unit.
func (f *Facility) Units() []Unit {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.state.Units)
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

// EditTenant changes a tenant. edit must not call the facility.
func (f *Facility) EditTenant(id int, edit func(*Tenant)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	tenant, ok := f.state.Tenants[id]
	if !ok {
		return fmt.Errorf("the fake facility has no tenant %d", id)
	}
	edit(&tenant)
	f.state.Tenants[id] = tenant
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

// MoveIn starts a tenancy, paid for 30 days, in place of any other.
func (f *Facility) MoveIn(name string, tenantID int, on civil.Date) error {
	return f.EditUnit(name, func(u *Unit) {
		*u = Unit{ID: u.ID, Name: u.Name, TenantID: tenantID, LedgerID: f.nextID(), MoveIn: on, PaidThrough: on.AddDays(30)}
	})
}

// MoveOut ends a unit's tenancy.
func (f *Facility) MoveOut(name string) error {
	return f.EditUnit(name, func(u *Unit) { *u = Unit{ID: u.ID, Name: u.Name, Unrentable: u.Unrentable} })
}

// DropTenant leaves a tenant out of the roster while their units still name them.
func (f *Facility) DropTenant(id int) error {
	return f.EditTenant(id, func(t *Tenant) { t.Unlisted = true })
}

// RemoveUnits stops listing the units that match.
func (f *Facility) RemoveUnits(match func(Unit) bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.state.Units = slices.DeleteFunc(f.state.Units, match)
}
