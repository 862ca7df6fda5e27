package fakewire

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/source/pms/fake"
)

// Facility is a fake facility whose servers can be made to fail, and that changes in more ways than the demo's.
type Facility struct {
	*fake.Facility

	mu      sync.Mutex
	faults  []Fault
	onReply func(*http.Request)
}

// NewFacility returns an empty facility that tells the time by now.
func NewFacility(now func() time.Time) *Facility { return &Facility{Facility: fake.NewFacility(now)} }

// Units returns a copy of every unit.
func (f *Facility) Units() (units []fake.Unit) {
	f.With(func(s *fake.State) { units = slices.Clone(s.Units) })
	return units
}

// EditTenant changes a tenant. edit must not call the facility.
func (f *Facility) EditTenant(id int, edit func(*fake.Tenant)) error {
	tenant := f.Tenant(id)
	if tenant.ID == 0 {
		return fmt.Errorf("the fake facility has no tenant %d", id)
	}
	edit(&tenant)
	f.With(func(s *fake.State) { s.Tenants[id] = tenant })
	return nil
}

// MoveIn starts a tenancy, paid for 30 days, in place of any other.
func (f *Facility) MoveIn(name string, tenantID int, on civil.Date) error {
	var ledger int
	f.With(func(s *fake.State) { ledger = s.NewID() })
	return f.EditUnit(name, func(u *fake.Unit) {
		*u = fake.Unit{ID: u.ID, Name: u.Name, TenantID: tenantID, LedgerID: ledger, MoveIn: on, PaidThrough: on.AddDays(30)}
	})
}

// MoveOut ends a unit's tenancy.
func (f *Facility) MoveOut(name string) error {
	return f.EditUnit(name, func(u *fake.Unit) { *u = fake.Unit{ID: u.ID, Name: u.Name, Unrentable: u.Unrentable} })
}

// DropTenant leaves a tenant out of the roster while their units still name them.
func (f *Facility) DropTenant(id int) error {
	return f.EditTenant(id, func(t *fake.Tenant) { t.Unlisted = true })
}

// RemoveUnits stops listing the units that match.
func (f *Facility) RemoveUnits(match func(fake.Unit) bool) {
	f.With(func(s *fake.State) { s.Units = slices.DeleteFunc(s.Units, match) })
}
