package pass

import (
	"cmp"
	"context"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

func inAuction(tx *store.Tx, actor permission.Actor, ulid string) (domain.Unit, domain.Location, error) {
	unit, at, err := tx.UnitForUpdate(actor.Scope, ulid)
	if err == nil && !unit.Auction {
		err = fault.New(fault.Conflict, "%s is not in auction.", unit.Name)
	}
	return unit, at, err
}

// SetSaleDate records when a unit's contents are to be sold, or with the zero Date that it is not known. It decides nothing.
func (s *Service) SetSaleDate(ctx context.Context, actor permission.Actor, ulid string, on civil.Date) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		unit, at, err := inAuction(tx, actor, ulid)
		if err != nil {
			return err
		}
		summary := "Set the sale of " + unit.Name + " for " + on.String()
		if on.IsZero() {
			summary = "Cleared the sale date of " + unit.Name
		}
		return cmp.Or(tx.SetSaleDate(unit.ID, on), record(tx, actor, at.CompanyID, at.ID, unit.ID, summary), tx.BumpRevision(at.ID))
	})
}

// Emptied ends the passes of a unit's buyers, and moves the debtor out unless that is for the unit's source to do.
func (s *Service) Emptied(ctx context.Context, actor permission.Actor, ulid string) (movedOut bool, err error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (bool, error) {
		unit, at, err := inAuction(tx, actor, ulid)
		if err != nil {
			return false, err
		}
		buyers, err := tx.Passes(at.Scope(), store.PassFilter{Unit: unit.ID, Kind: domain.BuyerPass, Open: true}, domain.Page{})
		for i := 0; i < len(buyers) && err == nil; i++ {
			err = apply.RevokePass(tx, actor.Author, buyers[i].ID)
		}
		if err != nil || !at.EditableFacts(unit.Source.Type).Has(fact.Occupancy) {
			return false, err
		}
		_, err = apply.RunWhole(tx, apply.Batch{
			Location: at.ID, Author: actor.Author, Topic: domain.TopicFacts, Summary: "Recorded that " + unit.Name + " was emptied after its auction",
			Changes: []apply.Change{{Unit: unit.ID, Note: "Emptied after its auction.", Update: fact.Update{Occupied: fact.Set(false), Auction: fact.Set(false)}}},
		})
		return true, err
	})
}
