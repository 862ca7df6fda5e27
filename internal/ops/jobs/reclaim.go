package jobs

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"hasp/internal/store"
)

const reclaimEvery = time.Second

// A server is dead once it has been absent at this many passes in a row. A live one whose connection dropped is back sooner.
const passesUntilDead = 4

// reclaimer frees the jobs that dead servers left running.
type reclaimer struct {
	db     *store.DB
	log    *slog.Logger
	self   string
	missed map[string]int // passes in a row, by server
}

func (r *reclaimer) pass(ctx context.Context) {
	var freed int64
	dead, err := r.findDead(ctx)
	if len(dead) > 0 || !r.db.Shared() {
		freed, err = store.Writing(ctx, r.db, func(tx *store.Tx) (int64, error) { return tx.ReclaimJobs(dead) })
	}
	if err != nil && ctx.Err() == nil {
		r.log.Error("abandoned jobs were not resumed", "error", err)
	} else if freed > 0 {
		r.log.Info("resuming the jobs of a server that died", "jobs", freed)
	}
}

// findDead starts counting afresh after a failure, since the others could probably not reach the database either.
func (r *reclaimer) findDead(ctx context.Context) ([]string, error) {
	if !r.db.Shared() {
		return nil, nil
	}
	before := r.missed
	r.missed = map[string]int{}
	absent, err := store.Reading(ctx, r.db, (*store.Tx).AbsentServers)
	if err != nil {
		return nil, err
	}
	for _, server := range absent {
		r.missed[server] = before[server] + 1
	}
	return slices.DeleteFunc(absent, func(server string) bool { return server == r.self || r.missed[server] < passesUntilDead }), nil
}
