package store

import (
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

var lockTable = tableOf("locks", func(k *domain.Lock) row {
	return row{
		{"id", &k.ID}, {"ulid", &k.ULID}, {"company_id", &k.CompanyID}, {"location_id", &k.LocationID}, {"name", &k.Name},
		{"serial", &k.Serial}, {"sealed_key", &k.SealedKey},
	}
})

var selectLocks = `SELECT ` + lockTable.of("k") + `, u.id, e.id FROM locks k
	LEFT JOIN units u ON u.lock_id = k.id LEFT JOIN entry_points e ON e.lock_id = k.id`

func lockFields(k *domain.Lock) []any { return append(lockTable.fields(k), &k.UnitID, &k.EntryPointID) }

// InsertLock adds a lock and sets its ids.
func (tx *Tx) InsertLock(k *domain.Lock) error {
	k.ULID = NewULID(tx.Now)
	if err := lockTable.insert(tx, k, field{"serial_key", text.Key(k.Serial)}); err != nil {
		return err
	}
	return tx.replaceTerms(k.CompanyID, k.LocationID, Hit{LockHit, int64(k.ID)}, nil, lockTerms(k))
}

// Lock returns the lock with that ULID.
func (tx *Tx) Lock(scope domain.Scope, ulid string) (domain.Lock, error) {
	c := within(scope, "k.company_id", "k.location_id").add("k.ulid = ?", ulid)
	return one(tx, "lock", lockFields, selectLocks+c.where(), c.args...)
}

// LockByID returns the lock that a row in hand refers to.
func (tx *Tx) LockByID(id domain.LockID) (domain.Lock, error) {
	return one(tx, "lock", lockFields, selectLocks+` WHERE k.id = $1`, id)
}

// LockBySerial returns a location's lock with that serial, in any letter case.
func (tx *Tx) LockBySerial(location domain.LocationID, serial string) (domain.Lock, error) {
	return one(tx, "lock", lockFields, selectLocks+` WHERE k.location_id = $1 AND k.serial_key = $2`, location, text.Key(serial))
}

// Locks returns a page of a location's locks, by serial.
func (tx *Tx) Locks(location domain.LocationID, page domain.Page) ([]domain.Lock, error) {
	c := new(conditions).add("k.location_id = ?", location)
	query := selectLocks + c.where() + ` ORDER BY k.serial_key` + c.limit(page)
	return list(tx, lockFields, query, c.args...)
}

// UpdateLock saves a lock's name, serial and key.
func (tx *Tx) UpdateLock(k *domain.Lock) error {
	if err := tx.reindexLock(k.ID, lockTerms(k)); err != nil {
		return err
	}
	return tx.exec(`UPDATE locks SET name = $1, serial = $2, serial_key = $3, sealed_key = $4 WHERE id = $5`,
		k.Name, k.Serial, text.Key(k.Serial), k.SealedKey, k.ID)
}

// DeleteLock removes a lock that is paired with nothing.
func (tx *Tx) DeleteLock(id domain.LockID) error {
	if err := tx.reindexLock(id, nil); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM locks WHERE id = $1`, id)
}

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
