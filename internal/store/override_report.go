package store

import (
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// OverrideInForce is the override that now governs a unit.
type OverrideInForce struct {
	domain.Override
	Unit domain.ListedUnit
}

const fromOverrides = ` FROM locations l JOIN unit_overrides o ON o.location_id = l.id`

// OverridesInForce returns a page of those in scope, newest first, and how many there are. One that lies under another is left out.
func (tx *Tx) OverridesInForce(scope domain.Scope, kind access.OverrideKind, page domain.Page) (shown []OverrideInForce, total int, err error) {
	c := within(scope, "l.company_id", "l.id").add("o.ended_at IS NULL AND (o.until IS NULL OR o.until > ?)", tx.Now).
		add("u.archived_at IS NULL AND u.override_until IS NOT DISTINCT FROM o.until")
	if kind != access.NoOverride {
		c.add("o.kind = ?", string(kind))
	}
	from := fromOverrides + ` JOIN units u ON u.id = o.unit_id` + c.where()
	if total, err = scalar[int](tx, `SELECT COUNT(*)`+from, c.args...); err != nil {
		return nil, 0, err
	}
	query := `SELECT ` + overrideTable.of("o") + from + ` ORDER BY o.created_at DESC, o.id DESC` + c.limit(page)
	overrides, err := list(tx, overrideTable.fields, query, c.args...)
	for _, o := range overrides {
		unit, err := one(tx, "unit", listedUnitFields, selectListedUnits+` WHERE u.id = $1`, o.UnitID)
		if err != nil {
			return nil, 0, err
		}
		shown = append(shown, OverrideInForce{o, unit})
	}
	return shown, total, err
}

// OverrideCount is how many overrides one person set.
type OverrideCount struct {
	Name, ULID              string // the ULID is blank unless it was someone on the team
	LetIn, LockedOut, NoEnd int
}

// CountOverrides counts the overrides that were set in scope on some days, by person, the most first.
func (tx *Tx) CountOverrides(scope domain.Scope, days Days) ([]OverrideCount, error) {
	c := within(scope, "l.company_id", "l.id")
	if err := tx.onLocalDays(c, scope, "o.created_at", days); err != nil {
		return nil, err
	}
	ofKind := func(kind access.OverrideKind) string {
		return `COUNT(*) FILTER (WHERE o.kind = ` + c.bind(string(kind)) + `)`
	}
	query := `SELECT COALESCE(p.name, o.author_name), COALESCE(p.ulid, ''), ` + ofKind(access.ExemptOverride) + `, ` + ofKind(access.LockoutOverride) +
		`, COUNT(*) FILTER (WHERE o.until IS NULL)` + fromOverrides + ` LEFT JOIN users p ON p.id = o.author_id` + c.where() + ` GROUP BY 1, 2 ORDER BY COUNT(*) DESC, 1`
	return list(tx, func(n *OverrideCount) []any { return []any{&n.Name, &n.ULID, &n.LetIn, &n.LockedOut, &n.NoEnd} }, query, c.args...)
}
