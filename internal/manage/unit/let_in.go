package unit

import (
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// LetIn is the short override that a company may allow its support and staff.
func LetIn(actor permission.Actor, length time.Duration, note string) Action {
	action := NewAction("Let the tenant into %s", func(tx *store.Tx, unit *domain.Unit, _ domain.Location) (apply.Change, error) {
		company, err := tx.Company(unit.CompanyID)
		if err != nil {
			return apply.Change{}, err
		}
		if err := actor.RequireLetIn(company); err != nil {
			return apply.Change{}, err
		}
		household, err := tx.HouseholdOf(*unit)
		switch {
		case err != nil:
			return apply.Change{}, err
		case unit.OpensForTenant():
			return apply.Change{}, fault.New(fault.Conflict, "%s is already open to its tenant.", unit.Name)
		case !household.DeskCanLetIn(tx.Now):
			return apply.Change{}, fault.New(fault.Conflict, "Only a manager can open %s as it stands. Add a note that needs one.", unit.Name)
		}
		var problems fault.Fields
		if length < time.Minute || length > domain.MaxDeskLetIn {
			problems.Add("minutes", "Choose up to an hour.")
		}
		if note == "" {
			problems.Add("note", "Say why, for whoever reads this later.")
		}
		override := access.Override{Kind: access.ExemptOverride, Until: tx.Now.Add(length).Truncate(time.Second), ByDesk: true}
		return apply.Change{Override: fact.Set(override), Note: note}, problems.Err()
	})
	action.needs = permission.Read
	return action.about(domain.TopicOverride).WithDetail(func(format explain.Formatter, u domain.Snapshot) string {
		return ", until " + format.Time(u.Override.Until)
	})
}
