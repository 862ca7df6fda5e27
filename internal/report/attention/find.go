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

// A finder looks at one location. What it finds is kept until that location's revision moves or its
// day ends, so whatever causes or cures its items must move the revision, as the apply line does.
type finder func(tx *store.Tx, at *domain.Location) ([]Item, error)

var finders = []finder{
	findRequests,
	findDoubts,
	findUnits,
	findPadlocks,
	findWithoutRent,
	findOverrides,
	findDuplicates,
	findWithoutPhone,
}

// A watcher looks at a whole scope for every page, and sets each item's Location.
// It is for what comes and goes by itself, such as a link's health, and must not make a query for each location.
type watcher func(tx *store.Tx, scope domain.Scope) ([]Item, error)

var watchers = []watcher{
	watchKeypads,
	only((*store.Tx).LocationsWithClockJump, findClockJump),
	watchSyncs,
}

// only makes a watcher of a finder, and a query for the few locations where it will find something.
func only(suspects func(*store.Tx, domain.Scope) ([]domain.Location, error), find finder) watcher {
	return func(tx *store.Tx, scope domain.Scope) (items []Item, err error) {
		locations, err := suspects(tx, scope)
		for i := range locations {
			found, err := find(tx, &locations[i])
			if err != nil {
				return nil, err
			}
			for _, item := range found {
				item.Location = &locations[i]
				items = append(items, item)
			}
		}
		return items, err
	}
}

func findClockJump(tx *store.Tx, at *domain.Location) ([]Item, error) {
	jump, err := tx.ClockJump(at.ID)
	if err != nil || jump.LocationID == 0 {
		return nil, err
	}
	return []Item{{Kind: ClockJumped, Since: jump.NoticedAt}}, nil
}

var syncKinds = map[domain.SyncTrouble]Kind{domain.SyncHeld: SyncHeld, domain.SyncRejected: SyncStopped, domain.SyncOverdue: SyncOverdue}

func watchSyncs(tx *store.Tx, scope domain.Scope) (items []Item, err error) {
	troubled, err := tx.TroubledSyncs(scope, domain.Page{})
	for _, sync := range troubled {
		for _, trouble := range sync.Troubles {
			items = append(items, Item{Kind: cmp.Or(syncKinds[trouble], SyncAmiss), Location: &sync.Location, Trouble: trouble})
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

func findPadlocks(tx *store.Tx, at *domain.Location) (items []Item, err error) {
	units, err := tx.PermittedButOverlocked(at.ID)
	for _, u := range units {
		items = append(items, Item{Kind: PadlockStillOn, Unit: u, FixedHere: true})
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
		case unit.Archived(), !unit.Override.At(tx.Now).Until.IsZero(): // under a shorter one, it cannot be removed yet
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
	tenants, err := tx.TenantsWithoutPhone(at.ID)
	for _, t := range tenants {
		items = append(items, Item{Kind: NoPhone, Tenant: t, FixedHere: t.Source == domain.Standalone})
	}
	return items, err
}
