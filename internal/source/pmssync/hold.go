package pmssync

import (
	"encoding/json"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

// planOrHold returns the plan that may be committed for a fetch, and whether some of its changes wait.
// A suspect fetch becomes the connection's hold, if it has none. While there is one,
// no smaller read may make the changes that wait: tenants' own refreshes would soon make them all.
func planOrHold(tx *store.Tx, l *link, run *domain.SyncRun, snapshot pms.Snapshot, batch apply.Batch) (*apply.Plan, bool, error) {
	plan, err := apply.Preview(tx, batch)
	if err != nil {
		return nil, false, err
	}
	wide := run.Mechanism == domain.MechanismSweep || run.Mechanism == domain.MechanismPoll
	suspect := batch.Roster && len(batch.Changes) == 0
	var harm setbacks
	if wide && !suspect {
		harm = setbacksOf(plan, tx.Now)
		if suspect, err = harm.tooMany(tx, l); err != nil {
			return nil, false, err
		}
	}
	held, err := tx.HeldSync(l.ID)
	if err != nil {
		return nil, false, err
	}
	if !suspect && held.RunID == 0 {
		return plan, false, harm.record(tx, l)
	}

	archived := plan.Where((*domain.UnitChange).Archives)
	// While units are going missing, one that appears may be the same unit under another id and name.
	newcomersWait := len(archived) > 0 || held.RunID != 0
	disputed := make(map[string]bool, len(held.Waiting))
	for _, id := range held.Waiting {
		disputed[id] = true
	}
	plan, waiting, err := planWithout(tx, batch, func(u *domain.UnitChange) bool {
		appears := u.Created || u.Before.Archived()
		return (suspect || disputed[u.After.ExternalID]) && (needsReview(u) || blanksDateUnpaid(u) || u.Adopted || appears && newcomersWait)
	})
	if err != nil {
		return nil, false, err
	}
	if held.RunID != 0 {
		if len(waiting) > 0 {
			run.Notes = append(run.Notes, "Changes to "+text.Count(len(waiting), "unit")+" were left out, because an earlier sync is held.")
		}
		return plan, len(waiting) > 0, nil
	}
	for _, u := range archived {
		waiting = append(waiting, u.Before.ExternalID)
	}
	return plan, true, holdForReview(tx, l, run, snapshot, waiting)
}

// planWithout plans a batch without archiving and without the changes that must wait, whose ids it returns.
// Leaving one out frees its unit for another to adopt, so it plans again until nothing more is left out.
func planWithout(tx *store.Tx, batch apply.Batch, waits func(*domain.UnitChange) bool) (plan *apply.Plan, waiting []string, err error) {
	for {
		if plan, err = apply.Preview(tx, batch); err != nil {
			return nil, nil, err
		}
		var kept []apply.Change
		for i, result := range plan.Results {
			if result.Refusal == nil && result.Unit != nil && waits(result.Unit) {
				waiting = append(waiting, batch.Changes[i].ExternalID)
			} else {
				kept = append(kept, batch.Changes[i])
			}
		}
		if !batch.Roster && len(kept) == len(batch.Changes) {
			return plan, waiting, nil
		}
		batch.Changes, batch.Roster = kept, false
	}
}

func holdForReview(tx *store.Tx, l *link, run *domain.SyncRun, snapshot pms.Snapshot, waiting []string) error {
	run.Status = domain.RunHeld
	data, err := json.Marshal(snapshot)
	if err != nil {
		return err
	}
	return tx.InsertHeldSync(&store.HeldSync{ConnectionID: l.ID, RunID: run.ID, ObservedAt: run.StartedAt, Waiting: waiting}, data)
}
