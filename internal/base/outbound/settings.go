package outbound

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
)

// BaseURL is the key of the address setting, which every vendor has.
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

// Fields are the settings that one vendor needs.
type Fields []Field

// Complete keeps these fields alone, trimmed and with defaults filled in.
func (fields Fields) Complete(typed Settings) Settings {
	settings := make(Settings, len(fields))
	for _, f := range fields {
		if settings[f.Key] = strings.TrimSpace(typed[f.Key]); settings[f.Key] == "" {
			settings[f.Key] = f.Default
		}
	}
	return settings
}

// KeepSecrets is Complete for an edit: a blank secret keeps its saved value, unless an address has changed.
// Whoever may edit the settings must not be able to have the secrets sent to them.
func (fields Fields) KeepSecrets(typed, saved Settings) Settings {
	settings := fields.Complete(typed)
	moved := slices.ContainsFunc(fields, func(f Field) bool {
		return f.URL && settings[f.Key] != saved[f.Key] && (!f.Secret || settings[f.Key] != "")
	})
	for _, f := range fields {
		if f.Secret && !moved {
			settings[f.Key] = cmp.Or(settings[f.Key], saved[f.Key])
		}
	}
	return settings
}

// WithoutSecrets is Complete for settings that are to be shown.
func (fields Fields) WithoutSecrets(saved Settings) Settings {
	return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.Secret }).Complete(saved)
}

// Check names each field whose value is unfit.
func (fields Fields) Check(settings Settings, guard Guard) (problems fault.Fields) {
	for _, f := range fields {
		if problem := f.problem(settings[f.Key], guard); problem != "" {
			problems.Add(f.Key, "%s %s.", f.Label, problem)
		}
	}
	return problems
}

// Secrets returns the values that must never be shown, logged or recorded.
func (fields Fields) Secrets(settings Settings) (secrets []string) {
	for _, f := range fields {
		if f.Secret {
			secrets = append(secrets, settings[f.Key])
		}
	}
	return secrets
}

// problem never quotes the value, which may be a secret.
func (f Field) problem(value string, guard Guard) string {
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
		return guard.Problem(value)
	}
	return ""
}
