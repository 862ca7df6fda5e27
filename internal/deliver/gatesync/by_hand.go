package gatesync

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// ShowFor is how long the codes on a to-do list stay shown, since each tick draws it again.
const ShowFor = 15 * time.Minute

// Report is how one keypad stands.
type Report struct {
	domain.KeypadStatus
	Location          domain.Location
	Wanted, Confirmed int
	Differences       []domain.Placement // a page of them, without their codes unless Shown
	Shown             bool
	Adds              int    // by hand: how many of all the tasks are to add a code
	AddsDigest        string // and which
	Calls             []domain.Call
	CallCount         int
}

// Statuses returns how each of a location's keypads stands.
func (s *Service) Statuses(ctx context.Context, actor permission.Actor, at domain.Location) ([]domain.KeypadStatus, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) ([]domain.KeypadStatus, error) { return tx.KeypadStatuses(at.Scope()) })
}

// Report returns how the keypad with that ULID stands, with a page of its differences and a page of its calls.
func (s *Service) Report(ctx context.Context, actor permission.Actor, ulid string, differences, calls domain.Page) (*Report, error) {
	r, err := permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (r *Report, err error) {
		k, err := tx.Keypad(actor.Scope, ulid)
		if err != nil {
			return nil, err
		}
		r = &Report{}
		if r.Location, err = tx.LocationByID(k.LocationID); err != nil {
			return nil, err
		}
		statuses, err := tx.KeypadStatuses(r.Location.Scope())
		if err != nil {
			return nil, err
		}
		r.KeypadStatus = statuses[slices.IndexFunc(statuses, func(s domain.KeypadStatus) bool { return s.ID == k.ID })]
		var errs [5]error
		r.Wanted, r.Confirmed, errs[0] = tx.CountWanted(k.ID)
		r.Differences, errs[1] = tx.Differences(k.ID, differences)
		r.Calls, errs[2] = tx.LatestCalls(k.CallLog(), calls)
		r.CallCount, errs[3] = tx.CountCalls(k.CallLog())
		if k.Link == domain.ByHand {
			var adds []domain.Placement
			adds, r.AddsDigest, errs[4] = addsAt(tx, &k)
			r.Adds = len(adds)
		}
		return r, cmp.Or(errs[:]...)
	})
	if err != nil || r.Link != domain.ByHand || !actor.Can(permission.Manage) {
		return r, err
	}
	r.Shown, err = s.shown.Read(ctx, personAt(actor, &r.Keypad))
	return r, err
}

func addsAt(tx *store.Tx, k *domain.Keypad) (adds []domain.Placement, digest string, err error) {
	adds, err = tx.Differences(k.ID, domain.Page{})
	adds = slices.DeleteFunc(adds, func(p domain.Placement) bool { return p.Step() != domain.AddCode })
	var seen strings.Builder
	for i := range adds {
		fmt.Fprintln(&seen, TaskToken(&adds[i]))
	}
	return adds, crypt.Hash(seen.String())[:24], err
}

// TaskToken names a task as it stands, so that a tick on an old page confirms nothing newer.
func TaskToken(p *domain.Placement) string {
	return fmt.Sprintf("%d.%d.%d", p.ID, p.Version, p.DiffersSince.UnixMicro())
}

// byHand changes a keypad that is kept by hand.
func (s *Service) byHand(ctx context.Context, actor permission.Actor, ulid string, change func(*store.Tx, *domain.Keypad) error) (domain.Keypad, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (domain.Keypad, error) {
		k, err := tx.Keypad(actor.Scope, ulid)
		if err == nil && k.Link != domain.ByHand {
			err = fault.New(fault.Conflict, "This keypad is no longer kept by hand.")
		}
		if err != nil {
			return k, err
		}
		return k, change(tx, &k)
	})
}

// ShowCodes records that someone asked for the codes on a to-do list, and shows them for a while.
func (s *Service) ShowCodes(ctx context.Context, actor permission.Actor, ulid string) error {
	k, err := s.byHand(ctx, actor, ulid, func(tx *store.Tx, k *domain.Keypad) error {
		return record(tx, actor.Author, k, "Was shown the codes to enter at %s", k.Name)
	})
	if err != nil {
		return err
	}
	return s.shown.Post(ctx, personAt(actor, &k), true, ShowFor)
}

var errTaskMoved = fault.New(fault.Conflict, "The list changed while this page was open, so nothing was ticked. Check it against the keypad again.")

// Tick records that the task with that token was done at the keypad.
func (s *Service) Tick(ctx context.Context, actor permission.Actor, ulid, token string) error {
	_, err := s.byHand(ctx, actor, ulid, func(tx *store.Tx, k *domain.Keypad) error {
		var id int64
		_, _ = fmt.Sscanf(token, "%d.", &id) // anything else names no task
		p, err := tx.Placement(k.ID, domain.PlacementID(id))
		if err != nil || p.ID == 0 || TaskToken(&p) != token {
			return cmp.Or[error](err, errTaskMoved)
		}
		verb := map[domain.Step]string{domain.AddCode: "Added", domain.ChangeCode: "Changed", domain.RemoveCode: "Removed", "": "Confirmed"}[p.Step()]
		return cmp.Or(confirm(tx, k, p), record(tx, actor.Author, k, "%s the code of %s at %s, by hand", verb, p.Want.Name, k.Name))
	})
	return err
}

// TickAdds records that every code that is to be added is on the keypad already. Removals stay on the list.
func (s *Service) TickAdds(ctx context.Context, actor permission.Actor, ulid, digest string) error {
	_, err := s.byHand(ctx, actor, ulid, func(tx *store.Tx, k *domain.Keypad) error {
		adds, now, err := addsAt(tx, k)
		if err != nil || now != digest {
			return cmp.Or[error](err, errTaskMoved)
		}
		return cmp.Or(confirm(tx, k, adds...), record(tx, actor.Author, k, "Said that the keypad of %s has %s already", k.Name, text.Count(len(adds), "code")))
	})
	return err
}

func confirm(tx *store.Tx, k *domain.Keypad, placements ...domain.Placement) error {
	for i := range placements {
		placements[i].Confirm()
		if err := tx.SavePlacement(&placements[i]); err != nil {
			return err
		}
	}
	k.CheckedAt = tx.Now
	return tx.UpdateKeypad(k)
}
