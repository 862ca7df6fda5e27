package partner

import (
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// pair points each change whose id is new at the unit that an admin paired with its id or name. It reports whether any was.
func (p *session) pair(location domain.LocationID, changes []apply.Change) (paired bool, err error) {
	pairs, err := p.tx.PartnerPairs(location)
	if err != nil || len(pairs) == 0 {
		return false, err
	}
	units := make(map[string]domain.UnitID, len(pairs))
	for _, pair := range pairs {
		units[text.Key(pair.TheirName)] = pair.UnitID
	}
	for i := range changes {
		c := &changes[i]
		key := text.Key(c.ExternalID)
		if units[key] == 0 {
			key = text.Key(c.Name.Or(""))
		}
		if c.Unit != 0 || units[key] == 0 {
			continue
		}
		known, err := p.tx.UnitsKnownAs(p.bearer.Reach.Company, []string{c.ExternalID})
		if err != nil {
			return false, err
		}
		if !slices.ContainsFunc(known, isPushed) {
			c.Unit, paired = units[key], true
			delete(units, key)
		}
	}
	return paired, nil
}
