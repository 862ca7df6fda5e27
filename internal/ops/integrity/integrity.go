// Package integrity checks that what is stored is sound, and is what the engine would decide now.
package integrity

import (
	"context"
	"fmt"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/store"
)

// Report is what a check found.
type Report struct {
	Locations, Units int
	Problems         []string
}

// Check tests the database's integrity and decides every unit afresh. It writes nothing.
func Check(ctx context.Context, db *store.DB) (Report, error) {
	return check(func(fn func(*store.Tx) error) error { return db.Read(ctx, fn) })
}

// CheckIn is Check inside the caller's transaction.
func CheckIn(tx *store.Tx) (Report, error) {
	return check(func(fn func(*store.Tx) error) error { return fn(tx) })
}

func check(read func(func(*store.Tx) error) error) (Report, error) {
	var report Report
	var locations []domain.Location
	err := read(func(tx *store.Tx) (err error) {
		if report.Problems, err = tx.IntegrityProblems(); err != nil {
			return err
		}
		locations, err = tx.Locations(domain.Everything, domain.Page{})
		return err
	})
	if err != nil {
		return report, err
	}
	// One read for each location, so that a running server's log can be reused in between.
	for _, location := range locations {
		if err := read(func(tx *store.Tx) error { return report.checkLocation(tx, location) }); err != nil {
			return report, fmt.Errorf("%s: %w", location.Name, err)
		}
	}
	return report, nil
}

func (r *Report) checkLocation(tx *store.Tx, location domain.Location) error {
	plan, err := apply.Preview(tx, apply.Batch{Location: location.ID, DecideAll: true})
	if err != nil {
		return err
	}
	fellDue := func(at time.Time) bool { return !at.IsZero() && !at.After(tx.Now) }
	for _, u := range plan.Outdated() {
		problem := fmt.Sprintf("%s, unit %s: stored as %s, but is %s", location.Name, u.Before.Name, describe(u.Before), describe(&u.After))
		if fellDue(u.Before.Decision.NextChangeAt) || fellDue(u.Before.Outlook.DueAt) {
			problem += " (the change fell due; a running server makes it)"
		}
		r.Problems = append(r.Problems, problem)
	}

	kept, err := tx.CountUnits(domain.Everything, domain.UnitFilter{Location: location.ID})
	if err != nil {
		return err
	}
	counted, err := tx.RecountUnits(domain.Everything, domain.UnitFilter{Location: location.ID})
	if err != nil {
		return err
	}
	for outcome := range access.Outcome(access.OutcomeCount) {
		if kept[outcome] != counted[outcome] {
			r.Problems = append(r.Problems, fmt.Sprintf("%s: the count of %s units says %d, but there are %d", location.Name, outcome, kept[outcome], counted[outcome]))
		}
	}
	r.Locations++
	r.Units += counted.Total()
	return nil
}

func describe(u *domain.Unit) string {
	s := u.Decision.Outcome.String()
	if until := u.Decision.NextChangeAt; !until.IsZero() {
		s += " until " + until.Format(time.RFC3339)
	}
	if at := u.Outlook.ChangesAt; !at.IsZero() && !at.Equal(u.Decision.NextChangeAt) {
		s += " (forecast to change at " + at.Format(time.RFC3339) + ")"
	}
	if !u.HasEntryPoint {
		s += " with no gate"
	}
	return s
}
