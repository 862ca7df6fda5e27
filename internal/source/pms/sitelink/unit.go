package sitelink

import (
	"strings"

	"hasp/internal/base/money"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

// rental is what the different calls say of one rented unit. Any row but ledger may be nil.
type rental struct {
	ledger   row // from the rent roll, or the tenant's ledgers
	gate     row
	tenant   row
	tenantID string
}

func name(r row) string { return r["sUnitName"].Or(r["sUnit"]).String() }

func deleted(r row) bool {
	date, _ := pms.ParseDate(r["dDeleted"].String())
	return !date.IsZero()
}

func unrentable(r row) fact.Value[bool] {
	if rentable, ok := pms.Flag(r["bRentable"]).Get(); ok {
		return fact.Set(!rentable)
	}
	return fact.Value[bool]{}
}

// unrented reads a unit whose row does not say that it is rented.
func (s source) unrented(r row) pms.Unit {
	unit := pms.Unit{ID: r["UnitID"].String(), Name: name(r)}
	if !r["bRented"].False() {
		s.Warn("Unit %s: SiteLink did not say whether it is rented, so it was left as it was.", unit.Name)
		return unit
	}
	unit.Facts = fact.Update{
		Occupied:   fact.Set(false),
		Unrentable: unrentable(r),
		Status:     pms.Status("Vacant", pms.If(r["bRentable"].False(), "unrentable")),
	}
	return unit
}

func (s source) rented(r rental) pms.Unit {
	unit := pms.Unit{ID: r.ledger["UnitID"].String(), Name: name(r.ledger), TenantID: r.tenantID}
	gateLocked := r.gate["bGateLocked"].True()
	overlocked := r.gate["bOverlocked"].True() || r.ledger["bOverlocked"].True()
	permanent := r.tenant["bPermanentGateLockout"].True()
	unit.Facts = fact.Update{
		Occupied:    fact.Set(true),
		LedgerID:    fact.Set(r.ledger["LedgerID"].String()),
		MoveIn:      s.Date(unit.Name, fact.MoveIn, r.ledger["dMovedIn"].Or(r.ledger["dLeaseDate"])),
		Balance:     s.Balance(unit.Name, r.ledger["dcChargeBalance"], money.ParseRounded),
		PaidThrough: s.Date(unit.Name, fact.PaidThrough, r.ledger["dPaidThru"]),
		LockExempt:  pms.Flag(r.tenant["bNeverLockOut"]),
		Unrentable:  fact.Set(false), // bRentable only keeps a rented unit from being let again
		Status: pms.Status("Rented", pms.If(gateLocked, "gate locked"), pms.If(overlocked, "overlocked"),
			pms.If(permanent, "permanent gate lockout"), pms.If(r.ledger["bRentable"].False(), "not for rent")),
	}
	// Any one flag locks. With no gate row, the lack of the others proves nothing.
	if locked := gateLocked || overlocked || permanent; locked || r.gate != nil {
		unit.Facts.Lockout = fact.Set(locked)
	}
	if r.tenant != nil {
		unit.Tenant = s.Details(unit.Name, pms.Person{
			First: r.tenant["sFName"], Last: r.tenant["sLName"], Company: r.tenant["sCompany"],
			Email:  r.tenant["sEmail"].Or(r.ledger["sEmail"]),
			Phones: []pms.Scalar{mobile(r.tenant), r.tenant["sMobile"], r.tenant["sPhone"]},
		})
	}
	return unit
}

// mobile returns the mobile number with its own country code, when it has one.
func mobile(tenant row) pms.Scalar {
	code, number := strings.TrimLeft(tenant["sCountryCodeMobile"].String(), "+0"), tenant["sMobile"].String()
	if code == "" || number == "" || number[0] == '+' {
		return pms.Scalar{}
	}
	return pms.ScalarOf("+" + code + " " + number)
}
