package attention

import (
	"cmp"
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

const oldOverrideAge = 7 * 24 * time.Hour

// MaxWithoutPhone bounds that kind of item, since a source that gives no phones would list everyone.
const MaxWithoutPhone = 100

type finder func(tx *store.Tx, at *domain.Location) ([]Item, error)

func find(tx *store.Tx, at *domain.Location) ([]Item, error) {
	snoozes, err := tx.Snoozes(at.ID)
	if err != nil {
		return nil, err
	}
	var items []Item
	for _, f := range []finder{findClockJump, findSync, findDoubts, findUnits, findOverrides, findDuplicates, findWithoutPhone} {
		found, err := f(tx, at)
		if err != nil {
			return nil, err
		}
		items = append(items, found...)
	}
	for i := range items {
		items[i].Location, items[i].SnoozedUntil = at, snoozes[items[i].Key()]
	}
	return items, nil
}

func findClockJump(tx *store.Tx, at *domain.Location) ([]Item, error) {
	jump, err := tx.ClockJump(at.ID)
	if err != nil || jump.LocationID == 0 {
		return nil, err
	}
	return []Item{{Kind: ClockJumped, Since: jump.NoticedAt}}, nil
}

var syncKinds = map[domain.SyncTrouble]Kind{domain.SyncHeld: SyncHeld, domain.SyncRejected: SyncStopped, domain.SyncOverdue: SyncOverdue}

func findSync(tx *store.Tx, at *domain.Location) (items []Item, err error) {
	if at.PullSource == "" {
		return nil, nil
	}
	troubled, err := tx.TroubledSyncs(at.Scope(), domain.Page{})
	for _, sync := range troubled {
		for _, trouble := range sync.Troubles {
			items = append(items, Item{Kind: cmp.Or(syncKinds[trouble], SyncAmiss), Trouble: trouble})
		}
	}
	return items, err
}

func findUnits(tx *store.Tx, at *domain.Location) (items []Item, err error) {
	suspects, err := tx.InconsistentUnits(at.ID)
	for _, u := range suspects {
		note := func(wrong bool, kind Kind, fixedHere bool) {
			if wrong {
				items = append(items, Item{Kind: kind, Unit: u, FixedHere: fixedHere})
			}
		}
		byHand := at.EditableFacts(u.Source.Type)
		// Where the PMS gives no balance, a zero says nothing.
		paidUp := !u.Balance.IsPositive() && (u.Source.Type != domain.Pull || at.PullFacts.Has(fact.Balance))
		note(paidUp && u.Auction, PaidInAuction, byHand.Has(fact.Auction))
		note(paidUp && u.Lockout && u.Decision.Outcome == access.PMSLockout, PaidButLocked, byHand.Has(fact.Lockout))
		note(u.TenantID == 0, Unmatched, byHand.Has(fact.Occupancy))
		note(u.Decision.Outcome == access.NoHardware, NoHardware, true)
		note(u.Balance.IsPositive() && u.PaidThrough.IsZero(), NoPaidThrough, byHand.Has(fact.PaidThrough))
	}
	return items, err
}

func findOverrides(tx *store.Tx, at *domain.Location) (items []Item, err error) {
	overrides, err := tx.OpenOverrides(at.ID)
	for _, o := range overrides {
		if !o.Until.IsZero() {
			continue // it will end by itself
		}
		unit, err := tx.UnitByID(o.UnitID)
		if err != nil {
			return nil, err
		}
		household, err := tx.HouseholdOf(unit)
		if err != nil {
			return nil, err
		}
		item := Item{Unit: unit, Since: o.CreatedAt, FixedHere: true}
		switch {
		case unit.Archived():
			continue
		case household.WithoutOverride(tx.Now).State() == unit.Decision.Outcome.State():
			item.Kind = IdleOverride
		case tx.Now.Sub(o.CreatedAt) > oldOverrideAge:
			item.Kind = OldOverride
		default:
			continue
		}
		items = append(items, item)
	}
	return items, err
}

func findWithoutPhone(tx *store.Tx, at *domain.Location) (items []Item, err error) {
	tenants, err := tx.TenantsWithoutPhone(at.ID, MaxWithoutPhone)
	for _, t := range tenants {
		items = append(items, Item{Kind: NoPhone, Tenant: t, FixedHere: t.Source == domain.Standalone})
	}
	return items, err
}
