// Package crypt encrypts what must not be readable from the database alone,
// and makes the random tokens that are stored only as hashes.
package crypt

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"
)

// Key is an install's secret key. It is kept outside the database.
type Key [32]byte

// NewKey returns a random key.
func NewKey() (key Key) {
	rand.Read(key[:]) // documented never to fail
	return key
}

// ParseKey reads a key written as 64 hex digits.
func ParseKey(digits string) (Key, error) {
	raw, err := hex.DecodeString(strings.TrimSpace(digits))
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, errors.New("a secret key is 64 hex digits")
	}
	return Key(raw), nil
}

// String keeps the key out of logs.
func (Key) String() string { return "[secret key]" }

// Derive returns a key for one purpose, which reveals nothing of the keys for others.
func (k Key) Derive(purpose string) []byte { return derive(k[:], purpose) }

func derive(from []byte, purpose string) []byte {
	derived, err := hkdf.Key(sha256.New, from, nil, "hasp "+purpose, len(Key{}))
	if err != nil {
		panic(err) // only an over-long output can fail
	}
	return derived
}

// Box encrypts one kind of secret with AES-256-GCM.
type Box struct{ aead cipher.AEAD }

// Box returns the box for one purpose. The purpose is part of the stored format.
func (k Key) Box(purpose string) Box { return newBox(k.Derive(purpose)) }

// TokenBox returns a box that only the holder of a token can open.
func TokenBox(token, purpose string) Box { return newBox(derive([]byte(token), purpose)) }

func newBox(key []byte) Box {
	block, err := aes.NewCipher(key)
	if err != nil {
		panic(err) // the key is always 32 bytes
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		panic(err) // the block is always AES
	}
	return Box{aead}
}

// Seal encrypts a secret.
func (b Box) Seal(plain []byte) []byte { return b.aead.Seal(nil, nil, plain, nil) }

// Open decrypts what Seal gave.
func (b Box) Open(sealed []byte) ([]byte, error) {
	plain, err := b.aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, errors.New("a stored secret does not open with this secret key")
	}
	return plain, nil
}

// SealJSON encrypts a value.
func (b Box) SealJSON(value any) ([]byte, error) {
	plain, err := json.Marshal(value)
	return b.Seal(plain), err
}

// OpenJSON decrypts what SealJSON gave.
func (b Box) OpenJSON(sealed []byte, into any) error {
	plain, err := b.Open(sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, into)
}

// NewToken returns 130 random bits as text that is safe in a URL or header.
func NewToken() string { return strings.ToLower(rand.Text()) }

// Hash returns the form in which a token is stored.
func Hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
