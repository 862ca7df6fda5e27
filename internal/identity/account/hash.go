package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// Cost is how hard argon2id works on a password.
type Cost struct{ MemoryKiB, Passes uint32 }

var defaultCost = Cost{MemoryKiB: 19 << 10, Passes: 2}

const (
	concurrentHashes = 2 // each holds its whole memory cost while it runs
	hashBytes        = 32
	hashSettings     = "m=%d,t=%d,p=1"
)

// hasher writes and checks hashes in the PHC string format, which keeps each one's own cost.
type hasher struct {
	cost  Cost
	turns chan struct{}
}

func newHasher(cost Cost) hasher {
	return hasher{cmp.Or(cost, defaultCost), make(chan struct{}, concurrentHashes)}
}

func (h hasher) hash(ctx context.Context, password string) (string, error) {
	return h.encode(ctx, password, []byte(rand.Text()), h.cost)
}

// matches takes as long for an account with no hash as for any other, so its time reveals nothing.
func (h hasher) matches(ctx context.Context, password, stored string) (bool, error) {
	if stored == "" {
		_, err := h.hash(ctx, password)
		return false, err
	}
	parts := strings.Split(stored, "$")
	if len(parts) != 6 {
		return false, errors.New("a stored password hash is damaged")
	}
	var cost Cost
	_, costErr := fmt.Sscanf(parts[3], hashSettings, &cost.MemoryKiB, &cost.Passes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	if err := errors.Join(costErr, saltErr); err != nil {
		return false, fmt.Errorf("a stored password hash is damaged: %w", err)
	}
	fresh, err := h.encode(ctx, password, salt, cost)
	return subtle.ConstantTimeCompare([]byte(fresh), []byte(stored)) == 1, err
}

func (h hasher) encode(ctx context.Context, password string, salt []byte, cost Cost) (string, error) {
	select {
	case h.turns <- struct{}{}:
		defer func() { <-h.turns }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	// Keyboards differ in how they compose an accented letter.
	sum := argon2.IDKey(norm.NFKC.Bytes([]byte(password)), salt, cost.Passes, cost.MemoryKiB, 1, hashBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+hashSettings+"$%s$%s", argon2.Version, cost.MemoryKiB, cost.Passes, encode(salt), encode(sum)), nil
}
