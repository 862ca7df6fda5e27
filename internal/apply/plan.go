package apply

import (
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
)

// planner works a batch through drafts of the rows. It touches no database and no clock.
type planner struct {
	*Plan
	now        time.Time
	today      civil.Date
	observedAt time.Time

	unitByID     map[domain.UnitID]*unitDraft
	unitByKey    map[externalKey]*unitDraft
	unitsByName  map[string][]*unitDraft // built when first needed
	claimed      map[*unitDraft]bool     // by an id in this batch, so not free to adopt by name
	allTenants   []*tenantDraft
	tenantByID   map[domain.TenantID]*tenantDraft
	tenantByKey  map[externalKey]*tenantDraft
	tenantGroups map[string]*tenantDraft
	sharers      []domain.Tenant
	census       *person.Census // taken when first needed

	noUnit   *domain.Unit // what every new one was before
	noTenant *domain.Tenant
}

// externalKey is what a source calls a unit or tenant.
type externalKey struct {
	source domain.SourceType
	id     string
}

func plan(current *rows, b *Batch, now time.Time) (*Plan, error) {
	p := newPlanner(current, b, now)
	p.forgetFuture(current.sweptAt)
	if err := p.changeSources(); err != nil {
		return nil, err
	}
	p.Location.Policy = b.Policy.Or(p.Location.Policy)
	p.today = civil.Of(now, p.Location.Policy.Zone)
	p.applySchedule()
	p.changeLateFee()
	for i := range b.Tenants {
		if err := p.changeTenant(&b.Tenants[i]); err != nil {
			return nil, err
		}
	}
	p.claimUnits()
	for i := range b.Changes {
		p.Results[i] = p.changeUnit(&b.Changes[i])
	}
	b.Changes = nil // so that a large batch's are freed before it is written
	if b.Roster {
		p.closeRoster()
	}
	if err := p.checkLocks(); err != nil {
		return nil, err
	}
	p.decide()
	p.collect()
	p.findKeyChanges(current.entryPoints)
	return p.Plan, nil
}

func newPlanner(current *rows, b *Batch, now time.Time) *planner {
	p := &planner{
		Plan: &Plan{
			Impact: &domain.Impact{Location: current.location, Results: make([]domain.Result, len(b.Changes))},
			batch:  b, locationBefore: current.location, zones: map[domain.ZoneID]domain.Zone{}, created: map[domain.UnitID]*unitDraft{},
		},
		now: now, observedAt: now,
		unitByID:     make(map[domain.UnitID]*unitDraft, len(current.units)),
		unitByKey:    make(map[externalKey]*unitDraft, len(current.units)),
		claimed:      make(map[*unitDraft]bool, len(b.Changes)),
		tenantByID:   make(map[domain.TenantID]*tenantDraft, len(current.tenants)),
		tenantByKey:  make(map[externalKey]*tenantDraft, len(current.tenants)),
		tenantGroups: map[string]*tenantDraft{},
		sharers:      current.sharers,
		noUnit:       new(domain.Unit), noTenant: new(domain.Tenant),
	}
	// A source whose clock runs fast must not outrank the updates that follow it.
	if !b.ObservedAt.IsZero() && b.ObservedAt.Before(now) {
		p.observedAt = b.ObservedAt.UTC().Truncate(time.Microsecond)
	}
	for _, zone := range current.zones {
		p.zones[zone.ID] = zone
	}
	p.locks = make(map[domain.LockID]*domain.Lock, len(current.locks))
	for i, lock := range current.locks {
		p.locks[lock.ID] = &current.locks[i]
	}
	tenants := make([]tenantDraft, len(current.tenants))
	for i, t := range current.tenants {
		tenants[i] = tenantDraft{Tenant: t, before: &current.tenants[i]}
		p.addTenant(&tenants[i])
	}
	units := make([]unitDraft, len(current.units))
	for i := range units {
		units[i].Before, units[i].After = &current.units[i], current.units[i]
		units[i].Ledger = current.ledgers[current.units[i].ID]
		p.addUnit(&units[i])
	}
	for _, observed := range current.observations {
		p.unitByID[observed.UnitID].observed = observed
	}
	return p
}

func (p *planner) byStaff() bool { return p.batch.Source.Type == domain.Standalone }

// changeUnit checks a change in full before it alters anything, so a refused one leaves no trace.
func (p *planner) changeUnit(c *Change) domain.Result {
	u, refusal := p.find(c)
	if refusal == nil {
		refusal = p.checkOwner(u, c)
	}
	if refusal == nil {
		refusal = p.checkReferences(u, c)
	}
	if refusal == nil {
		refusal = p.checkBilling(u, c)
	}
	if refusal != nil {
		return domain.Result{Unit: u.change(), Refusal: refusal}
	}
	if p.sweptSince() && (u == nil || u.After.Source != p.batch.Source) {
		return domain.Result{Unit: u.change(), Dropped: fact.All} // a newer roster left this unit out
	}

	if u == nil {
		u = p.create(c)
	}
	u.Named = true
	if c.Note != "" {
		u.note = c.Note
	}
	n := update{planner: p, unit: u}
	found := books{u.After.Standing(), u.After.MoveIn, u.After.Source.Type == domain.Standalone}
	n.applyIdentity(c)
	n.applyFacts(c)
	if c.Reopen != nil {
		n.reopen(c.Reopen)
	}
	n.applyBilling(c, found)
	u.After.Size = c.Size.Or(u.After.Size)
	u.After.ZoneID = c.Zone.Or(u.After.ZoneID)
	u.After.LockID = c.Lock.Or(u.After.LockID)
	if c.ClearOverrides {
		u.endOverride(domain.OverrideRemoved)
	}
	if override, ok := c.Override.Get(); ok {
		u.setOverride(override, p.now)
	}
	return domain.Result{Unit: u.change(), Dropped: n.dropped}
}

func (p *planner) checkReferences(u *unitDraft, c *Change) *fault.Error {
	if id := c.Zone.Or(0); id != 0 && p.zones[id].ID == 0 {
		return fault.Missing("zone")
	}
	if id := c.Lock.Or(0); id != 0 {
		lock, ok := p.locks[id]
		if !ok {
			return fault.Missing("lock")
		}
		if lock.EntryPointID != 0 {
			return fault.New(fault.Conflict, "Lock %s is on a gate or door. Unpair it there first.", lock.Serial)
		}
	}
	if id := c.Tenant.Or(Tenant{}).ID; id != 0 {
		if t := p.tenantByID[id]; t == nil || t.MergedInto != 0 {
			return fault.Missing("tenant")
		}
	}
	return p.checkName(u, c)
}

// checkLocks runs after every change, so that one batch can swap two units' locks.
func (p *planner) checkLocks() error {
	if len(p.locks) == 0 {
		return nil
	}
	pairedWith := map[domain.LockID]*unitDraft{}
	for _, u := range p.units {
		id := u.After.LockID
		if other := pairedWith[id]; other != nil && id != 0 {
			return fault.New(fault.Conflict, "Lock %s cannot be on both %s and %s. Unpair it from one first.",
				p.locks[id].Serial, other.After.Name, u.After.Name)
		}
		pairedWith[id] = u
	}
	return nil
}
