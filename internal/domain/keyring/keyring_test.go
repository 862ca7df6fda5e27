package keyring_test

import (
	"slices"
	"testing"
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/keyring"
)

var (
	now  = time.Date(2026, 6, 15, 18, 0, 0, 0, time.UTC)
	site = domain.Site{
		Zones:       []domain.Zone{{ID: 1}, {ID: 2}},
		EntryPoints: []domain.EntryPoint{{Name: "Gate", LockID: 8, Zones: []domain.ZoneID{1, 2}}, {Name: "Door", LockID: 9, Zones: []domain.ZoneID{2}}},
	}
)

func rented(zone domain.ZoneID, lock domain.LockID, outcome access.Outcome, next time.Time) (u domain.Unit) {
	u.ZoneID, u.LockID, u.TenantID, u.Occupied, u.Decision = zone, lock, 1, true, access.Decision{Outcome: outcome, NextChangeAt: next}
	return u
}

func TestEachKeyIsHeldOrSaysWhyNot(t *testing.T) {
	never, held := time.Time{}, keyring.NotWithheld
	for name, c := range map[string]struct {
		unit            domain.Unit
		own, gate, door keyring.Withheld
	}{
		"permitted":               {rented(2, 5, access.Active, never), held, held, held},
		"no lock still has gates": {rented(1, 0, access.Active, never), keyring.NoLock, held, keyring.NoUnitsBehind},
		"denied":                  {rented(2, 5, access.Delinquent, never), keyring.NotPermitted, keyring.NotPermitted, keyring.NotPermitted},
		"decision has run out":    {rented(2, 5, access.Active, now), keyring.DecisionDue, keyring.DecisionDue, keyring.DecisionDue},
	} {
		ring := keyring.OfTenant(site, []domain.Unit{c.unit}, now, now)
		got := []keyring.Withheld{ring.Units[0].Withheld, ring.Gates[0].Withheld, ring.Gates[1].Withheld}
		if want := []keyring.Withheld{c.own, c.gate, c.door}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAGateKeyLastsAsLongAsTheLastUnitBehindIt(t *testing.T) {
	soon, later := now.Add(time.Hour), now.Add(2*time.Hour)
	ring := keyring.OfTenant(site, []domain.Unit{rented(1, 0, access.Active, later), rented(2, 0, access.Active, soon)}, now, now)
	if gate, door := ring.Gates[0].ExpiresAt, ring.Gates[1].ExpiresAt; !gate.Equal(later) || !door.Equal(soon) {
		t.Errorf("the gate's key ends at %v and the door's at %v", gate, door)
	}
}
