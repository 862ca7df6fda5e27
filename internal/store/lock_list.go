package store

import (
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// LockFilter narrows a list of a location's locks.
type LockFilter struct {
	Search string // part of a serial, or of the paired unit's name
	Spare  bool
}

const listedLocks = ` FROM locks k LEFT JOIN units u ON u.lock_id = k.id LEFT JOIN entry_points e ON e.lock_id = k.id`

var escapeLike = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// ListLocks returns a page of a location's locks by serial, and how many pass the filter.
func (tx *Tx) ListLocks(location domain.LocationID, filter LockFilter, page domain.Page) (locks []domain.ListedLock, total int, err error) {
	c := new(conditions).add("k.location_id = ?", location)
	if filter.Search != "" {
		pattern := "%" + escapeLike.Replace(text.Key(filter.Search)) + "%"
		c.add(`(k.serial_key LIKE ? ESCAPE '\' OR u.name_key LIKE ? ESCAPE '\')`, pattern, pattern)
	}
	if filter.Spare {
		c.add("u.id IS NULL AND e.id IS NULL")
	}
	if total, err = scalar[int](tx, `SELECT COUNT(*)`+listedLocks+c.where(), c.args...); err != nil {
		return nil, 0, err
	}
	query := `SELECT k.ulid, k.name, k.serial, u.ulid, u.name, e.name` + listedLocks + c.where() + ` ORDER BY k.serial_key` + c.limit(page)
	locks, err = list(tx, func(k *domain.ListedLock) []any {
		return []any{&k.ULID, &k.Name, &k.Serial, optional(&k.UnitULID), optional(&k.UnitName), optional(&k.EntryPointName)}
	}, query, c.args...)
	return locks, total, err
}
