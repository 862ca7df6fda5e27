package pms

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hasp/internal/text"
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

// Tree is JSON whose field names are settings. It shows nothing in an excerpt.
type Tree struct {
	value   any
	present bool
}

// UnmarshalJSON reads any JSON value, keeping numbers exact.
func (t *Tree) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	t.present = true
	return decoder.Decode(&t.value)
}

// At follows a path such as tenant.phones.0.number, ignoring case. The empty path is t itself.
func (t Tree) At(path string) Tree {
	if path == "" {
		return t
	}
	step, rest, _ := strings.Cut(path, ".")
	switch node := t.value.(type) {
	case nil: // everything beneath null is null
		return t
	case map[string]any:
		if child, ok := node[step]; ok {
			return Tree{child, true}.At(rest)
		}
		for _, key := range slices.Sorted(maps.Keys(node)) {
			if strings.EqualFold(key, step) {
				return Tree{node[key], true}.At(rest)
			}
		}
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node) {
			return Tree{node[i], true}.At(rest)
		}
	}
	return Tree{}
}

// Items returns an array's items, or false when t is not an array.
func (t Tree) Items() ([]Tree, bool) {
	values, ok := t.value.([]any)
	items := make([]Tree, len(values))
	for i, value := range values {
		items[i] = Tree{value, true}
	}
	return items, ok
}

// Scalar returns t's value, which is absent when t is an object or an array.
func (t Tree) Scalar() Scalar {
	switch value := t.value.(type) {
	case nil:
		return Scalar{present: t.present}
	case string:
		return ScalarOf(value)
	case json.Number:
		return Scalar{value.String(), true}
	case bool:
		return Scalar{strconv.FormatBool(value), true}
	}
	return Scalar{}
}
