package pms

import (
	"encoding/json"
	"strings"

	"hasp/internal/base/text"
)

// Scalar is one value of a reply, as text, whether it came as a string, a number
// or a boolean. The zero Scalar was absent, which is not the same as null or blank.
type Scalar struct {
	text    string
	present bool
}

// ScalarOf returns a value that is present, with its spacing tidied.
func ScalarOf(s string) Scalar { return Scalar{text.Tidy(strings.ToValidUTF8(s, "\uFFFD")), true} }

func (s Scalar) String() string { return s.text }

// Present reports whether the reply had the field, even as null.
func (s Scalar) Present() bool { return s.present }

// Blank reports whether the field was absent, null or empty.
func (s Scalar) Blank() bool { return s.text == "" }

// True reports whether the value is true or 1.
func (s Scalar) True() bool { return s.text == "1" || strings.EqualFold(s.text, "true") }

// False reports whether the value is false or 0. A blank is neither true nor false.
func (s Scalar) False() bool { return s.text == "0" || strings.EqualFold(s.text, "false") }

// Or returns s, or other when s is blank and other is present.
func (s Scalar) Or(other Scalar) Scalar {
	if s.Blank() && other.present {
		return other
	}
	return s
}

// UnmarshalJSON reads any JSON value. An object or array counts as absent, so none of it is kept.
func (s *Scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{', '[':
		*s = Scalar{}
	case 'n':
		*s = Scalar{present: true}
	case '"':
		var unquoted string
		err := json.Unmarshal(data, &unquoted)
		*s = ScalarOf(unquoted)
		return err
	default:
		*s = Scalar{string(data), true}
	}
	return nil
}

// MarshalJSON writes the text, for excerpts.
func (s Scalar) MarshalJSON() ([]byte, error) { return json.Marshal(s.text) }
