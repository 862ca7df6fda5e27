package pms

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
)

// BaseURL is the key of the address setting, which every connector has.
const BaseURL = "base_url"

const maxSettingLength = 2000

// Field is one input of a connection form.
type Field struct {
	Key       string
	Label     string
	Help      string
	Default   string // used when the value is blank
	Choices   []Choice
	Secret    bool // never shown again, logged or recorded
	Required  bool
	Multiline bool
	URL       bool
	Advanced  bool // most people leave it alone, so a form may fold it away
}

// Choice is one allowed value of a Field.
type Choice struct{ Value, Label string }

// AddressField returns the BaseURL field of a vendor that has one well-known address.
func AddressField(address string) Field {
	return Field{
		Key: BaseURL, Label: "API address", Help: "Change this only if the vendor gave you another address.",
		Default: address, Required: true, URL: true, Advanced: true,
	}
}

// Settings are a connection's values by Field key. They hold credentials: store them encrypted.
type Settings map[string]string

// URL returns the base URL with a path added.
func (s Settings) URL(path string) string { return strings.TrimRight(s[BaseURL], "/") + path }

// Words returns a setting that lists words, one a line or between commas.
func (s Settings) Words(key string) Words {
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

// complete keeps the connector's own fields, trimmed and with defaults filled in.
func (c *Connector) complete(typed Settings) Settings {
	settings := make(Settings, len(c.Fields))
	for _, f := range c.Fields {
		if settings[f.Key] = strings.TrimSpace(typed[f.Key]); settings[f.Key] == "" {
			settings[f.Key] = f.Default
		}
	}
	return settings
}

// Validate returns the settings as they should be stored, or a fault naming each bad field.
// allowPrivate is Options.AllowPrivate.
func (c *Connector) Validate(typed Settings, allowPrivate bool) (Settings, error) {
	settings := c.complete(typed)
	var problems fault.Fields
	for _, f := range c.Fields {
		if problem := f.problem(settings[f.Key], allowPrivate); problem != "" {
			problems.Add(f.Key, "%s %s.", f.Label, problem)
		}
	}
	if c.Check != nil {
		c.Check(settings, &problems)
	}
	return settings, problems.Err()
}

// problem never quotes the value, which may be a secret.
func (f Field) problem(value string, allowPrivate bool) string {
	unfit := func(r rune) bool { return unicode.IsControl(r) && (!f.Multiline || !unicode.IsSpace(r)) }
	switch {
	case value == "" && f.Required:
		return "is required"
	case value == "":
		return ""
	case utf8.RuneCountInString(value) > maxSettingLength:
		return "is longer than " + text.Count(maxSettingLength, "character")
	case !utf8.ValidString(value) || strings.ContainsFunc(value, unfit):
		return "holds a character that cannot be sent"
	case f.Choices != nil && !slices.ContainsFunc(f.Choices, func(c Choice) bool { return c.Value == value }):
		return "must be one of the choices"
	case f.URL:
		address, err := url.Parse(value)
		if err != nil {
			return notAnAddress
		}
		return addressProblem(address, allowPrivate)
	}
	return ""
}

// Account returns a key that connections share exactly when they share the
// vendor's limits. It is a digest, so it may be stored and logged.
func (c *Connector) Account(settings Settings) string {
	settings = c.complete(settings)
	digest := sha256.New()
	for _, key := range c.AccountFields {
		digest.Write([]byte(strings.ToLower(settings[key]) + "\x00"))
	}
	return c.Key + ":" + hex.EncodeToString(digest.Sum(nil)[:8])
}
