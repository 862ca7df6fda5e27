// Package gateside says how the keypads stand towards one tenant or unit, and lists passes. It gives out no code.
package gateside

import (
	"cmp"
	"context"
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service reads on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// AtKeypad is how one keypad stands towards one holder.
type AtKeypad struct {
	Keypad  domain.Keypad
	Side    domain.GateSide
	Opens   bool // as Hasp wants
	Problem string
}

// Pass is a pass, with the keypads that are out of step with it.
type Pass struct {
	domain.ListedPass
	Behind []AtKeypad
}

// Standing is the gate's part of a unit's or a tenant's page.
type Standing struct {
	HasKeypads bool              // at the location
	Origin     domain.CodeOrigin // of the tenant's code; blank if they have none
	Keypads    []AtKeypad
	Passes     []Pass // that have not ended, or that a keypad still has
	SaleDate   civil.Date

	unitShut bool
}

// ByOtherUnit reports whether the unit is shut, and the tenant has a keypad's key all the same.
func (s *Standing) ByOtherUnit(k AtKeypad) bool { return s.unitShut && k.Opens }

// Behind returns the keypads that are out of step with the tenant, apart from those that only their other units open.
func (s *Standing) Behind() []AtKeypad { return slices.DeleteFunc(behind(s.Keypads), s.ByOtherUnit) }

func behind(all []AtKeypad) []AtKeypad {
	return slices.DeleteFunc(slices.Clone(all), func(k AtKeypad) bool { return k.Side == domain.InStep })
}

// OfTenant returns the standing of a tenant whom the caller has loaded.
func (s *Service) OfTenant(ctx context.Context, t *domain.Tenant) (Standing, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (Standing, error) {
		return standing(tx, t.ID, store.PassFilter{Location: t.LocationID, Tenant: t.ID})
	})
}

// OfUnit returns the standing of a unit that the caller has loaded, and of its tenant.
func (s *Service) OfUnit(ctx context.Context, u *domain.Unit) (Standing, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (st Standing, err error) {
		if st, err = standing(tx, u.Holder(), store.PassFilter{Location: u.LocationID, Unit: u.ID}); err == nil && u.Auction {
			st.SaleDate, err = tx.SaleDate(u.ID)
		}
		st.unitShut = !u.OpensForTenant()
		return st, err
	})
}

// AwaitingByHand returns the keypads at which somebody has yet to enter a code that the caller has been given.
func (s *Service) AwaitingByHand(ctx context.Context, at domain.LocationID, code domain.Code) ([]domain.Keypad, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (waiting []domain.Keypad, err error) {
		found, err := tx.FindCode(at, code)
		if err != nil || found.ID == 0 {
			return nil, err
		}
		keypads, err := tx.Keypads(at)
		if err != nil {
			return nil, err
		}
		sides, err := atKeypads(tx, keypads, found.Holder)
		for _, k := range behind(sides) {
			if k.Opens && k.Keypad.Link == domain.ByHand {
				waiting = append(waiting, k.Keypad)
			}
		}
		return waiting, err
	})
}

func standing(tx *store.Tx, tenant domain.TenantID, passes store.PassFilter) (st Standing, err error) {
	if used, err := tx.HasCodesOrKeypads(passes.Location); err != nil || !used {
		return st, err
	}
	keypads, err := tx.Keypads(passes.Location)
	if st.HasKeypads, passes.InPlay = len(keypads) > 0, true; err != nil {
		return st, err
	}
	if st.Passes, err = list(tx, keypads, passes, domain.Page{}); err != nil {
		return st, err
	}
	if passes.Unit != 0 {
		contractors, err := list(tx, keypads, store.PassFilter{Location: passes.Location, Kind: domain.ContractorPass, Open: true}, domain.Page{})
		if err != nil {
			return st, err
		}
		st.Passes = append(st.Passes, slices.DeleteFunc(contractors, func(p Pass) bool { return !slices.Contains(p.Units, passes.Unit) })...)
	}
	if tenant == 0 {
		return st, nil
	}
	code, codeErr := tx.CodeOf(domain.Holder{TenantID: tenant})
	st.Origin = code.Origin
	st.Keypads, err = atKeypads(tx, keypads, domain.Holder{TenantID: tenant})
	return st, cmp.Or(codeErr, err)
}

func atKeypads(tx *store.Tx, keypads []domain.Keypad, h domain.Holder) (at []AtKeypad, err error) {
	placements, err := tx.PlacementsOf(h)
	for _, k := range keypads {
		for i := range placements {
			if p := &placements[i]; p.KeypadID == k.ID {
				at = append(at, AtKeypad{k, p.Side(), p.Want.Opens, p.Problem})
			}
		}
	}
	return at, err
}

func list(tx *store.Tx, keypads []domain.Keypad, filter store.PassFilter, page domain.Page) (passes []Pass, err error) {
	listed, err := tx.Passes(domain.Everything, filter, page)
	for i := 0; i < len(listed) && err == nil; i++ {
		var at []AtKeypad
		at, err = atKeypads(tx, keypads, domain.Holder{PassID: listed[i].ID})
		passes = append(passes, Pass{listed[i], behind(at)})
	}
	return passes, err
}

// Passes returns a page of the open or the ended passes of a location that the actor may see, and how many there are.
func (s *Service) Passes(ctx context.Context, actor permission.Actor, at domain.Location, ended bool, page domain.Page) (passes []Pass, total int, err error) {
	total, err = permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (int, error) {
		filter := store.PassFilter{Location: at.ID, InPlay: !ended, Ended: ended}
		keypads, err := tx.Keypads(at.ID)
		if err != nil {
			return 0, err
		}
		if passes, err = list(tx, keypads, filter, page); err != nil {
			return 0, err
		}
		return tx.CountPasses(actor.Scope, filter)
	})
	return passes, total, err
}

// PassesIn is a page of all the passes in a token's scope, whose right to read the caller has checked.
func (s *Service) PassesIn(ctx context.Context, scope domain.Scope, at domain.LocationRef, page domain.Page) (passes []domain.ListedPass, total int, err error) {
	total, err = store.Reading(ctx, s.db, func(tx *store.Tx) (int, error) {
		only, err := tx.FindLocation(scope, at)
		if err != nil {
			return 0, err
		}
		if passes, err = tx.Passes(scope, store.PassFilter{Location: only.ID}, page); err != nil {
			return 0, err
		}
		return tx.CountPasses(scope, store.PassFilter{Location: only.ID})
	})
	return passes, total, err
}
