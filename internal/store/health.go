package store

import (
	"time"

	"hasp/internal/domain"
)

// Health is how a whole install is keeping up.
type Health struct {
	OverdueDecisions int
	Syncs            SyncCounts
	FailingSyncs     int       // whose last sweep failed
	OldestSweep      time.Time // the stalest last good sweep of an active connection; zero if there is none
}

// Health reads one row for each connection, and only those units whose next change came more than grace ago.
func (tx *Tx) Health(grace time.Duration) (Health, error) {
	v, err := one(tx, "count", func(v *Health) []any { return []any{&v.OverdueDecisions, &v.FailingSyncs, &v.OldestSweep} },
		`SELECT (SELECT COUNT(*) FROM units WHERE next_change_at <= $1), COUNT(*) FILTER (WHERE c.failures > 0), MIN(l.swept_at)
		FROM pms_connections c JOIN locations l ON l.id = c.location_id WHERE c.state = $2`, tx.Now.Add(-grace), domain.ConnectionActive)
	if err == nil {
		v.Syncs, err = tx.CountSyncs(domain.Everything)
	}
	return v, err
}
