package pms

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
)

// WordsOf returns a setting that lists words, one a line or between commas.
func WordsOf(s outbound.Settings, key string) Words {
	var words Words
	for _, word := range strings.FieldsFunc(s[key], func(r rune) bool { return r == ',' || r == '\n' }) {
		if word = text.Key(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}

// Words is a list of a vendor's status words.
type Words []string

// Has reports whether word is listed, whatever its case and spacing.
func (w Words) Has(word string) bool { return slices.Contains(w, text.Key(word)) }

// Validate returns the settings as they should be stored, or a fault naming each bad field.
// allowPrivate is outbound.Options.AllowPrivate.
func (c *Connector) Validate(typed outbound.Settings, allowPrivate bool) (outbound.Settings, error) {
	settings := c.Fields.Complete(typed)
	problems := c.Fields.Check(settings, outbound.Guard{Peer: Peer, AllowPrivate: allowPrivate})
	if c.Check != nil {
		c.Check(settings, &problems)
	}
	return settings, problems.Err()
}

// Account returns a key that connections share exactly when they share the
// vendor's limits. It is a digest, so it may be stored and logged.
func (c *Connector) Account(settings outbound.Settings) string {
	settings = c.Fields.Complete(settings)
	digest := sha256.New()
	for _, key := range c.AccountFields {
		digest.Write([]byte(strings.ToLower(settings[key]) + "\x00"))
	}
	return c.Key + ":" + hex.EncodeToString(digest.Sum(nil)[:8])
}
