package sitelink

import (
	"context"
	"maps"
	"slices"

	"hasp/internal/pms"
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
		return nil, pms.Lacks("units, which SiteLink also says when a read fails")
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
			if rental.tenant, err = tenants.find(ctx, rental); err != nil {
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

// directory finds tenants in the bulk list, and singly when it fails them.
type directory struct {
	source
	rows     map[string]row // nil for a tenant that SiteLink does not know
	partial  map[string]row // rows of the bulk list that lack the lockout column
	detailed bool           // the bulk list has the columns that we need
	known    map[string]pms.Known
}

func (s source) listTenants(ctx context.Context, known []pms.Known) (*directory, error) {
	tables, err := s.call(ctx, reporting, "TenantListComplete_v2", param{"lngLastTimePolled", "0"})
	if err != nil && !pms.Is(err, pms.NotFound) {
		return nil, err
	}
	d := &directory{source: s, rows: map[string]row{}, partial: map[string]row{}, known: map[string]pms.Known{}}
	for _, k := range known {
		d.known[k.UnitID] = k
	}
	// The table's name and columns are unconfirmed: take any row that describes a tenant.
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		for id, r := range tables.by(table, "TenantID") {
			if r["bPermanentGateLockout"].Present() {
				d.rows[id], d.detailed = r, true
			} else if r["sLName"].Present() {
				d.partial[id] = r
			}
		}
	}
	return d, nil
}

func (d *directory) find(ctx context.Context, r rental) (row, error) {
	if tenant, ok := d.rows[r.tenantID]; ok || r.tenantID == "" {
		return tenant, nil
	}
	// With no usable list, a call for every tenant on every sweep would be too many. But a
	// lockout that the gate row does not explain may be a permanent one, so that is asked about.
	was := d.known[r.ledger["UnitID"].String()]
	if !d.detailed && was.TenantID == r.tenantID && (!was.LockedOut || gateShut(r.gate)) {
		tenant := row{}
		maps.Copy(tenant, d.partial[r.tenantID])
		return tenant, nil
	}
	ledgers, err := d.ledgers(ctx, r.tenantID)
	d.rows[r.tenantID] = nil
	if len(ledgers) > 0 {
		d.rows[r.tenantID] = ledgers[0]
	}
	return d.rows[r.tenantID], err
}

func gateShut(gate row) bool { return gate["bGateLocked"].True() || gate["bOverlocked"].True() }
