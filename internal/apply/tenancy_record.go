package apply

import (
	"cmp"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// reopen puts back a tenancy that had ended, once the change has given the unit its facts again.
func (n *update) reopen(t *domain.Tenancy) {
	u := n.unit
	u.After.TenancyID, u.After.Override, u.reopened = t.ID, t.Closing.Override.At(n.now), t
}

// numberTenancies puts each new stay's id on its unit, so that the unit's row is written only once.
func (p *Plan) numberTenancies(tx store.FactWriter) error {
	var starting []*unitDraft
	for _, u := range p.changed {
		if u.startsTenancy = u.After.Occupied && u.After.TenancyID == 0; u.startsTenancy {
			starting = append(starting, u)
		}
	}
	if len(starting) == 0 {
		return nil
	}
	ids, err := tx.NewTenancyIDs(len(starting))
	for i, id := range ids {
		starting[i].After.TenancyID = domain.TenancyID(id)
	}
	return err
}

// writeTenancies keeps the record of each stay in step with its unit.
func (p *Plan) writeTenancies(tx store.FactWriter) error {
	for _, u := range p.changed {
		if err := cmp.Or(writeLastTenancy(tx, u), writeNextTenancy(tx, u)); err != nil {
			return err
		}
	}
	return nil
}

func writeLastTenancy(tx store.FactWriter, u *unitDraft) error {
	ends := u.After.TenancyID != u.Before.TenancyID
	if u.Before.TenancyID == 0 || !ends && u.After.Holder() == u.Before.Holder() {
		return nil
	}
	t, err := tx.TenancyByID(u.Before.TenancyID)
	if err != nil {
		return err
	}
	if ends {
		t.End(&u.Before.UnitState, &u.After.UnitState, tx.Now, u.After.Version)
	} else {
		t.TenantID = u.After.Holder()
	}
	return tx.UpdateTenancy(&t)
}

func writeNextTenancy(tx store.FactWriter, u *unitDraft) error {
	unit := &u.After
	if t := u.reopened; t != nil {
		return cmp.Or(tx.ReopenOverrides(t), tx.UpdateTenancy(&domain.Tenancy{ID: t.ID, TenantID: unit.Holder()}))
	}
	if !u.startsTenancy {
		return nil
	}
	t := domain.Tenancy{
		ID: unit.TenancyID, CompanyID: unit.CompanyID, LocationID: unit.LocationID, UnitID: unit.ID, TenantID: unit.Holder(),
		BeganAt: tx.Now, FirstVersion: unit.Version,
	}
	return tx.StartTenancy(&t)
}

// Settle adds an entry to the ledger of a tenancy that has ended. That changes no decision.
func Settle(tx *store.Tx, t *domain.Tenancy, author domain.Author, entry Entry, note string) (err error) {
	if !t.KeepsLedger() {
		return fault.New(fault.Conflict, "The money of this tenancy is not kept here.")
	}
	u := &unitDraft{note: note}
	u.Before, u.After = new(domain.Unit), *t.AsUnit()
	if refusal := checkLimit(u.After.Balance.Add(entry.Amount)); refusal != nil {
		return refusal
	}
	if u.After.Billing.Ledger.Entries == 0 {
		u.After.Billing.Ledger.Number = -t.FirstVersion // the versions themselves number the ledgers of stays that lasted
	}
	if u.Ledger, err = tx.WholeLedger(&u.After); err != nil {
		return err
	}
	u.record(entry, author)
	t.Closing = &u.After.UnitState
	w := store.FactWriter{Tx: tx}
	return cmp.Or(writeLedger(w, u), w.UpdateTenancy(t), w.OpenBooks(t.LocationID), w.BumpRevision(t.LocationID))
}
