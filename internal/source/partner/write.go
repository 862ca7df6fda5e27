package partner

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/ops/idempotency"
	"hasp/internal/store"
)

// write runs fn for a company token, once its request is known not to be a repeat.
func write[T any](bearer apitoken.Bearer, fn func(*session) (T, error)) idempotency.Write[T] {
	return idempotency.Write[T]{Run: func(tx *store.Tx) (T, []domain.LocationID, error) {
		p := newSession(tx, bearer)
		result, err := fn(p)
		return result, p.touchedLocations(), err
	}}
}

// Pushed is one unit as a push left it, unless the push was refused.
type Pushed struct {
	Unit    domain.PlacedUnit
	Refusal *fault.Error
}

func writeUnit(bearer apitoken.Bearer, push func(*session) (Outcome, error)) idempotency.Write[Pushed] {
	return write(bearer, func(p *session) (Pushed, error) {
		outcome, err := push(p)
		if err != nil || outcome.Refusal != nil {
			return Pushed{Refusal: outcome.Refusal}, err
		}
		unit, err := p.tx.PortfolioUnit(bearer.Reach, outcome.UnitULID)
		return Pushed{Unit: unit}, err
	})
}

// Create adds a vacant unit, or adopts the standalone unit of that name.
func Create(bearer apitoken.Bearer, name, externalID string, place Place) idempotency.Write[Pushed] {
	return writeUnit(bearer, func(p *session) (Outcome, error) { return p.create(name, externalID, place) })
}

// Update writes a unit's money, flags and raw status.
func Update(bearer apitoken.Bearer, unitULID string, facts Facts) idempotency.Write[Pushed] {
	return writeUnit(bearer, func(p *session) (Outcome, error) { return p.update(unitULID, facts) })
}

// MoveIn gives a unit to a tenant, in place of any earlier one.
func MoveIn(bearer apitoken.Bearer, unitULID string, in Tenancy) idempotency.Write[Pushed] {
	return writeUnit(bearer, func(p *session) (Outcome, error) { return p.moveIn(unitULID, in) })
}

// MoveOut leaves a unit vacant, with nothing of its last tenancy and no flags.
func MoveOut(bearer apitoken.Bearer, unitULID string) idempotency.Write[Pushed] {
	return writeUnit(bearer, func(p *session) (Outcome, error) { return p.moveOut(unitULID) })
}

// Bulk applies each item on its own, and returns their outcomes in the same order.
func Bulk(bearer apitoken.Bearer, items []Item) idempotency.Write[[]Outcome] {
	w := write(bearer, func(p *session) ([]Outcome, error) { return p.bulk(items) })
	w.Bulk = true
	return w
}

// Correct changes a tenant, at every location reached where the partner knows them by the same id.
func Correct(bearer apitoken.Bearer, tenantULID string, c Correction) idempotency.Write[domain.PlacedTenant] {
	return write(bearer, func(p *session) (none domain.PlacedTenant, err error) {
		if err := p.correct(tenantULID, c); err != nil {
			return none, err
		}
		return p.tx.PortfolioTenant(bearer.Reach, tenantULID)
	})
}

// Locate returns the location that a request names, or the token's only one if it names none.
func Locate(ctx context.Context, db *store.DB, bearer apitoken.Bearer, place Place) (domain.Location, error) {
	return store.Reading(ctx, db, func(tx *store.Tx) (domain.Location, error) { return newLocations(tx, bearer.Reach).Find(place) })
}
