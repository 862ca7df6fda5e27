package stora

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

func (s *source) Roster(ctx context.Context, _ []pms.Known) ([]pms.Unit, error) {
	units, err := list(ctx, s, "units", s.site(), func(r reply) []unit { return r.Units })
	if err != nil {
		return nil, err
	}
	allocations, err := s.allocations(ctx, s.site())
	if err != nil {
		return nil, err
	}
	return s.join(ctx, units, allocations)
}

func (s *source) Tenant(ctx context.Context, tenantID string, known []pms.Known) ([]pms.Unit, error) {
	filter := s.site()
	filter.Set("contact_id", tenantID)
	allocations, err := s.allocations(ctx, filter)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, a := range allocations {
		if id := a.Unit.key(); id != "" {
			ids = append(ids, id)
		}
	}
	for _, k := range known {
		ids = append(ids, k.UnitID)
	}
	slices.Sort(ids)
	units, err := s.reread(ctx, slices.Compact(ids), allocations)
	// Ended allocations may be listed too.
	return slices.DeleteFunc(units, func(u pms.Unit) bool { return u.TenantID != tenantID && !pms.IsKnown(known, u.ID) }), err
}

func (s *source) Unit(ctx context.Context, unitID string) ([]pms.Unit, error) {
	return s.reread(ctx, []string{unitID}, nil)
}

// reread reads units by id, and any of their allocations that are not among those given.
func (s *source) reread(ctx context.Context, ids []string, allocations []allocation) ([]pms.Unit, error) {
	var units []unit
	for _, id := range ids {
		u, err := one(ctx, s, "units", id, func(r reply) *unit { return r.Unit })
		if err != nil {
			return nil, err
		}
		if u == nil || !pms.SameID(u.Site.key(), s.Settings[siteID]) {
			continue
		}
		units = append(units, *u)
		if u.occupied() && !slices.ContainsFunc(allocations, func(a allocation) bool { return a.stub == u.Allocation }) {
			more, err := s.allocations(ctx, url.Values{"unit_id": {id}})
			if err != nil {
				return nil, err
			}
			allocations = append(allocations, more...)
		}
	}
	return s.join(ctx, units, allocations)
}

// allocations asks for tenancies and contacts inline, and does without if those paths are refused.
func (s *source) allocations(ctx context.Context, filter url.Values) ([]allocation, error) {
	pick := func(r reply) []allocation { return r.Allocations }
	filter.Set("expand", "tenancy,tenancy.contact")
	allocations, err := list(ctx, s, "unit_allocations", filter, pick)
	if !outbound.Is(err, outbound.Refused) {
		return allocations, err
	}
	filter.Del("expand")
	return list(ctx, s, "unit_allocations", filter, pick)
}

// join follows each unit's own link to its allocation, and reads whatever came only as a stub.
func (s *source) join(ctx context.Context, units []unit, allocations []allocation) ([]pms.Unit, error) {
	byID := map[string]*allocation{}
	for _, a := range allocations {
		byID[a.key()] = &a
	}
	var tenancies, stubs []*tenancy
	for _, u := range units {
		if a := byID[u.Allocation.key()]; u.occupied() && a != nil && a.Tenancy.key() != "" {
			if tenancies = append(tenancies, &a.Tenancy); a.Tenancy.Contact.key() == "" {
				stubs = append(stubs, &a.Tenancy)
			}
		}
	}
	err := fill(ctx, s, "tenancies", stubs, func(r reply) []tenancy { return r.Tenancies }, func(r reply) *tenancy { return r.Tenancy })
	if err != nil {
		return nil, err
	}
	var contacts []*contact
	for _, t := range tenancies {
		if t.Contact.key() != "" && !t.Contact.Name.Present() {
			contacts = append(contacts, &t.Contact)
		}
	}
	err = fill(ctx, s, "contacts", contacts, func(r reply) []contact { return r.Contacts }, func(r reply) *contact { return r.Contact })
	if err != nil {
		return nil, err
	}
	converted := make([]pms.Unit, len(units))
	for i, u := range units {
		converted[i] = s.convert(u, byID[u.Allocation.key()])
	}
	return converted, nil
}

func (u unit) is(statuses ...string) bool {
	return slices.Contains(statuses, strings.ToLower(u.Status.String()))
}

// Stora's guides and its reference spell this status differently.
func (u unit) overlocked() bool { return u.is("overlock", "overlocked") }

func (u unit) occupied() bool { return u.is("occupied", "repossessed") || u.overlocked() }

func (s *source) convert(u unit, a *allocation) pms.Unit {
	name := u.Name.String()
	result := pms.Unit{ID: u.key(), Name: name, Facts: fact.Update{Status: pms.Status(u.Status.String())}}
	if !u.occupied() && !u.is("available", "reserved", "unavailable") {
		s.WarnStatus(u.Status.String())
		return result
	}
	facts := &result.Facts
	facts.Lockout, facts.Auction, facts.Unrentable = fact.Set(u.overlocked()), fact.Set(u.is("repossessed")), fact.Set(u.is("unavailable"))
	switch {
	case !u.occupied() || u.Allocation.key() == "":
		facts.Occupied = fact.Set(u.occupied())
	case a == nil || a.Tenancy.Contact.key() == "":
		s.Warn("Unit %s has a tenancy that Stora did not list, so its tenant was left as they were.", name)
		// The flags may be about someone new, so they may take access but not give it.
		for _, flag := range []*fact.Value[bool]{&facts.Lockout, &facts.Auction, &facts.Unrentable} {
			if !flag.Or(false) {
				*flag = fact.Value[bool]{}
			}
		}
	default:
		person := a.Tenancy.Contact
		facts.Occupied, facts.LedgerID, result.TenantID = fact.Set(true), fact.Set(a.Tenancy.key()), person.key()
		// Stora may let a tenant in before their tenancy starts, and its word on access is what counts.
		facts.MoveIn = pms.Read(s.Link, name, fact.MoveIn.String(), a.Granted.Or(a.Tenancy.Starts), s.ParseInstant)
		if person.Name.Present() {
			result.Tenant = s.Details(name, pms.Person{Whole: person.Name, Email: person.Email, Phones: []pms.Scalar{person.Phone}})
		}
	}
	return result
}
