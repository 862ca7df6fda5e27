package apply

import (
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// Redecide decides a whole location again after the clock has gone back. It undoes nothing else.
func Redecide(tx *store.Tx, location domain.LocationID, by domain.Author) error {
	p, err := Run(tx, Batch{Location: location, Author: by, DecideAll: true})
	if err != nil {
		return err
	}
	return store.FactWriter{Tx: tx}.PullBackDayCounts(p.Location)
}

// loadSweptAt finds the last sweep whose time can be believed.
func (r *rows) loadSweptAt(tx *store.Tx) (err error) {
	if r.sweptAt = r.location.SweptAt; domain.InFuture(r.sweptAt, tx.Now) {
		r.sweptAt, err = tx.LastSweepBeforeNow(r.location.ID)
	}
	return err
}

// forgetFuture drops the stored times that have not come, so that none of them outranks an update.
func (p *planner) forgetFuture(sweptAt time.Time) {
	p.Location.SweptAt = sweptAt
	horizon := p.now.Add(domain.ClockSkew).UnixMicro()
	for _, u := range p.units {
		u.decidedAhead = domain.InFuture(u.Before.EvaluatedAt, p.now)
		for kind, at := range u.observed.Facts {
			if at > horizon {
				u.observed.Facts[kind], u.observedChanged = 0, true
			}
		}
		if domain.InFuture(u.observed.ConfirmedAt, p.now) {
			u.observed.ConfirmedAt, u.observedChanged = time.Time{}, true
		}
	}
	for _, t := range p.allTenants {
		if domain.InFuture(t.ObservedAt, p.now) {
			t.ObservedAt, t.before.ObservedAt = time.Time{}, time.Time{}
		}
	}
}

// markWritten leaves the time by which a later step back of the clock is noticed.
func (p *Plan) markWritten(tx store.FactWriter) error {
	if len(p.writes) == 0 && p.Location.Sources == p.locationBefore.Sources {
		return nil
	}
	return tx.MarkWritten(p.Location.ID)
}

// takeBackEarlyRent reverses the rent of periods that have not begun, and has it charged again when they do.
func (n *update) takeBackEarlyRent() {
	u, by := n.unit, n.batch.Author
	account := u.Account()
	early := account.ChargedEarly(n.today)
	for _, fee := range account.FeesChargedEarly(n.today) {
		u.record(Entry{Kind: rent.Reversal, Amount: fee.Amount.Neg(), Reverses: fee.Number}, by)
	}
	for _, e := range early {
		if !e.Reversed {
			account = u.Account()
			account.Balance = account.Balance.Sub(e.Amount)
			u.enter(domain.LedgerEntry{Entry: rent.Entry{Kind: rent.Reversal, Amount: e.Amount.Neg(), Reverses: e.Number}, Note: u.note, Author: by}, account)
		}
	}
	if account = u.Account(); len(early) > 0 && !account.Schedule.IsZero() {
		account.Rewind(early)
		u.open(account, by, u.note)
	}
}
