package sitelink

import (
	"context"

	"hasp/internal/source/pms"
)

// Roster joins four calls, since no one of them has every fact.
func (s source) Roster(ctx context.Context, known []pms.Known) ([]pms.Unit, error) {
	today := s.Today().String() + "T00:00:00"
	// The unit list comes first, so that its cursor is no newer than anything else read.
	listing, err := s.changedUnits(ctx, "0")
	if err != nil {
		return nil, err
	}
	roll, err := s.call(ctx, reporting, "RentRoll", param{"dReportDateStart", today}, param{"dReportDateEnd", today})
	if err != nil {
		return nil, err
	}
	if len(listing["Table"]) == 0 || len(roll["RentRoll"]) == 0 {
		return nil, pms.Peer.Lacks("units, which SiteLink also says when a read fails")
	}
	gates, err := s.gates(ctx)
	if err != nil {
		return nil, err
	}
	tenants, err := s.listTenants(ctx, known)
	if err != nil {
		return nil, err
	}

	listed := listing.by("Table", "UnitID")
	var units []pms.Unit
	for _, r := range roll["RentRoll"] {
		id := r["UnitID"].String()
		switch {
		case deleted(listed[id]):
		case !r["bRented"].True():
			units = append(units, s.unrented(r))
		default:
			// A tenant's refresh sees only dMovedIn, so prefer it here too.
			r["dMovedIn"] = listed[id]["dMovedIn"]
			rental := rental{ledger: r, gate: gates[id], tenantID: r["TenantID"].String()}
			if err := tenants.identify(ctx, &rental); err != nil {
				return nil, err
			}
			units = append(units, s.rented(rental))
		}
	}
	// A unit that only the rent roll leaves out still exists.
	rolled := roll.by("RentRoll", "UnitID")
	for _, r := range listing["Table"] {
		switch id := r["UnitID"].String(); {
		case rolled[id] != nil || deleted(r):
		case r["bRented"].True():
			s.Warn("Unit %s is rented but missing from the rent roll, so it was left as it was.", name(r))
			units = append(units, pms.Unit{ID: id, Name: name(r)})
		default:
			units = append(units, s.unrented(r))
		}
	}
	return units, nil
}

// changedUnits lists the units changed since cursor, and leaves the next cursor on the link.
func (s source) changedUnits(ctx context.Context, cursor string) (dataSet, error) {
	tables, err := s.call(ctx, callCenter, "UnitsInformation_v3",
		param{"lngLastTimePolled", cursor}, param{"bReturnExcludedFromWebsiteUnits", "true"})
	for _, r := range tables["Table1"] {
		s.Cursor = r["lngLastTimePolled"].String()
	}
	return tables, err
}

// gates returns gate rows by unit. Rows can vanish on move-out, so they say nothing of occupancy.
func (s source) gates(ctx context.Context) (map[string]row, error) {
	tables, err := s.call(ctx, callCenter, "GateAccessData", param{"iMinutesSinceLastUpdate", "0"})
	return tables.by("Table", "UnitID"), err
}

func gateShut(gate row) bool { return gate["bGateLocked"].True() || gate["bOverlocked"].True() }
