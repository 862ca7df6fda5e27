package pmssync

import (
	"context"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// A fetch is held if it would set back more than this many tenants, and more than one in this many.
// Rented units hardly ever vanish for a good reason, so fewer of those will do.
const (
	holdPastTenants  = 5
	holdPastVanished = 2
	holdPastShare    = 5
	// Setbacks add up for this long, so that a roster cannot drain in small steps.
	setbackWindow = 24 * time.Hour
)

// setbacks are the changes of one facility-wide fetch that could be a PMS's mistake.
type setbacks struct {
	cutOff, vanished []*domain.UnitChange
	blanked, debtors []*domain.UnitChange // lose their paid-through date; and those of them that owe
}

func setbacksOf(plan *apply.Plan, now time.Time) setbacks {
	s := setbacks{
		vanished: plan.Where(func(u *domain.UnitChange) bool { return u.Archives() && u.Before.Occupied }),
		blanked:  plan.Where(blanksDate),
		debtors:  plan.Where(func(u *domain.UnitChange) bool { return blanksDate(u) && u.After.Balance.IsPositive() }),
	}
	for _, units := range cutOff(plan, now) {
		s.cutOff = append(s.cutOff, units...)
	}
	return s
}

// tooMany reports whether these, with the recent ones that still stand, need a manager.
func (s setbacks) tooMany(tx *store.Tx, l *link) (bool, error) {
	if len(s.cutOff)+len(s.vanished)+len(s.debtors) == 0 {
		return false, nil
	}
	sitting, err := tx.CountSittingTenants(l.LocationID)
	if err != nil {
		return false, err
	}
	if n := len(tenantsOf(s.vanished)); n > holdPastVanished && n*holdPastShare > sitting {
		return true, nil
	}
	for kind, units := range map[store.SetbackKind][]*domain.UnitChange{store.CutOff: s.cutOff, store.DateBlanked: s.blanked} {
		if len(units) == 0 || kind == store.DateBlanked && len(s.debtors) == 0 {
			continue
		}
		earlier, err := tx.TenantsSetBack(l.ID, kind, tx.Now.Add(-setbackWindow))
		if err != nil {
			return false, err
		}
		tenants, outOf := tenantsOf(units), sitting
		for _, t := range earlier {
			if tenants[t.ID] = true; !t.Sitting {
				outOf++
			}
		}
		if n := len(tenants); n > holdPastTenants && n*holdPastShare > outOf {
			return true, nil
		}
	}
	return false, nil
}

func tenantsOf(units []*domain.UnitChange) map[domain.TenantID]bool {
	tenants := map[domain.TenantID]bool{}
	for _, u := range units {
		tenants[u.Before.TenantID] = true
	}
	return tenants
}

func (s setbacks) record(tx *store.Tx, l *link) error {
	for kind, units := range map[store.SetbackKind][]*domain.UnitChange{store.CutOff: s.cutOff, store.DateBlanked: s.debtors, store.Vanished: s.vanished} {
		for _, u := range units {
			if err := tx.AddSetback(l.ID, kind, u.Before); err != nil {
				return err
			}
		}
	}
	return nil
}

// AcceptVanished records that a manager has checked the rented units that sweeps archived. shown is how many they saw.
func (s *Service) AcceptVanished(ctx context.Context, actor permission.Actor, locationULID string, shown int) error {
	return s.change(ctx, actor, permission.Manage, locationULID, func(tx *store.Tx, l *link) error {
		vanished, err := tx.VanishedUnits(l.ID)
		if err != nil || len(vanished) == 0 {
			return err
		}
		if len(vanished) != shown {
			return fault.New(fault.Conflict, "The list of missing units has changed. Check it again.")
		}
		if err := tx.ForgetSetbacks(l.ID, store.Vanished); err != nil {
			return err
		}
		return recordActivity(tx, actor, l, "Accepted that %s no longer lists "+text.Count(shown, "rented unit"))
	})
}
