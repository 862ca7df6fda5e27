package apply

import (
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
)

func (p *planner) addUnit(u *unitDraft) {
	p.units = append(p.units, u)
	p.unitByID[u.After.ID] = u
	if u.After.ExternalID != "" {
		p.unitByKey[externalKey{u.After.Source.Type, u.After.ExternalID}] = u
	}
	p.indexName(u)
}

func (p *planner) indexName(u *unitDraft) {
	if p.unitsByName != nil {
		key := text.Key(u.After.Name)
		p.unitsByName[key] = append(p.unitsByName[key], u)
	}
}

// named returns the units that have a name now, live ones before archived and older before newer.
func (p *planner) named(name string) []*unitDraft {
	if p.unitsByName == nil {
		p.unitsByName = make(map[string][]*unitDraft, len(p.units))
		for _, u := range p.units {
			p.indexName(u)
		}
	}
	key := text.Key(name)
	var live, archived []*unitDraft
	for _, u := range p.unitsByName[key] {
		switch {
		case text.Key(u.After.Name) != key: // renamed earlier in this batch
		case u.After.Archived():
			archived = append(archived, u)
		default:
			live = append(live, u)
		}
	}
	return append(live, archived...)
}

// claimUnits notes the units that the batch names by id, wherever in it they come.
func (p *planner) claimUnits() {
	for i := range p.batch.Changes {
		c := &p.batch.Changes[i]
		if u := p.unitByID[c.Unit]; u != nil {
			p.claimed[u] = true
		} else if u := p.unitByKey[externalKey{p.batch.Source.Type, c.ExternalID}]; u != nil {
			p.claimed[u] = true
		}
	}
}

// find returns the unit that a change is about, or nil if it should make one.
func (p *planner) find(c *Change) (*unitDraft, *fault.Error) {
	known := p.unitByKey[externalKey{p.batch.Source.Type, c.ExternalID}]
	u := known
	if c.Unit != 0 {
		if u = p.unitByID[c.Unit]; u == nil {
			return nil, fault.Missing("unit")
		}
	}
	switch {
	case known != nil && (c.OnlyNew || known != u):
		return nil, fault.New(fault.Conflict, "The id %s already belongs to unit %s.", c.ExternalID, known.After.Name).WithCode(CodeUnitIDTaken)
	case u != nil:
		return u, nil
	case p.byStaff():
		if same := p.named(c.Name.Or("")); len(same) > 0 && !c.OnlyNew {
			return same[max(0, slices.IndexFunc(same, isLiveStandalone))], nil
		}
	}
	if !c.Listed.Or(false) || c.Name.Or("") == "" && c.ExternalID == "" {
		return nil, fault.Missing("unit").WithCode(CodeUnknownUnit)
	}
	if p.byStaff() {
		return nil, nil
	}
	return p.findToAdopt(c)
}

func isLiveStandalone(u *unitDraft) bool {
	return u.After.Source.Type == domain.Standalone && !u.After.Archived()
}

// findToAdopt returns the unit that a source's unknown id stands for. It may be
// one that another source owns, so that the change is refused and not duplicated.
func (p *planner) findToAdopt(c *Change) (*unitDraft, *fault.Error) {
	if u := p.unitByKey[externalKey{domain.Pull, c.ExternalID}]; u != nil && !u.After.Archived() {
		return u, nil
	}
	same := p.named(c.Name.Or(""))
	if at := slices.IndexFunc(same, func(u *unitDraft) bool { return isLiveStandalone(u) && !p.claimed[u] }); at >= 0 {
		return same[at], nil
	}
	for _, u := range same {
		switch {
		case p.claimed[u]:
		case u.After.Archived(), u.After.Source.Type != p.batch.Source.Type:
			return u, nil
		case u.After.ExternalID == "" && c.ExternalID != "":
			return u, nil
		case p.batch.Roster: // its old id has gone from the roster
			return u, nil
		case p.batch.Source.Type == domain.Pull:
			return nil, fault.New(fault.Conflict, "Unit %s has another id in the PMS. The next full sync will tell them apart.", u.After.Name).WithCode(CodeNameTaken)
		}
	}
	return nil, nil
}

// checkName keeps staff from giving two units one name. A PMS or partner has ids, and may.
func (p *planner) checkName(u *unitDraft, c *Change) *fault.Error {
	name := c.Name.Or("")
	if u != nil && c.Unit == 0 || !p.byStaff() {
		return nil
	}
	if u != nil {
		name = c.Name.Or(u.After.Name)
		restoring := u.After.Archived() && c.Listed.Or(false)
		if !restoring && text.Key(name) == text.Key(u.After.Name) {
			return nil
		}
	}
	for _, other := range p.named(name) {
		switch {
		case other == u:
		case !other.After.Archived():
			return fault.New(fault.Conflict, "There is already a unit named %s here.", other.After.Name).WithCode(CodeNameTaken)
		case u == nil:
			return fault.New(fault.Conflict, "%s is archived. Restore it, and its lock and history come back.", other.After.Name).WithCode(CodeNameTaken)
		}
	}
	return nil
}

func (p *planner) create(c *Change) *unitDraft {
	u := &unitDraft{UnitChange: domain.UnitChange{Created: true, Before: p.noUnit, After: domain.Unit{
		ID: domain.UnitID(-1 - len(p.units)), CompanyID: p.Location.CompanyID, LocationID: p.Location.ID, CreatedAt: p.now,
	}}}
	u.After.Source = p.batch.Source
	if u.After.Name = c.Name.Or(""); u.After.Name == "" {
		u.After.Name = c.ExternalID
	}
	for _, zone := range p.zones {
		if zone.IsDefault {
			u.After.ZoneID = zone.ID
		}
	}
	p.addUnit(u)
	return u
}
