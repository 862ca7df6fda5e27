package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hasp/internal/ops/backup"
	"hasp/internal/store"
)

// decisionGrace is how long the clock is allowed for deciding a unit whose next change has come.
const decisionGrace = 2 * time.Second

var (
	decisionsOverdue = describe("hasp_decisions_overdue", "Units whose decision ran out over two seconds ago.")
	syncsConnected   = describe("hasp_syncs_connected", "Locations that are connected to a PMS.")
	syncsTroubled    = describe("hasp_syncs_troubled", "Connected locations in each kind of trouble.", "trouble")
	syncAge          = describe("hasp_sync_age_seconds", "The longest that any active connection has gone without a good sweep.")
	walSize          = describe("hasp_wal_size_bytes", "The size of SQLite's write-ahead log.")
	lastBackup       = describe("hasp_last_backup_timestamp_seconds", "When the newest scheduled backup was made, or 0.")
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

// install collects what is read afresh at each scrape.
type install struct {
	db      *store.DB
	backups backup.Series
}

func (install) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{decisionsOverdue, syncsConnected, syncsTroubled, syncAge, walSize, lastBackup} {
		out <- desc
	}
}

func (i install) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	now := i.db.Now()
	if wal := i.db.WAL(); wal != nil {
		gauge(walSize, float64(wal.Size()))
		if latest, err := i.backups.Latest(now); err != nil {
			out <- prometheus.NewInvalidMetric(lastBackup, err)
		} else {
			gauge(lastBackup, float64(max(latest.Unix(), 0)))
		}
	}

	v, err := store.Reading(context.Background(), i.db, func(tx *store.Tx) (store.Health, error) { return tx.Health(decisionGrace) })
	if err != nil {
		out <- prometheus.NewInvalidMetric(decisionsOverdue, err)
		return
	}
	gauge(decisionsOverdue, float64(v.OverdueDecisions))
	gauge(syncsConnected, float64(v.Syncs.Connected))
	for trouble, n := range map[string]int{"any": v.Syncs.Troubled, "overdue": v.Syncs.Overdue, "held": v.Syncs.Held, "rejected": v.Syncs.Rejected, "failing": v.FailingSyncs} {
		gauge(syncsTroubled, float64(n), trouble)
	}
	var age time.Duration
	if !v.OldestSweep.IsZero() {
		age = now.Sub(v.OldestSweep)
	}
	gauge(syncAge, age.Seconds())
}
