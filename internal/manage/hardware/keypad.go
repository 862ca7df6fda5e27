package hardware

import (
	"regexp"

	"hasp/internal/base/fault"
	"hasp/internal/store"
)

// requireUnlinked keeps a keypad that Hasp calls from being removed, which would silently stop its lockouts.
func requireUnlinked(tx *store.Tx, point EntryPoint) error {
	if !point.HasKeypad {
		return nil
	}
	keypad, err := tx.KeypadByID(point.ID)
	if err == nil && keypad.Called() {
		return fault.New(fault.Conflict, "The keypad of %s is connected to its gate system. An admin must disconnect it first.", point.Name)
	}
	return err
}

var inventedSerial = regexp.MustCompile(`^gate-[a-z2-7]{8}$`)

// LockWasInvented reports whether the entry point's only hardware is a lock whose serial Hasp made up along with the location.
func (e EntryPoint) LockWasInvented() bool {
	return !e.HasKeypad && inventedSerial.MatchString(e.Serial)
}

// MakeKeypad gives an entry point a keypad in place of its invented lock, which is deleted.
func MakeKeypad(ulid string) Edit {
	return func(tx *store.Tx, site Site) (Effect, error) {
		point, err := site.EntryPoint(ulid)
		if err != nil {
			return Effect{}, err
		}
		if !point.LockWasInvented() {
			return Effect{}, fault.New(fault.Conflict, "%s has a real lock, or a keypad already. Edit it instead.", point.Name)
		}
		lock := point.LockID
		point.LockID, point.HasKeypad = 0, true
		effect := Effect{summary: "Gave " + point.Name + " a keypad in place of its lock", last: func() error { return tx.DeleteLock(lock) }}
		return effect, tx.UpdateEntryPoint(&point.EntryPoint)
	}
}
