package sitelink

import (
	"cmp"
	"context"
	"slices"

	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

// ledgers returns a tenant's open ledgers, whose rows also describe the tenant.
func (s source) ledgers(ctx context.Context, tenantID string) ([]row, error) {
	tables, err := s.call(ctx, callCenter, "LedgersByTenantID_v3", param{"sTenantID", tenantID})
	return tables["Ledgers"], err
}

func (s source) rentedBy(ctx context.Context, tenantID string, gates map[string]row) ([]pms.Unit, error) {
	ledgers, err := s.ledgers(ctx, tenantID)
	if outbound.Is(err, outbound.NotFound) {
		return nil, nil
	}
	units := make([]pms.Unit, len(ledgers))
	for i, ledger := range ledgers {
		units[i] = s.rented(rental{ledger: ledger, tenant: ledger, gate: gates[ledger["UnitID"].String()], tenantID: tenantID})
	}
	return units, err
}

// Tenant also reads the gate rows, because a ledger does not show a gate lockout.
func (s source) Tenant(ctx context.Context, tenantID string, known []pms.Known) ([]pms.Unit, error) {
	gates, err := s.gates(ctx)
	if err != nil {
		return nil, err
	}
	units, err := s.rentedBy(ctx, tenantID, gates)
	if err != nil {
		return nil, err
	}
	var left []row
	for _, k := range known {
		if slices.ContainsFunc(units, func(u pms.Unit) bool { return u.ID == k.UnitID }) {
			continue
		}
		tables, err := s.call(ctx, callCenter, "UnitsInformationByUnitID", param{"UnitID", k.UnitID})
		if err != nil && !outbound.Is(err, outbound.NotFound) {
			return nil, err
		}
		if r := tables.by("Table", "UnitID")[k.UnitID]; r != nil {
			left = append(left, r)
		}
	}
	others, err := s.resolve(ctx, left, known)
	return append(units, others...), err
}

// resolve turns rows of the unit list into units. The list names no tenants, so a rented one needs the roster.
func (s source) resolve(ctx context.Context, rows []row, known []pms.Known) ([]pms.Unit, error) {
	rows = slices.DeleteFunc(rows, deleted)
	if slices.ContainsFunc(rows, func(r row) bool { return r["bRented"].True() }) {
		wanted := dataSet{"Table": rows}.by("Table", "UnitID")
		cursor := s.Cursor
		units, err := s.Roster(ctx, known)
		s.Cursor = cursor // the roster's is later, and would skip changes to units not returned
		return slices.DeleteFunc(units, func(u pms.Unit) bool { return wanted[u.ID] == nil }), err
	}
	units := make([]pms.Unit, len(rows))
	for i, r := range rows {
		units[i] = s.unrented(r)
	}
	return units, nil
}

func (s source) Poll(ctx context.Context, key, cursor string, known []pms.Known) ([]pms.Unit, error) {
	if key == GatePoll {
		return s.pollGates(ctx, known)
	}
	tables, err := s.changedUnits(ctx, cmp.Or(cursor, "0"))
	if err != nil && (cursor == "" || !outbound.Is(err, outbound.NotFound)) {
		return nil, err
	}
	return s.resolve(ctx, tables["Table"], known)
}

// pollGates compares the gate rows with what is known. A new lockout is taken at its word. One that
// seems lifted is checked against the ledger, which shows a permanent lockout and any payment.
func (s source) pollGates(ctx context.Context, known []pms.Known) ([]pms.Unit, error) {
	gates, err := s.gates(ctx)
	if err != nil {
		return nil, err
	}
	var units []pms.Unit
	var lifted []string
	for _, k := range known {
		if gate := gates[k.UnitID]; k.LockedOut && k.TenantID != "" && gate != nil && !gateShut(gate) {
			lifted = append(lifted, k.TenantID)
		}
	}
	slices.Sort(lifted)
	for _, tenantID := range slices.Compact(lifted) {
		rented, err := s.rentedBy(ctx, tenantID, gates)
		if err != nil {
			return nil, err
		}
		units = append(units, rented...)
	}
	for _, k := range known {
		if gate := gates[k.UnitID]; !k.LockedOut && k.TenantID != "" && gateShut(gate) &&
			!slices.ContainsFunc(units, func(u pms.Unit) bool { return u.ID == k.UnitID }) {
			units = append(units, pms.Unit{ID: k.UnitID, Name: name(gate), Facts: fact.Update{Lockout: fact.Set(true)}})
		}
	}
	return units, nil
}
