package demopms

import (
	"context"
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/source/pms/fake"
	"hasp/internal/store"
)

// Row is one rented unit, as the PMS has it and as Hasp does.
type Row struct {
	InPMS  fake.Unit
	Tenant string
	InHasp domain.Unit
}

// Unsynced reports whether the PMS has changes that Hasp has not read.
func (r Row) Unsynced() bool {
	return !r.InPMS.Balance.Equal(r.InHasp.Balance) || r.InPMS.PaidThrough != r.InHasp.PaidThrough || r.InPMS.Overlocked != r.InHasp.Lockout
}

// Rows returns a page of the rented units, and how many there are.
func (p *PMS) Rows(ctx context.Context, page domain.Page) (rows []Row, total int, err error) {
	err = p.db.Read(ctx, func(tx *store.Tx) (err error) {
		for _, r := range fake.Page(p.rented, (page.Number-1)*page.Size, page.Size) {
			row := Row{InPMS: p.facility.Unit(r.name)}
			tenant := p.facility.Tenant(row.InPMS.TenantID)
			row.Tenant = tenant.First + " " + tenant.Last
			if row.InHasp, err = tx.UnitByID(r.unit); err != nil {
				return err
			}
			rows = append(rows, row)
		}
		return nil
	})
	return rows, len(p.rented), err
}

// Action is something done at the PMS's counter.
type Action string

// The actions.
const (
	Pay      Action = "pay"
	MissRent Action = "miss-rent"
	Overlock Action = "overlock"
	Lift     Action = "lift"
)

// Do changes a rented unit in the PMS alone. Hasp hears of it only when it next reads.
func (p *PMS) Do(action Action, unit string) error {
	if !slices.ContainsFunc(p.rented, func(r rental) bool { return r.name == unit }) {
		return fault.Missing("rented unit")
	}
	today := civil.Of(p.facility.Now(), p.Location.Policy.Zone)
	switch action {
	case Pay:
		return p.facility.Pay(unit, today.AddDays(30))
	case MissRent:
		return p.facility.EditUnit(unit, func(u *fake.Unit) { u.Balance, u.PaidThrough = money.MustParse("129"), today.AddDays(-20) })
	case Overlock, Lift:
		return p.facility.Overlock(unit, action == Overlock)
	}
	return fault.Field("action", "The PMS cannot do that.")
}
