package storedgefake

import (
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

type presenter struct{ *fake.State }

func (presenter) unit(u fake.Unit) fakewire.Object {
	status := "vacant"
	if u.Rented() {
		status = "occupied"
	}
	return fakewire.Object{
		"id": uuid(u.ID), "name": u.Name, "status": status, "payment_status": nil,
		"rentable": !u.Rented() && !u.Unrentable, "unrentable": u.Unrentable, "deleted": false,
		"current_ledger_id": fakewire.OrNull(u.Rented(), uuid(u.LedgerID)), "current_tenant_id": fakewire.OrNull(u.Rented(), uuid(u.TenantID)),
		"combination_lock_number": fake.GateCode, "overlock_lock_number": nil,
	}
}

func (p presenter) ledger(u fake.Unit) fakewire.Object {
	tenant, listed := p.Listed(u.TenantID)
	return fakewire.Object{
		"id": uuid(u.LedgerID), "active": true, "delinquent": u.Balance.IsPositive(), "gate_access_code": fake.GateCode,
		"current_account_balance": u.Balance, "paid_through": fakewire.OrNull(!u.PaidThrough.IsZero(), u.PaidThrough),
		// Late in the evening, when it is already the next day in UTC.
		"moved_in_at": fakewire.OrNull(!u.MoveIn.IsZero(), u.MoveIn.String()+"T22:05:09.120-05:00"),
		"tenant":      fakewire.OrNull(listed, p.tenant(tenant)), "unit": fakewire.Object{"id": uuid(u.ID), "name": u.Name},
	}
}

func (p presenter) tenant(t fake.Tenant) fakewire.Object {
	ledgers := []string{}
	for _, u := range p.Units {
		if u.TenantID == t.ID {
			ledgers = append(ledgers, uuid(u.LedgerID))
		}
	}
	phones := []fakewire.Object{}
	if t.Phone != "" {
		phones = []fakewire.Object{{"primary": false, "number": "2025550199"}, {"primary": true, "number": t.Phone}}
	}
	return fakewire.Object{
		"id": uuid(t.ID), "first_name": t.First, "last_name": t.Last, "email": fakewire.OrNull(t.Email != "", t.Email),
		"is_business": false, "business_name": nil, "drivers_license_number": fake.Licence, "ssn": fake.SSN,
		"current_ledger_ids": ledgers, "preferences": fakewire.Object{"delinquency_exempt": t.Exempt}, "phone_numbers": phones,
	}
}
