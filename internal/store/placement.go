package store

import (
	"time"

	"hasp/internal/domain"
)

// Each code comes after the JSON beside it, because scanning that resets the whole part.
func (tx *Tx) placementTable() table[domain.Placement] {
	return tableOf("placements", func(p *domain.Placement) row {
		return row{
			{"id", &p.ID}, {"keypad_id", &p.KeypadID}, {"tenant_id", &p.TenantID}, {"pass_id", &p.PassID}, {"version", &p.Version},
			{"want", asJSON(&p.Want)}, {"want_code", tx.sealed(&p.Want.Code)}, {"want_opens", &p.Want.Opens},
			{"held", asJSON(&p.Held)}, {"held_code", tx.sealed(&p.Held.Code)}, {"sent", asJSON(&p.Sent)}, {"sent_code", tx.sealed(&p.Sent.Code)},
			{"urgent", &p.Urgent}, {"differs_since", &p.DiffersSince}, {"look_at", &p.LookAt}, {"failures", &p.Failures}, {"problem", &p.Problem},
		}
	})
}

// SavePlacement adds, updates or, once it is spent, deletes a placement. It keeps since when the gate has differed.
func (tx *Tx) SavePlacement(p *domain.Placement) error {
	switch {
	case p.Spent():
		return tx.exec(`DELETE FROM placements WHERE id = $1`, p.ID)
	case !p.Differs():
		p.DiffersSince, p.LookAt, p.Failures, p.Problem, p.Urgent = time.Time{}, time.Time{}, 0, "", false
	case p.DiffersSince.IsZero():
		p.DiffersSince, p.LookAt = tx.Now, tx.Now
	}
	step := p.Step()
	if p.Awaited() {
		step = ""
	}
	r := append(tx.placementTable().row(p), field{"step", step}, field{"work_rank", p.Rank()})
	if p.ID == 0 {
		return tx.insert("placements", r)
	}
	return update(tx, "placements", p.ID, r.without("id", "keypad_id", "tenant_id", "pass_id"))
}

func (tx *Tx) placements(c *conditions, order string, page domain.Page) ([]domain.Placement, error) {
	t := tx.placementTable()
	query := t.selectAs("p") + c.where() + ` ORDER BY ` + order + c.limit(page)
	return list(tx, t.fields, query, c.args...)
}

func onKeypad(keypad domain.EntryPointID) *conditions {
	return new(conditions).add("p.keypad_id = ?", keypad)
}

func differingOn(keypad domain.EntryPointID) *conditions {
	return onKeypad(keypad).add("p.differs_since IS NOT NULL")
}

const inOrderOfWork = "p.work_rank, p.id"

// Placements returns all of a keypad's placements.
func (tx *Tx) Placements(keypad domain.EntryPointID) ([]domain.Placement, error) {
	return tx.placements(onKeypad(keypad), "p.id", domain.Page{})
}

// Placement returns one of a keypad's placements, which is zero if it has gone.
func (tx *Tx) Placement(keypad domain.EntryPointID, id domain.PlacementID) (domain.Placement, error) {
	return first(tx.placements(onKeypad(keypad).add("p.id = ?", id), "p.id", domain.Page{}))
}

// PlacementsOf returns a holder's placements, one for each keypad.
func (tx *Tx) PlacementsOf(h domain.Holder) ([]domain.Placement, error) {
	return tx.placements(ofHolder("p", h), "p.id", domain.Page{})
}

// Differences returns a page of the placements that a gate has yet to confirm, in the order that they are worked.
func (tx *Tx) Differences(keypad domain.EntryPointID, page domain.Page) ([]domain.Placement, error) {
	return tx.placements(differingOn(keypad), inOrderOfWork, page)
}

// PlacementsToRead returns up to limit placements whose entries it is time to read back.
func (tx *Tx) PlacementsToRead(keypad domain.EntryPointID, limit int) ([]domain.Placement, error) {
	return tx.placements(differingOn(keypad).add("p.step = '' AND p.look_at <= ?", tx.Now), inOrderOfWork, domain.Page{Size: limit})
}

// NextToSend returns the first placement whose time has come and whose step may be taken, or a zero one.
// Some steps may be open only to what is urgent.
func (tx *Tx) NextToSend(keypad domain.EntryPointID, steps, urgentSteps []domain.Step) (domain.Placement, error) {
	c := differingOn(keypad).add("p.look_at <= ?", tx.Now)
	oneOf(c, "p.step", urgentSteps)
	open := "FALSE"
	for _, step := range steps {
		open += " OR p.step = " + c.bind(step)
	}
	return first(tx.placements(c.add("(p.urgent = TRUE OR "+open+")"), inOrderOfWork, domain.Page{Size: 1}))
}

// NextLook returns the first time at which one of a keypad's placements wants the reconciler, or zero.
func (tx *Tx) NextLook(keypad domain.EntryPointID) (time.Time, error) {
	c := differingOn(keypad)
	return scalar[time.Time](tx, `SELECT MIN(p.look_at) FROM placements p`+c.where(), c.args...)
}

// HurryPlacements ends the waits of a keypad's placements.
func (tx *Tx) HurryPlacements(keypad domain.EntryPointID) error {
	return tx.exec(`UPDATE placements SET look_at = $1 WHERE keypad_id = $2 AND differs_since IS NOT NULL`, tx.Now, keypad)
}

// CountWanted returns how many codes should open a keypad, and how many of those its gate has confirmed.
func (tx *Tx) CountWanted(keypad domain.EntryPointID) (wanted, confirmed int, err error) {
	err = tx.each([]any{&wanted, &confirmed}, func() error { return nil },
		`SELECT COUNT(*), COUNT(*) - COUNT(differs_since) FROM placements WHERE keypad_id = $1 AND want_opens = TRUE`, keypad)
	return wanted, confirmed, err
}

// SwapPlacements gives each of two tenant records the other's placements, so that a code changes hands with nothing sent.
func (w FactWriter) SwapPlacements(a, b domain.TenantID) error {
	return w.exec(`UPDATE placements SET tenant_id = CASE WHEN tenant_id = $1 THEN $2 ELSE $1 END WHERE tenant_id IN ($1, $2)`, a, b)
}
