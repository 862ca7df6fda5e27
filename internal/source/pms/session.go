package pms

import (
	"context"
	"fmt"
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/outbound"
)

// Connection is one facility's link to its PMS.
type Connection struct {
	Settings outbound.Settings
	Zone     *time.Location      // dates are read in it
	Country  string              // phones with no country code are read in it
	Record   func(outbound.Call) // hears of every attempt at a call; may be nil
}

// Session reads one facility for one run, signing in at most once. It is not for concurrent use.
// Each read is all or nothing, and fails with an *Error or the context's error.
type Session struct {
	link   *Link
	source Source
}

// Open validates a connection's settings and returns a session. It makes no call.
// Share the client, since it keeps each account's limits.
func (c *Connector) Open(client *outbound.Client, connection Connection) (_ *Session, err error) {
	if connection.Settings, err = c.Validate(connection.Settings, client.Guard().AllowPrivate); err != nil {
		return nil, err
	}
	link := newLink(client, c, connection)
	return &Session{link, c.Source(link)}, nil
}

// Check tests the credentials.
func (s *Session) Check(ctx context.Context) error { return s.source.Check(ctx) }

// Timezone returns the name of the facility's zone if Check learned it, and otherwise "".
func (s *Session) Timezone() string {
	if _, err := civil.LoadZone(s.link.Timezone); err != nil {
		return ""
	}
	return s.link.Timezone
}

// Roster reads every unit of the facility. known, which may be nil, lets a
// connector skip single look-ups of tenants who have not changed.
func (s *Session) Roster(ctx context.Context, known []Known) (Snapshot, error) {
	return s.snapshot(s.source.Roster(ctx, known))
}

// Tenant reads the units that a tenant rents now. known are those that the caller has
// for them: any that they have left come back vacant, or with their new tenant.
func (s *Session) Tenant(ctx context.Context, tenantID string, known []Known) (Snapshot, error) {
	if tenantID == "" {
		return Snapshot{}, outbound.Errorf(outbound.Refused, "This tenant has no id in the PMS.")
	}
	if source, ok := s.source.(TenantSource); ok {
		return s.part(source.Tenant(ctx, tenantID, known))
	}
	units, err := s.source.Roster(ctx, known)
	return s.part(slices.DeleteFunc(units, func(u Unit) bool {
		return u.TenantID != tenantID && !IsKnown(known, u.ID)
	}), err)
}

// Unit reads one unit. The snapshot is empty when the PMS does not list it: only a roster archives.
func (s *Session) Unit(ctx context.Context, unitID string) (Snapshot, error) {
	if source, ok := s.source.(UnitSource); ok {
		return s.part(source.Unit(ctx, unitID))
	}
	units, err := s.source.Roster(ctx, nil)
	return s.part(slices.DeleteFunc(units, func(u Unit) bool { return u.ID != unitID }), err)
}

// Poll makes one of the connector's Polls and returns only the units that changed.
// cursor is the latest Snapshot.Cursor, and known is every unit of the connection.
func (s *Session) Poll(ctx context.Context, key, cursor string, known []Known) (Snapshot, error) {
	source, ok := s.source.(PollSource)
	if !ok || !slices.ContainsFunc(s.link.connector.Polls, func(p Poll) bool { return p.Key == key }) {
		return Snapshot{}, fmt.Errorf("%s has no poll named %q", s.link.connector.Name, key)
	}
	return s.snapshot(source.Poll(ctx, key, cursor, known))
}

// IsKnown reports whether the unit is among known.
func IsKnown(known []Known, unitID string) bool {
	return slices.ContainsFunc(known, func(k Known) bool { return k.UnitID == unitID })
}

// part is snapshot for a read of a few units, which must not move the cursor past changes to the others.
func (s *Session) part(units []Unit, err error) (Snapshot, error) {
	s.link.Cursor = ""
	return s.snapshot(units, err)
}

func (s *Session) snapshot(units []Unit, err error) (Snapshot, error) {
	snapshot := Snapshot{Units: units, Warnings: s.link.warnings, Cursor: s.link.Cursor}
	s.link.warnings, s.link.Cursor = nil, ""
	if err != nil {
		return Snapshot{}, err
	}
	reads := s.link.connector.Readable(s.link.Settings).Sweep
	seen := make(map[string]bool, len(units))
	for i := range units {
		unit := &units[i]
		if err := unit.tidy(reads); err != nil {
			return Snapshot{}, err
		}
		if seen[unit.ID] {
			return Snapshot{}, outbound.Errorf(outbound.Unreadable, "The PMS listed unit %s twice.", unit.Name)
		}
		seen[unit.ID] = true
	}
	return snapshot, nil
}
