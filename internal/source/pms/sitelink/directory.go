package sitelink

import (
	"context"
	"errors"
	"maps"
	"slices"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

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
	if err != nil && !outbound.Is(err, outbound.NotFound) {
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

// identify gives a rental its tenant's row, or leaves it nil for someone whom SiteLink does not know.
func (d *directory) identify(ctx context.Context, r *rental) error {
	if tenant, ok := d.rows[r.tenantID]; ok || r.tenantID == "" {
		r.tenant = tenant
		return nil
	}
	was := d.known[r.ledger["UnitID"].String()]
	sitting := was.TenantID == r.tenantID && !was.Unmatched
	if r.tenant = d.partial[r.tenantID]; r.tenant == nil && sitting {
		r.tenant = row{} // they keep the details that are on file
	}
	// With no usable list, a call for every tenant on every sweep would be too many. But a
	// lockout that the gate row does not explain may be a permanent one, so that is asked about.
	if !d.detailed && sitting && (!was.LockedOut || gateShut(r.gate)) {
		return nil
	}

	ledgers, err := d.ledgers(ctx, r.tenantID)
	switch {
	case errors.Is(err, errNoData): // the rent roll has just shown a ledger, so the read failed
		d.Warn("Unit %s: SiteLink would not describe its tenant, so they were left as they were.", name(r.ledger))
		if !gateShut(r.gate) {
			r.gate = nil // an open gate does not rule out a permanent lockout
		}
		return nil
	case err != nil && !outbound.Is(err, outbound.NotFound):
		return err
	case len(ledgers) > 0:
		r.tenant = ledgers[0]
	default:
		r.tenant = d.partial[r.tenantID]
	}
	d.rows[r.tenantID] = r.tenant
	return nil
}
