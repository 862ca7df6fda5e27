package gatesync

import (
	"cmp"
	"context"
	"errors"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
	"hasp/internal/store"
)

const (
	compareEvery        = time.Hour
	watchedCompareEvery = 5 * time.Minute // nothing else tells a watcher that the gate has changed
	maxSends            = 50              // in one round
	lookAgain           = 2 * time.Second
)

var (
	afterFailure   = outbound.Backoff{First: 2 * time.Second, Most: 2 * time.Minute}
	afterRejection = outbound.Backoff{First: time.Minute, Most: 15 * time.Minute}
	afterRefusal   = outbound.Backoff{First: 5 * time.Second, Most: 15 * time.Minute} // of one entry
)

var (
	errResting   = errors.New("the gate is not to be called now")
	errOvertaken = errors.New("the link was changed")
)

// round is one visit to one gate: read back, send, and read back again.
type round struct {
	*Service
	ctx    context.Context
	id     domain.EntryPointID
	keypad domain.Keypad // as of the last transaction
	driver *gate.Driver
	*session
}

func (r *round) run() (err error) {
	if r.keypad, err = store.Reading(r.ctx, r.db, func(tx *store.Tx) (domain.Keypad, error) { return tx.KeypadByID(r.id) }); err != nil {
		return err
	}
	if !r.keypad.Called() || r.keypad.RetryAt.After(r.db.Now()) {
		return errResting
	}
	if r.driver, err = r.Driver(r.keypad.Link); err != nil {
		return outbound.Errorf(outbound.BadCredentials, "This build of Hasp has no driver named %s.", r.keypad.Link)
	}
	if err := r.resume(); err != nil {
		return err
	}
	r.called = false
	if err := r.readBack(); err != nil {
		return err
	}
	for sent, more := 0, !r.keypad.WatchOnly; more && sent < maxSends; sent++ {
		if more, err = r.sendNext(); err != nil {
			return err
		}
	}
	if err := r.readBack(); err != nil {
		return err
	}
	if r.keypad.Failures > 0 && !r.called { // what failed is no longer wanted, and only a call can show that the link is back
		return r.compare()
	}
	return r.readOpenings()
}

// write changes the keypad and its placements, unless the link is no longer the one that this round opened.
func (r *round) write(change func(*store.Tx, *domain.Keypad) error) error {
	return r.db.Write(r.ctx, func(tx *store.Tx) error {
		k, err := tx.KeypadByID(r.id)
		if err != nil {
			return err
		}
		if k.Generation != r.keypad.Generation {
			return errOvertaken
		}
		if err := change(tx, &k); err != nil {
			return err
		}
		calls := r.calls
		r.keypad, r.calls = k, nil
		return cmp.Or(tx.InsertCalls(k.CallLog(), calls), tx.UpdateKeypad(&k))
	})
}

// conclude stores how the round went and when the next is due, and calls done unless that is now.
func (r *round) conclude(outcome error, done func(*store.Tx) error) (more bool, err error) {
	failure, gateFailed := errors.AsType[*outbound.Error](outcome)
	if outcome != nil && !gateFailed && !errors.Is(outcome, errResting) {
		if errors.Is(outcome, errOvertaken) {
			return true, nil
		}
		return false, outcome
	}
	err = r.write(func(tx *store.Tx, k *domain.Keypad) (err error) {
		was := k.Error
		switch {
		case gateFailed:
			k.Failures, k.Rejected, k.Error = k.Failures+1, failure.Kind == outbound.BadCredentials, failure.Message
			wait := afterFailure
			if k.Rejected {
				wait = afterRejection
			}
			k.RetryAt = tx.Now.Add(wait.After(k.Failures, failure))
		case r.called:
			k.Failures, k.Rejected, k.Error, k.RetryAt = 0, false, "", time.Time{}
		}
		if k.DueAt, err = r.nextDue(tx, k); err != nil {
			return err
		}
		if k.Error != was {
			if err := tx.BumpRevision(k.LocationID); err != nil {
				return err
			}
		}
		if more = k.Called() && !k.DueAt.After(tx.Now); more {
			return nil
		}
		return done(tx)
	})
	if errors.Is(err, errOvertaken) {
		return true, nil
	}
	return more, err
}

func (r *round) nextDue(tx *store.Tx, k *domain.Keypad) (time.Time, error) {
	switch {
	case !k.Called():
		return time.Time{}, nil
	case k.RetryAt.After(tx.Now):
		return k.RetryAt, nil
	case r.gate == nil: // its rest ended since the round began
		return tx.Now, nil
	}
	due := k.CompareAt
	if _, reports := r.gate.(gate.Reporter); reports {
		due = earlier(due, r.openingsDue(k))
	}
	look, err := tx.NextLook(k.ID)
	if err != nil || look.IsZero() || k.WatchOnly {
		return due, err
	}
	if look.After(tx.Now) {
		return earlier(due, look), nil
	}
	next, err := r.pick(tx, k)
	toRead, readErr := tx.PlacementsToRead(k.ID, 1)
	if next.ID == 0 && len(toRead) == 0 { // only the vendor's limit is in the way
		look = tx.Now.Add(lookAgain)
	}
	return earlier(due, look), cmp.Or(err, readErr)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
