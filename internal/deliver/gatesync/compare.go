package gatesync

import (
	"cmp"
	"slices"
	"time"

	"hasp/internal/base/text"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
	"hasp/internal/store"
)

const (
	maxFinds     = 10 // beyond which one list is cheaper
	maxFruitless = 3  // sends, before the page says that they change nothing

	fixedLeavesIn = 20 * time.Second // after which it is removed again
)

var hasp = domain.Author{Name: "Hasp", Via: domain.ViaClock}

// readBack learns what became of what was sent. It reads the whole gate only when it must.
func (r *round) readBack() error {
	awaited, err := store.Reading(r.ctx, r.db, func(tx *store.Tx) ([]domain.Placement, error) { return tx.PlacementsToRead(r.id, maxFinds+1) })
	if err != nil {
		return err
	}
	if r.keypad.WatchOnly {
		awaited = nil
	}
	lost := slices.ContainsFunc(awaited, func(p domain.Placement) bool { return p.Held.EntryID == "" })
	if lost || len(awaited) > maxFinds || !r.keypad.CompareAt.After(r.db.Now()) {
		return r.compare()
	}
	entries := make([]gate.Entry, len(awaited))
	for i := range awaited {
		if entries[i], err = r.gate.Find(r.ctx, awaited[i].Held.EntryID); err != nil {
			return err
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return r.write(func(tx *store.Tx, k *domain.Keypad) error {
		for i := range awaited {
			p, err := tx.Placement(k.ID, awaited[i].ID)
			if err == nil && p.ID != 0 {
				err = observe(tx, &p, &entries[i])
			}
			if err != nil {
				return err
			}
		}
		return tx.BumpRevision(k.LocationID)
	})
}

// heldAs carries over what an entry does not tell.
func heldAs(e *gate.Entry, was domain.Held) domain.Held {
	if e.ID == "" {
		return domain.Held{Copied: was.Copied}
	}
	return domain.Held{Code: e.Code, State: e.State, EntryID: e.ID, Unit: e.Unit, Groups: was.Groups, Copied: was.Copied}
}

// observe stores what the gate has for a placement, and when to turn to it next.
func observe(tx *store.Tx, p *domain.Placement, e *gate.Entry) error {
	sent := p.Sent.Step
	removed := sent == domain.RemoveCode || sent == domain.ChangeCode || p.Held.State == domain.Leaving
	p.Held, p.Sent.Step, p.LookAt = heldAs(e, p.Held), "", tx.Now
	// Were it believed, a tenant who pays at once would be taken to have a code that is about to go.
	if e.Fixed && removed && p.Problem == "" && tx.Now.Sub(p.Sent.At).Abs() < fixedLeavesIn {
		p.Held.State = domain.Leaving
	}
	if e.ID != "" {
		p.Sent.Code, p.Sent.Label = "", ""
	}
	switch p.Step() {
	case "": // if it is still on its way, the longer that takes the less often we ask
		p.Failures, p.Problem = 0, e.Problem
		p.LookAt = tx.Now.Add(min(max(tx.Now.Sub(p.Sent.At)/2, lookAgain), time.Minute))
	case sent:
		if p.Failures++; p.Failures >= maxFruitless {
			p.Problem = cmp.Or(p.Problem, "The gate does not show this change, though it has been sent several times.")
		}
		if p.Problem != "" {
			p.LookAt = tx.Now.Add(afterRefusal.After(p.Failures, nil))
		}
	default:
		p.Failures, p.Problem = 0, ""
	}
	return tx.SavePlacement(p)
}

// compare reads the whole gate. It finds entries whose ids never came back, and any that were changed at the gate.
func (r *round) compare() error {
	entries, err := r.gate.Entries(r.ctx)
	if err != nil {
		return err
	}
	return r.write(func(tx *store.Tx, k *domain.Keypad) error {
		placements, err := tx.Placements(k.ID)
		if err != nil {
			return err
		}
		theirs, rest := match(placements, entries, k.WatchOnly)
		drift, foreign := 0, map[domain.Code]bool{}
		for _, e := range rest {
			foreign[e.Code] = !e.Marked && e.Code != "" && e.State != domain.Suspended
		}
		for i := range placements {
			p, e := &placements[i], &theirs[i]
			was := p.Held
			p.Held.Copied = foreign[p.Want.Code]
			changed := heldAs(e, p.Held) != was
			if !changed && !p.Awaited() && (!p.Differs() || p.Step() != "") {
				continue
			}
			settled := !p.Differs()
			if err := observe(tx, p, e); err != nil {
				return err
			}
			if settled && p.Differs() {
				drift++
			}
		}
		k.Foreign = 0
		for _, e := range rest {
			if !e.Marked {
				k.Foreign++
			} else if err := tx.SavePlacement(&domain.Placement{KeypadID: k.ID, Want: domain.Want{Name: "A leftover entry"}, Held: heldAs(e, domain.Held{})}); err != nil {
				return err
			}
		}
		if k.CheckedAt, k.CompareAt = tx.Now, tx.Now.Add(compareEvery); k.WatchOnly {
			k.CompareAt = tx.Now.Add(watchedCompareEvery)
		}
		if drift == 0 {
			return tx.BumpRevision(k.LocationID)
		}
		k.Drift, k.DriftAt = drift, tx.Now
		return record(tx, hasp, k, "Found %s changed at the keypad of %s", text.Count(drift, "code"), k.Name)
	})
}

// match returns each placement's entry, which is zero if it has none, and the entries that are no placement's.
func match(placements []domain.Placement, entries []gate.Entry, watching bool) (theirs []gate.Entry, rest []*gate.Entry) {
	byID, byCode := map[string]*gate.Entry{}, map[domain.Code]*gate.Entry{}
	for i := range entries {
		byID[entries[i].ID] = &entries[i]
	}
	theirs = make([]gate.Entry, len(placements))
	take := func(i int, e *gate.Entry) {
		if e != nil && byID[e.ID] != nil && !e.Protected {
			theirs[i] = *e
			delete(byID, e.ID)
		}
	}
	for i := range placements {
		take(i, byID[placements[i].Held.EntryID])
	}
	for _, e := range byID {
		byCode[e.Code] = e
	}
	for i := range placements {
		switch p, e := &placements[i], byCode[placements[i].Sent.Code]; {
		case theirs[i].ID != "":
		case p.Sent.Code != "" && e != nil && text.Fold(e.Label) == text.Fold(p.Sent.Label):
			take(i, e)
		case watching && p.Want.Code != "": // whatever drives the gate may have made it
			take(i, byCode[p.Want.Code])
		}
	}
	for i := range entries {
		if e := &entries[i]; byID[e.ID] == e {
			rest = append(rest, e)
		}
	}
	return theirs, rest
}
