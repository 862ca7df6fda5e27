// Package partner turns what a partner says about units and tenants into batches for the apply line.
// A partner's ids are company-wide and a batch is for one location, so it also works out where each belongs.
package partner

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/ops/idempotency"
	"hasp/internal/store"
)

// session is a company token at work inside one transaction.
type session struct {
	tx      *store.Tx
	bearer  apitoken.Bearer
	touched map[domain.LocationID]bool

	// The locations found so far. The zero Location is none.
	byPlace map[Place]domain.Location
	byID    map[domain.LocationID]domain.Location
}

func newSession(tx *store.Tx, bearer apitoken.Bearer) *session {
	return &session{tx, bearer, map[domain.LocationID]bool{}, map[Place]domain.Location{}, map[domain.LocationID]domain.Location{}}
}

// write runs fn for a company token, once its request is known not to be a repeat.
func write[T any](bearer apitoken.Bearer, fn func(*session) (T, error)) idempotency.Write[T] {
	return idempotency.Write[T]{Run: func(tx *store.Tx) (T, []domain.LocationID, error) {
		p := newSession(tx, bearer)
		result, err := fn(p)
		return result, slices.Sorted(maps.Keys(p.touched)), err
	}}
}

// Outcome is what became of one unit. A refusal is not an error, so that the record of the push can be committed.
type Outcome struct {
	UnitULID string // empty if no unit was found or made
	Created  bool
	Refusal  *fault.Error
}

// lockIDs keeps the company's other writes from giving out an id. Take it before any location.
func (p *session) lockIDs() error {
	return p.tx.AdvisoryLock("partner ids " + strconv.FormatInt(int64(p.bearer.Reach.Company), 10))
}

func (p *session) batchAt(location domain.LocationID) apply.Batch {
	p.touched[location] = true
	name := p.bearer.Token.Name
	return apply.Batch{
		Location: location,
		Author:   domain.Author{Name: name, Via: domain.ViaAPI},
		Source:   domain.Source{Type: domain.Push, Identifier: name},
	}
}

// push applies changes at one location, and records them as a sync run, which also counts the items that were refused unread.
func (p *session) push(location domain.LocationID, summary string, changes []apply.Change, unread []domain.Result) ([]Outcome, error) {
	if err := p.bearer.Require(apitoken.WriteUnits); err != nil {
		return nil, err
	}
	started := p.tx.Now
	batch := p.batchAt(location)
	batch.Changes, batch.Summary = changes, summary
	paired, err := p.pair(location, changes)
	if err != nil {
		return nil, err
	}
	plan, err := p.run(batch)
	if err == nil && paired {
		err = p.tx.DropAdoptedPairs(location)
	}
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(changes))
	for i, result := range plan.Results {
		if outcomes[i].Refusal = result.Refusal; result.Unit != nil {
			outcomes[i].UnitULID, outcomes[i].Created = result.Unit.After.ULID, result.Unit.Created
		}
	}
	plan.Results = append(plan.Results, unread...)
	return outcomes, p.recordRun(location, started, plan)
}

// run turns a location's refusal of the partner into a refusal of each change, since other locations may still take theirs.
func (p *session) run(batch apply.Batch) (*apply.Plan, error) {
	if len(batch.Changes) == 0 {
		return &apply.Plan{Impact: &domain.Impact{}}, nil
	}
	plan, err := apply.Run(p.tx, batch)
	if refusal, ok := fault.As(err); ok && refusal.Code == apply.CodeDisconnected {
		return &apply.Plan{Impact: &domain.Impact{Results: slices.Repeat([]domain.Result{{Refusal: refusal}}, len(batch.Changes))}}, nil
	}
	return plan, err
}

func (p *session) recordRun(location domain.LocationID, started time.Time, plan *apply.Plan) error {
	run := domain.SyncRun{
		LocationID: location, Mechanism: domain.MechanismPush, Trigger: p.bearer.Token.Name, Status: domain.RunSucceeded,
		StartedAt: started, FinishedAt: p.tx.Now, RunCounts: plan.Counts(),
	}
	if refusal := plan.Refusal(); refusal != nil {
		run.Error = refusal.Error()
	}
	if run.Refused == run.Total {
		run.Status = domain.RunFailed
	}
	return p.tx.InsertSyncRun(&run)
}

// Pushed is one unit as a push left it, unless the push was refused.
type Pushed struct {
	Unit    domain.PlacedUnit
	Refusal *fault.Error
}

func (p *session) pushOne(location domain.LocationID, summary string, change apply.Change) (Pushed, error) {
	outcomes, err := p.push(location, summary, []apply.Change{change}, nil)
	if err != nil {
		return Pushed{}, err
	}
	if refusal := outcomes[0].Refusal; refusal != nil {
		return Pushed{Refusal: refusal}, nil //nolint:nilerr // the record of a refused push is committed
	}
	unit, err := p.tx.PortfolioUnit(p.bearer.Reach, outcomes[0].UnitULID)
	return Pushed{Unit: unit}, err
}
