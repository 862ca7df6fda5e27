package account

import (
	"math"
	"net/netip"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/store"
)

// How many wrong guesses are allowed in one window. An office shares an address.
const (
	AttemptWindow      = 15 * time.Minute
	AttemptsPerAccount = 10
	AttemptsPerAddress = 50
)

// attempt is one guess at an account's credentials. It is counted before it is checked
// and forgiven if it was right, so that guesses sent at once cannot outrun the limit.
type attempt struct{ email, address string }

func (a attempt) count(tx *store.Tx) error {
	for subject, limit := range a.limits() {
		attempts, err := tx.CountAttempt(subject, AttemptWindow)
		if err != nil {
			return err
		}
		if attempts.Count > limit {
			minutes := int(math.Ceil(attempts.ExpiresAt.Sub(tx.Now).Minutes()))
			return fault.New(fault.Throttled, "Too many attempts. Try again in %s.", text.Count(minutes, "minute"))
		}
	}
	return nil
}

func (a attempt) forgive(tx *store.Tx) error {
	for subject := range a.limits() {
		if err := tx.UndoAttempt(subject); err != nil {
			return err
		}
	}
	return nil
}

func (a attempt) limits() map[string]int {
	return map[string]int{accountSubject(a.email): AttemptsPerAccount, addressSubject(a.address): AttemptsPerAddress}
}

// accountSubject is hashed because people type passwords into the email field.
func accountSubject(email string) string { return "account " + crypt.Hash(email) }

// addressSubject counts an IPv6 network as one address, since one subscriber has a whole /64.
func addressSubject(address string) string {
	if ip, err := netip.ParseAddr(address); err == nil && ip.Unmap().Is6() {
		address = netip.PrefixFrom(ip, 64).Masked().String()
	}
	return "address " + address
}
