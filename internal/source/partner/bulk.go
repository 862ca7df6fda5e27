package partner

import (
	"maps"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/apitoken"
	"hasp/internal/ops/idempotency"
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

// share is one location's part of a bulk push.
type share struct {
	items   []int // the place of each change in the request
	changes []apply.Change
	unread  []domain.Result // the items that were refused before they became changes
}

// Bulk applies each item on its own, and returns their outcomes in the same order.
func Bulk(bearer apitoken.Bearer, items []Item) idempotency.Write[[]Outcome] {
	w := write(bearer, func(p *session) ([]Outcome, error) { return p.bulk(items) })
	w.Bulk = true
	return w
}

func (p *session) bulk(items []Item) ([]Outcome, error) {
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
	shares := map[domain.LocationID]share{}
	for i := range items {
		item, units := &items[i], known[items[i].ExternalID]
		at, err := p.locate(item, units)
		if refusal, refused := fault.As(err); refused {
			outcomes[i].Refusal = refusal
			continue
		} else if err != nil {
			return nil, err
		}
		s := shares[at.ID]
		if change, refusal := item.changeAt(at, units, people); refusal != nil {
			outcomes[i].Refusal = refusal
			s.unread = append(s.unread, domain.Result{Refusal: fault.New(refusal.Kind, "%s: %s", item.ExternalID, refusal.Message)})
		} else {
			s.items, s.changes = append(s.items, i), append(s.changes, change)
		}
		shares[at.ID] = s
	}
	for _, at := range slices.Sorted(maps.Keys(shares)) { // the order in which locations must be locked
		pushed, err := p.push(at, "", shares[at].changes, shares[at].unread)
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
func (p *session) knownUnits(items []Item) (map[string][]store.KnownUnit, error) {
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
		if err := p.lockIDs(); err != nil {
			return nil, err
		}
	}
	return known, nil
}

func isPushed(u store.KnownUnit) bool { return u.Source == domain.Push }

func (item *Item) changeAt(at domain.Location, known []store.KnownUnit, people people) (apply.Change, *fault.Error) {
	change := apply.Change{ExternalID: item.ExternalID, Name: item.Name, Listed: fact.Set(true), Update: item.in(at.Policy.Zone)}
	pushed := slices.IndexFunc(known, isPushed)
	if pushed >= 0 && known[pushed].LocationID != at.ID {
		return change, idTaken(item.ExternalID)
	}
	details, refusal := item.Tenant.in(at.Country, "tenant.")
	id, mentioned := item.TenantID.Get()
	if pushed >= 0 && !mentioned && details != (fact.Details{}) {
		id = known[pushed].Tenant // an id that is left out keeps its value, so these are the sitting tenant's details
		change.OnlyFor.PMSTenantID = id
	}
	switch {
	case refusal != nil:
		return change, refusal
	case id != "":
		change.Tenant = fact.Set(people.named(id, at.ID, details))
	case pushed >= 0 && known[pushed].Tenant == "" && known[pushed].TenantID != 0:
		// The sitting tenant has no id, so a null for it takes nothing away, and their details need none.
		if details != (fact.Details{}) {
			change.Tenant = fact.Set(apply.Tenant{Details: details})
		}
	case details != fact.Details{} && item.Occupied.Or(true):
		return change, invalid("pms_tenant_id", "tenant_id_required", "Send pms_tenant_id with the tenant's details.")
	case mentioned:
		change.Tenant = fact.Clear[apply.Tenant]()
	}
	return change, nil
}

// locate returns where an item belongs: where it says, else where its id is known, else the token's only location.
func (p *session) locate(item *Item, known []store.KnownUnit) (domain.Location, error) {
	var reached domain.LocationID
	for _, unit := range known {
		if p.bearer.Reach.Includes(p.bearer.Reach.Company, unit.LocationID) && (reached == 0 || isPushed(unit)) {
			reached = unit.LocationID
		}
	}
	if reached != 0 && !item.Place.Named() {
		return p.locationByID(reached)
	}
	return p.find(item.Place)
}

// idTaken does not say where, since the token may not reach it.
func idTaken(id string) *fault.Error {
	return fault.New(fault.Conflict, "The id %s already belongs to another of the company's units. A unit cannot change location.", id).
		WithCode(apply.CodeUnitIDTaken)
}
