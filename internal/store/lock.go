package store

import (
	"slices"

	"hasp/internal/base/text"
)

// LockID identifies a lock.
type LockID = ID[Lock]

// Lock is a smart lock. It is paired with one unit, one entry point, or nothing.
type Lock struct {
	ID         ID[Lock]
	ULID       string
	CompanyID  CompanyID
	LocationID LocationID
	Name       string
	Serial     string
	SealedKey  []byte

	// Derived: what it is paired with.
	UnitID       UnitID
	EntryPointID EntryPointID
}

var (
	lockColumns = columnsOf(`ulid company_id location_id name serial sealed_key`)
	selectLocks = `SELECT k.id, ` + lockColumns.of("k") + `, u.id, e.id FROM locks k
		LEFT JOIN units u ON u.lock_id = k.id LEFT JOIN entry_points e ON e.lock_id = k.id`
	insertLock = append(columns{"serial_key"}, lockColumns...).insertInto("locks")
)

func (k *Lock) stored() []any {
	return []any{&k.ULID, &k.CompanyID, &k.LocationID, &k.Name, &k.Serial, &k.SealedKey}
}

func lockFields(k *Lock) []any {
	return slices.Concat([]any{&k.ID}, k.stored(), []any{&k.UnitID, &k.EntryPointID})
}

// InsertLock adds a lock and sets its ids.
func (tx *Tx) InsertLock(k *Lock) error {
	k.ULID = NewULID(tx.Now)
	if err := insert(tx, &k.ID, insertLock, append([]any{text.Key(k.Serial)}, k.stored()...)...); err != nil {
		return err
	}
	return tx.replaceTerms(k.CompanyID, k.LocationID, Hit{LockHit, int64(k.ID)}, nil, k.terms())
}

// Lock returns the lock with that ULID.
func (tx *Tx) Lock(scope Scope, ulid string) (Lock, error) {
	c := within(scope, "k.company_id", "k.location_id").add("k.ulid = ?", ulid)
	return one(tx, "lock", lockFields, selectLocks+c.where(), c.args...)
}

// LockByID returns the lock that a row in hand refers to.
func (tx *Tx) LockByID(id LockID) (Lock, error) {
	return one(tx, "lock", lockFields, selectLocks+` WHERE k.id = $1`, id)
}

// LockBySerial returns a location's lock with that serial, in any letter case.
func (tx *Tx) LockBySerial(location LocationID, serial string) (Lock, error) {
	return one(tx, "lock", lockFields, selectLocks+` WHERE k.location_id = $1 AND k.serial_key = $2`, location, text.Key(serial))
}

// Locks returns a page of a location's locks, by serial.
func (tx *Tx) Locks(location LocationID, page Page) ([]Lock, error) {
	c := new(conditions).add("k.location_id = ?", location)
	query := selectLocks + c.where() + ` ORDER BY k.serial_key` + c.limit(page)
	return list(tx, lockFields, query, c.args...)
}

// UpdateLock saves a lock's name, serial and key.
func (tx *Tx) UpdateLock(k *Lock) error {
	if err := tx.reindexLock(k.ID, k.terms()); err != nil {
		return err
	}
	return tx.exec(`UPDATE locks SET name = $1, serial = $2, serial_key = $3, sealed_key = $4 WHERE id = $5`,
		k.Name, k.Serial, text.Key(k.Serial), k.SealedKey, k.ID)
}

// DeleteLock removes a lock that is paired with nothing.
func (tx *Tx) DeleteLock(id LockID) error {
	if err := tx.reindexLock(id, nil); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM locks WHERE id = $1`, id)
}
