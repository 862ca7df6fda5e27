package apply

import (
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// Reading the whole location beats looking each change up, once they are many or a large share of it.
const (
	maxLookups     = 500
	fewLookups     = 50
	unitsPerLookup = 4 // about how many can be read in the time of one
)

// rows is what a plan reads. With any unit come its tenant and all of that tenant's units.
type rows struct {
	location     domain.Location
	sweptAt      time.Time
	zones        []domain.Zone
	entryPoints  []domain.EntryPoint
	units        []domain.Unit
	observations []store.Observations
	tenants      []domain.Tenant
	sharers      []domain.Tenant // others with one of their phones or emails, whose units are not read
	locks        []domain.Lock
	ledgers      map[domain.UnitID][]rent.Entry
}

func load(tx *store.Tx, b *Batch) (*rows, error) {
	var r rows
	var err error
	if r.location, err = tx.LocationByID(b.Location); err != nil {
		return nil, err
	}
	if err := r.loadSweptAt(tx); err != nil {
		return nil, err
	}
	if r.zones, err = tx.Zones(b.Location); err != nil {
		return nil, err
	}
	if r.entryPoints, err = tx.EntryPoints(b.Location); err != nil {
		return nil, err
	}
	merges := slices.ContainsFunc(b.Tenants, func(c TenantChange) bool { return c.MergeInto != 0 })
	if b.Roster || b.DecideAll || b.Policy.Mentioned() || b.LateFee.Mentioned() || b.Disconnect != "" || merges || len(b.Changes) > maxLookups {
		return &r, r.loadLocation(tx, b)
	}
	if len(b.Changes) > fewLookups {
		counts, err := tx.CountUnits(domain.Everything, domain.UnitFilter{Location: b.Location})
		if err != nil {
			return nil, err
		}
		if counts.Total() <= len(b.Changes)*unitsPerLookup {
			return &r, r.loadLocation(tx, b)
		}
	}
	l := lookup{tx: tx, rows: &r, haveUnit: map[domain.UnitID]bool{}, haveTenant: map[domain.TenantID]bool{}}
	return &r, l.loadMentioned(b)
}

func (r *rows) loadLocation(tx *store.Tx, b *Batch) (err error) {
	if r.units, err = tx.UnitsAt(b.Location); err != nil {
		return err
	}
	if r.observations, err = tx.ObservationsAt(b.Location); err != nil {
		return err
	}
	if r.tenants, err = tx.TenantsAt(b.Location); err != nil {
		return err
	}
	for i := range b.Changes {
		if b.Changes[i].Lock.Mentioned() {
			r.locks, err = tx.Locks(b.Location, domain.Page{})
			break
		}
	}
	return err
}

// lookup gathers only the rows that a small batch concerns. Rows of other
// locations are left out, so that the plan treats them as not found.
type lookup struct {
	*rows
	tx         *store.Tx
	haveUnit   map[domain.UnitID]bool
	haveTenant map[domain.TenantID]bool
	err        error // the first failure
}

func (l *lookup) loadMentioned(b *Batch) error {
	here := l.location.Scope()
	for i := range b.Changes {
		c := &b.Changes[i]
		l.unit(c.Unit)
		if c.ExternalID != "" {
			l.addUnits(l.tx.UnitsWithExternalID(here, c.ExternalID))
		}
		if name, ok := c.Name.Get(); ok {
			l.addUnits(l.tx.UnitsNamed(l.location.ID, name))
		}
		if at := slices.IndexFunc(l.units, func(u domain.Unit) bool { return u.ID == c.Unit && u.Archived() }); at >= 0 {
			l.addUnits(l.tx.UnitsNamed(l.location.ID, l.units[at].Name)) // its name may have been taken since
		}
		l.lock(c.Lock.Or(0))
		tenant := c.Tenant.Or(Tenant{})
		l.tenant(tenant.ID)
		if tenant.ExternalID != "" {
			l.addTenants(l.tx.TenantsWithExternalID(here, tenant.ExternalID))
		}
	}
	for _, c := range b.Tenants {
		l.tenant(c.Tenant)
		if id := c.ExternalID.Or(""); id != "" {
			l.addTenants(l.tx.TenantsWithExternalID(here, id))
		}
	}
	l.loadSharers(b)
	return l.err
}

func (l *lookup) unit(id domain.UnitID) {
	if id != 0 && !l.haveUnit[id] {
		u, err := l.tx.UnitByID(id)
		l.addUnits([]domain.Unit{u}, err)
	}
}

func (l *lookup) tenant(id domain.TenantID) {
	if id != 0 && !l.haveTenant[id] {
		t, err := l.tx.TenantByID(id)
		l.addTenants([]domain.Tenant{t}, err)
	}
}

func (l *lookup) lock(id domain.LockID) {
	if id == 0 {
		return
	}
	lock, err := l.tx.LockByID(id)
	if l.found(err) && lock.LocationID == l.location.ID {
		l.locks = append(l.locks, lock)
		l.unit(lock.UnitID)
	}
}

func (l *lookup) addUnits(units []domain.Unit, err error) {
	if !l.found(err) {
		return
	}
	for _, u := range units {
		if l.haveUnit[u.ID] || u.LocationID != l.location.ID {
			continue
		}
		l.haveUnit[u.ID] = true
		l.units = append(l.units, u)
		if observed, err := l.tx.ObservationsOf(u.ID); l.found(err) {
			l.observations = append(l.observations, observed...)
		}
		l.tenant(u.TenantID)
		l.tenant(u.LapsedTenantID)
		l.tenant(u.Doubt.Former)
	}
}

func (l *lookup) addTenants(tenants []domain.Tenant, err error) {
	if !l.found(err) {
		return
	}
	for _, t := range tenants {
		if l.haveTenant[t.ID] || t.LocationID != l.location.ID {
			continue
		}
		l.haveTenant[t.ID] = true
		l.tenants = append(l.tenants, t)
		l.addUnits(l.tx.UnitsOfTenant(t.ID))
	}
}

func (l *lookup) found(err error) bool {
	if l.err == nil && !fault.Is(err, fault.NotFound) {
		l.err = err
	}
	return err == nil
}
