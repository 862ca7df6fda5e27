// Package hardware keeps a location's zones, entry points and locks.
package hardware

import (
	"cmp"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/store"
)

// Locksmith makes locks and reads their keys, which are stored encrypted.
type Locksmith struct{ box crypt.Box }

// NewLocksmith returns a locksmith that encrypts with the install's key.
func NewLocksmith(key crypt.Key) Locksmith { return Locksmith{key.Box("lock keys")} }

// FindOrAdd returns the location's lock with that serial. If there is none it adds one, with a generated key.
func (s Locksmith) FindOrAdd(tx *store.Tx, at store.Location, typedSerial string) (store.Lock, error) {
	serial, err := text.Line(typedSerial, text.MaxLength)
	if err != nil {
		return store.Lock{}, fault.Field("serial", "%s", err)
	}
	if serial == "" {
		return store.Lock{}, fault.Field("serial", "Enter the serial number on the lock.")
	}
	lock, err := tx.LockBySerial(at.ID, serial)
	if !fault.Is(err, fault.NotFound) {
		return lock, err
	}
	lock = store.Lock{CompanyID: at.CompanyID, LocationID: at.ID, Name: serial, Serial: serial, SealedKey: s.seal("")}
	return lock, tx.InsertLock(&lock)
}

// seal encrypts a lock's key, or a generated one if it is blank.
func (s Locksmith) seal(key string) []byte { return s.box.Seal([]byte(cmp.Or(key, crypt.NewToken()))) }

// Key returns a lock's key in the clear. It must never be logged or shown on a page.
func (s Locksmith) Key(lock store.Lock) ([]byte, error) { return s.box.Open(lock.SealedKey) }
