package storedge

import (
	"context"
	"maps"
	"slices"
	"strings"

	"hasp/internal/base/money"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

// records are the ledgers and tenants read so far, by id.
type records struct {
	ledgers map[string]*ledger
	tenants map[string]*tenant
}

func newRecords() records { return records{map[string]*ledger{}, map[string]*tenant{}} }

// add keeps a ledger, and its copy of the tenant unless there is already one with phones.
func (r records) add(l *ledger) {
	r.ledgers[l.ID.String()] = l
	if t := l.Tenant; t != nil && !r.tenants[t.ID.String()].complete() {
		r.tenants[t.ID.String()] = t
	}
}

func (t *tenant) complete() bool { return t != nil && t.Phones != nil }

func (u unit) occupied() bool { return strings.EqualFold(u.Status.String(), "occupied") }

func (s source) Roster(ctx context.Context, _ []pms.Known) ([]pms.Unit, error) {
	listed, err := list(ctx, s, "/units", "units", func(r reply) []unit { return r.Units }, func(u unit) pms.Scalar { return u.ID })
	if err != nil {
		return nil, err
	}
	ledgers, err := list(ctx, s, "/ledgers/current", "ledgers", func(r reply) []ledger { return r.Ledgers }, func(l ledger) pms.Scalar { return l.ID })
	if err != nil {
		return nil, err
	}
	read := newRecords()
	for _, l := range ledgers {
		read.add(&l)
	}
	listed = slices.DeleteFunc(listed, func(u unit) bool { return u.Deleted.True() })
	if slices.ContainsFunc(listed, func(u unit) bool { return u.occupied() && !read.tenants[u.TenantID.String()].complete() }) {
		tenants, err := list(ctx, s, "/tenants/current", "tenants", func(r reply) []tenant { return r.Tenants }, func(t tenant) pms.Scalar { return t.ID })
		if err != nil {
			return nil, err
		}
		for _, t := range tenants {
			read.tenants[t.ID.String()] = &t
		}
	}
	units := make([]pms.Unit, len(listed))
	for i, u := range listed {
		units[i] = s.convert(u, read)
	}
	return units, nil
}

func (s source) Tenant(ctx context.Context, tenantID string, known []pms.Known) ([]pms.Unit, error) {
	read := newRecords()
	if err := s.needTenant(ctx, tenantID, read); err != nil {
		return nil, err
	}
	unitIDs := map[string]bool{}
	for _, k := range known {
		unitIDs[k.UnitID] = true
	}
	if t := read.tenants[tenantID]; t != nil {
		for _, id := range t.LedgerIDs {
			if err := s.needLedger(ctx, id.String(), read); err != nil {
				return nil, err
			}
			if l := read.ledgers[id.String()]; l != nil && !l.Unit.ID.Blank() {
				unitIDs[l.Unit.ID.String()] = true
			}
		}
	}
	var units []pms.Unit
	for _, id := range slices.Sorted(maps.Keys(unitIDs)) {
		found, err := s.reread(ctx, id, read)
		if err != nil {
			return nil, err
		}
		units = append(units, found...)
	}
	return units, nil
}

func (s source) Unit(ctx context.Context, unitID string) ([]pms.Unit, error) {
	return s.reread(ctx, unitID, newRecords())
}

func (s source) reread(ctx context.Context, unitID string, read records) ([]pms.Unit, error) {
	u, err := one(ctx, s, "unit", unitID, func(r reply) *unit { return r.Unit })
	if err != nil || u == nil || u.Deleted.True() {
		return nil, err
	}
	if u.occupied() {
		if err := s.needLedger(ctx, u.LedgerID.String(), read); err != nil {
			return nil, err
		}
		if err := s.needTenant(ctx, u.TenantID.String(), read); err != nil {
			return nil, err
		}
	}
	return []pms.Unit{s.convert(*u, read)}, nil
}

func (s source) needLedger(ctx context.Context, id string, read records) error {
	if id == "" || read.ledgers[id] != nil {
		return nil
	}
	l, err := one(ctx, s, "ledger", id, func(r reply) *ledger { return r.Ledger })
	if l != nil {
		read.add(l)
	}
	return err
}

func (s source) needTenant(ctx context.Context, id string, read records) error {
	if id == "" || read.tenants[id].complete() {
		return nil
	}
	t, err := one(ctx, s, "tenant", id, func(r reply) *tenant { return r.Tenant })
	if t != nil {
		read.tenants[id] = t
	}
	return err
}

// convert trusts the unit's status: a vacant unit can still have a current ledger.
func (s source) convert(u unit, read records) pms.Unit {
	name := u.Name.String()
	result := pms.Unit{ID: u.ID.String(), Name: name, TenantID: u.TenantID.String(), Facts: fact.Update{
		Unrentable: pms.Flag(u.Unrentable),
		Status:     pms.Status(u.Status.String(), u.PaymentStatus.String()),
	}}
	if !u.occupied() {
		if (pms.Words{"vacant", "reserved"}).Has(u.Status.String()) {
			result.Facts.Occupied = fact.Set(false)
		} else {
			s.WarnStatus(u.Status.String())
		}
		return result
	}
	result.Facts.Occupied, result.Facts.LedgerID = fact.Set(true), fact.Set(u.LedgerID.String())
	// The flag keeps an occupied unit from being let again, and says nothing against its tenant.
	result.Facts.Unrentable = fact.Set(false)
	result.Facts.Status = pms.Status(u.Status.String(), u.PaymentStatus.String(), pms.If(u.Unrentable.True(), "not for rent"))
	if l := read.ledgers[u.LedgerID.String()]; l != nil {
		result.Facts.MoveIn = s.Date(name, fact.MoveIn, l.MovedIn)
		result.Facts.Balance = s.Balance(name, l.Balance, money.ParseRounded)
		result.Facts.PaidThrough = s.Date(name, fact.PaidThrough, l.PaidThrough)
	} else {
		s.Warn("Unit %s is occupied but has no current ledger, so its balance and dates were left as they were.", name)
	}
	if t := read.tenants[result.TenantID]; t != nil {
		result.Facts.LockExempt = pms.Flag(t.Preferences.Exempt)
		result.Tenant = s.Details(name, t.person())
	}
	return result
}

func (t *tenant) person() pms.Person {
	p := pms.Person{First: t.First, Last: t.Last, Company: t.Business, Email: t.Email}
	if t.IsBusiness.True() && !t.Business.Blank() {
		p.First, p.Last = pms.Scalar{}, pms.Scalar{}
	}
	for _, phone := range t.Phones {
		if phone.Primary.True() {
			p.Phones = slices.Insert(p.Phones, 0, phone.Number)
		} else {
			p.Phones = append(p.Phones, phone.Number)
		}
	}
	if t.complete() {
		p.Phones = append(p.Phones, pms.ScalarOf("")) // an empty list clears the phone
	}
	return p
}
