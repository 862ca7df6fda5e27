// Package locksmith makes the secrets that open locks.
package locksmith

import (
	"cmp"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// Locksmith makes locks and reads their keys, which are stored encrypted.
type Locksmith struct{ box crypt.Box }

// New returns a locksmith that encrypts with the install's key.
func New(key crypt.Key) Locksmith { return Locksmith{key.Box("lock keys")} }

// FindOrAdd returns the location's lock with that serial. If there is none it adds one, with a generated key.
func (s Locksmith) FindOrAdd(tx *store.Tx, at domain.Location, typedSerial string) (domain.Lock, error) {
	var problems fault.Fields
	serial := problems.Required("serial", typedSerial, "Enter the serial number on the lock.")
	if len(problems) > 0 {
		return domain.Lock{}, problems.Err()
	}
	lock, err := tx.LockBySerial(at.ID, serial)
	if !fault.Is(err, fault.NotFound) {
		return lock, err
	}
	return s.Add(tx, at, serial)
}

// Add adds a lock with a generated key, for a caller who knows that its serial is tidy and new.
func (s Locksmith) Add(tx *store.Tx, at domain.Location, serial string) (domain.Lock, error) {
	lock := domain.Lock{CompanyID: at.CompanyID, LocationID: at.ID, Name: serial, Serial: serial, SealedKey: s.Seal("")}
	err := tx.InsertLock(&lock)
	return lock, err
}

// Seal encrypts a lock's key, or a generated one if it is blank.
func (s Locksmith) Seal(key string) []byte { return s.box.Seal([]byte(cmp.Or(key, crypt.NewToken()))) }

// Key returns a lock's key in the clear. It must never be logged or shown on a page.
func (s Locksmith) Key(lock domain.Lock) ([]byte, error) { return s.box.Open(lock.SealedKey) }
