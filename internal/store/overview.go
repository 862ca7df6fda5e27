package store

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// Arrears is what sitting tenants owe on units whose paid-through date has passed.
type Arrears struct {
	Units int
	Owed  money.Amount
}

// Arrears sums a location's arrears. The unit that a tenant is leaving by a transfer is left out, since its debt went with them.
func (tx *Tx) Arrears(location domain.LocationID, today civil.Date) (sum Arrears, err error) {
	var balance money.Amount
	var billing domain.Billing
	err = tx.each([]any{&balance, asSparseJSON(&billing)}, func() error {
		if billing.Follows == 0 {
			sum = Arrears{sum.Units + 1, sum.Owed.Add(balance)}
		}
		return nil
	}, `SELECT balance_due, billing FROM units WHERE location_id = $1 AND archived_at IS NULL
		AND occupied = TRUE AND balance_due > 0 AND paid_through_date < $2`, location, today)
	return sum, err
}

// Doors counts a location's units that are alike in all that decides whether they should have a padlock.
type Doors struct {
	Outcome             access.Outcome
	HasLock, Overlocked bool
	Units               int
}

// CountDoors returns a location's units, counted as Doors.
func (tx *Tx) CountDoors(location domain.LocationID) (all []Doors, err error) {
	var state access.State
	var reason access.Reason
	var occupied bool
	var d Doors
	err = tx.each([]any{optional(&state), optional(&reason), &occupied, &d.HasLock, &d.Overlocked, &d.Units}, func() (err error) {
		d.Outcome, err = access.OutcomeOf(state, reason, occupied)
		all = append(all, d)
		return err
	}, `SELECT u.access_state, u.access_reason, u.occupied, u.lock_id IS NOT NULL, o.unit_id IS NOT NULL, COUNT(*)
		FROM units u LEFT JOIN overlocks o ON o.unit_id = u.id WHERE u.location_id = $1 AND u.archived_at IS NULL GROUP BY 1, 2, 3, 4, 5`, location)
	return all, err
}

// SyncStatuses returns how the connection stands at each of the locations in scope that has one.
func (tx *Tx) SyncStatuses(scope domain.Scope) ([]domain.SyncStatus, error) {
	c := connectedWithin(scope)
	query := tx.atNow(selectSyncs+c.where(), c)
	return list(tx, syncStatusFields, query, c.args...)
}

// Setup is how far a location has been set up.
type Setup struct{ HasEntryPoint, PolicyReviewed, HasRent, HasColleague bool }

// Setup returns how far a location has been set up.
func (tx *Tx) Setup(at *domain.Location) (Setup, error) {
	return one(tx, "location", func(s *Setup) []any { return []any{&s.HasEntryPoint, &s.PolicyReviewed, &s.HasRent, &s.HasColleague} }, `SELECT
		EXISTS (SELECT 1 FROM entry_points WHERE location_id = $1),
		(SELECT COUNT(*) FROM policy_history WHERE location_id = $1) > 1,
		EXISTS (SELECT 1 FROM units WHERE location_id = $1 AND archived_at IS NULL AND (due_at IS NOT NULL OR source_type <> $3)),
		(SELECT COUNT(*) FROM users WHERE company_id = $2) > 1`, at.ID, at.CompanyID, string(domain.Standalone))
}
