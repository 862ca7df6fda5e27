package gatesync

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/store"
)

const (
	limitWindow = time.Minute + time.Second // the vendor's clock is not ours
	keptBack    = 2                         // of each minute's allowance, for whoever may be at the gate
)

// pick returns the first placement that the vendor's limits let us act on, or a zero one.
func (r *round) pick(tx *store.Tx, k *domain.Keypad) (domain.Placement, error) {
	var open, openIfUrgent []domain.Step
	for _, step := range []domain.Step{domain.RemoveCode, domain.SuspendCode, domain.ChangeCode, domain.RestoreCode, domain.AddCode} {
		limit, used := r.driver.PerMinute[step], len(recent(k.Sends[step], tx.Now))
		if limit == 0 || used < limit {
			openIfUrgent = append(openIfUrgent, step)
		}
		if limit == 0 || used < limit-keptBack {
			open = append(open, step)
		}
	}
	return tx.NextToSend(k.ID, open, openIfUrgent)
}

func recent(sends []time.Time, now time.Time) []time.Time {
	return slices.DeleteFunc(slices.Clone(sends), func(at time.Time) bool { return now.Sub(at).Abs() >= limitWindow })
}

// sendNext takes the next step, if there is one. It picks afresh each time, so a payment goes ahead of a long load.
func (r *round) sendNext() (more bool, err error) {
	var p domain.Placement
	var before domain.Sent
	err = r.write(func(tx *store.Tx, k *domain.Keypad) (err error) {
		if p, err = r.pick(tx, k); err != nil || p.ID == 0 {
			return err
		}
		step := p.Step()
		if why := k.Rules.Refusal(p.Want.Code); why != "" && (step == domain.AddCode || step == domain.ChangeCode) {
			p.Problem, p.LookAt = why+" Give them another.", tx.Now.Add(compareEvery)
			return tx.SavePlacement(&p)
		}
		before, p.Sent = p.Sent, domain.Sent{Step: step, At: tx.Now}
		if step == domain.AddCode {
			p.Sent.Code, p.Sent.Label = p.Want.Code, r.gate.Label(&p.Want)
		}
		if r.driver.PerMinute[step] > 0 {
			if k.Sends == nil {
				k.Sends = map[domain.Step][]time.Time{}
			}
			k.Sends[step] = append(recent(k.Sends[step], tx.Now), tx.Now)
		}
		return tx.SavePlacement(&p)
	})
	if err != nil || !p.Awaited() {
		return p.ID != 0, err
	}
	id, outcome := r.gate.Send(r.ctx, &p)
	failure, _ := errors.AsType[*outbound.Error](outcome)
	ofThisEntry := failure != nil && (failure.Kind == outbound.Refused || failure.Kind == outbound.NotFound)
	err = r.write(func(tx *store.Tx, k *domain.Keypad) error {
		now, err := tx.Placement(k.ID, p.ID) // what is wanted may have changed during the call
		if err != nil {
			return err
		}
		switch {
		case outcome == nil:
			if now.Held.EntryID = id; p.Sent.Step == domain.AddCode || p.Sent.Step == domain.ChangeCode {
				now.Held.Groups = p.Want.Groups
			}
		case ofThisEntry && p.Held.EntryID != "":
			now.Problem = failure.Message
		case ofThisEntry:
			now.Sent, now.Problem, now.Failures = before, failure.Message, now.Failures+1
			now.LookAt = tx.Now.Add(afterRefusal.After(now.Failures, nil))
		case failure != nil && (failure.Kind == outbound.BadCredentials || failure.Status == http.StatusTooManyRequests):
			now.Sent = before // it was turned away at the door
		}
		return tx.SavePlacement(&now)
	})
	if err != nil || ofThisEntry {
		return true, err
	}
	return true, outcome
}
