package push

import (
	"cmp"
	"maps"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/fact"
	"hasp/internal/fault"
	"hasp/internal/store"
)

// Item is one unit of a bulk push.
type Item struct {
	ExternalID string
	Name       fact.Value[string]
	Place      Place
	Facts
	TenantID fact.Value[string] // the partner's
	Tenant   Person
}

// located is one location's share of a bulk push.
type located struct {
	items   []int // their places in the request
	changes []apply.Change
}

// Bulk applies each item on its own, and returns their outcomes in the same order.
func (p *Partner) Bulk(items []Item) ([]Outcome, error) {
	known, err := p.knownUnits(items)
	if err != nil {
		return nil, err
	}
	var tenantIDs []string
	for i := range items {
		if id := items[i].TenantID.Or(""); id != "" {
			tenantIDs = append(tenantIDs, id)
		}
	}
	people, err := p.knownPeople(tenantIDs...)
	if err != nil {
		return nil, err
	}

	outcomes := make([]Outcome, len(items))
	shares := map[store.LocationID]located{}
	for i := range items {
		at, change, err := p.prepare(&items[i], known[items[i].ExternalID], people)
		if refusal, refused := fault.As(err); refused {
			outcomes[i].Refusal = refusal
		} else if err != nil {
			return nil, err
		} else {
			shares[at] = located{append(shares[at].items, i), append(shares[at].changes, change)}
		}
	}
	for _, at := range slices.Sorted(maps.Keys(shares)) { // the order in which locations must be held
		pushed, err := p.push(at, "", shares[at].changes)
		if err != nil {
			return nil, err
		}
		for n, i := range shares[at].items {
			outcomes[i] = pushed[n]
		}
	}
	return outcomes, nil
}

// knownUnits returns the units that already have each item's id. If any id is new,
// it keeps other writes from giving it to a unit at another location meanwhile.
func (p *Partner) knownUnits(items []Item) (map[string][]store.KnownUnit, error) {
	ids := make([]string, len(items))
	for i := range items {
		ids[i] = items[i].ExternalID
	}
	known := make(map[string][]store.KnownUnit, len(ids))
	for _, held := range []bool{false, true} {
		units, err := p.tx.UnitsKnownAs(p.bearer.Reach.Company, ids)
		if err != nil {
			return nil, err
		}
		for _, unit := range units {
			known[unit.ExternalID] = append(known[unit.ExternalID], unit)
		}
		ids = slices.DeleteFunc(ids, func(id string) bool { return slices.ContainsFunc(known[id], isPushed) })
		if held || len(ids) == 0 {
			break
		}
		if err := p.holdIDs(); err != nil {
			return nil, err
		}
	}
	return known, nil
}

func isPushed(u store.KnownUnit) bool { return u.Source == store.Push }

func (p *Partner) prepare(item *Item, known []store.KnownUnit, people people) (store.LocationID, apply.Change, error) {
	change := apply.Change{ExternalID: item.ExternalID, Name: item.Name, Listed: fact.Set(true)}
	at, err := p.locate(item, known)
	if err != nil {
		return 0, change, err
	}
	p.touched[at.ID] = true
	change.Update = item.in(at.Policy.Zone)
	details, refusal := item.Tenant.in(at.Country, "tenant.")
	id, mentioned := item.TenantID.Get()
	if at := slices.IndexFunc(known, isPushed); at >= 0 && !mentioned && details != (fact.Details{}) {
		id = known[at].Tenant // an id that is left out keeps its value, so these are the sitting tenant's details
		change.OnlyFor.PMSTenantID = id
	}
	switch {
	case refusal != nil:
		return 0, change, refusal
	case id != "":
		change.Tenant = fact.Set(people.named(id, at.ID, details))
	case details != fact.Details{} && item.Occupied.Or(true):
		return 0, change, invalid("pms_tenant_id", "tenant_id_required", "Send pms_tenant_id with the tenant's details.")
	case mentioned:
		change.Tenant = fact.Clear[apply.Tenant]()
	}
	return at.ID, change, nil
}

// locate returns where an item belongs: where it says, else where its id is known, else the token's only location.
func (p *Partner) locate(item *Item, known []store.KnownUnit) (at store.Location, err error) {
	var pushed, reached store.LocationID
	for _, unit := range known {
		if isPushed(unit) {
			pushed = unit.LocationID
		}
		if p.bearer.Reach.Includes(p.bearer.Reach.Company, unit.LocationID) && (reached == 0 || isPushed(unit)) {
			reached = unit.LocationID
		}
	}
	if reached != 0 && !item.Place.Named() {
		at, err = p.locations.ByID(reached)
	} else {
		at, err = p.locations.Find(item.Place)
	}
	if err == nil && cmp.Or(pushed, at.ID) != at.ID {
		err = idTaken(item.ExternalID)
	}
	return at, err
}

// idTaken does not say where, since the token may not reach it.
func idTaken(id string) error {
	return fault.New(fault.Conflict, "The id %s already belongs to another of the company's units. A unit cannot change location.", id).
		WithCode(apply.CodeUnitIDTaken)
}
