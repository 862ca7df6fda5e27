package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"hasp/internal/base/fault"
	"hasp/internal/domain/fact"
)

const (
	maxBodyBytes  = 2 << 20
	maxNesting    = 16  // of an unknown field, which is otherwise ignored
	maxNamed      = 100 // unknown fields, and the characters of each name
	codeMalformed = "malformed_json"
)

// object is a JSON object whose fields are taken one by one. Whatever is left at the end is unknown.
type object struct {
	*findings
	path   string // of its fields, such as "units.2."
	fields map[string]json.RawMessage
}

// findings is all that has been learned of one request's body.
type findings struct {
	raw      []byte
	objects  []*object
	problems fault.Fields
	warnings []string
}

// body reads the request's JSON object. Only a DELETE may come without one.
func (c *call) body() (*object, error) {
	raw, err := io.ReadAll(http.MaxBytesReader(c.w, c.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fault.New(fault.TooLarge, "The body is over the limit of 2 MB. Send fewer units at a time.")
	}
	if err != nil {
		return nil, malformed(err)
	}
	if c.Method == http.MethodDelete && len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}")
	}
	root := &object{findings: &findings{raw: raw}}
	root.objects = append(root.objects, root)
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(raw, &root.fields)); broken {
		return nil, malformed(fmt.Errorf("%w, at byte %d", syntax, syntax.Offset))
	}
	if root.fields == nil {
		return nil, fault.Field("body", "The body must be a JSON object.")
	}
	return root, nil
}

func malformed(cause error) error {
	return fault.New(fault.Invalid, "The body is not valid JSON: %s.", cause).WithCode(codeMalformed)
}

func (o *object) problem(field, format string, args ...any) {
	o.problems.Add(o.path+field, format, args...)
}

// need records a problem with a field that is missing, unless it already has one.
func (o *object) need(given bool, field, message string) {
	if !given && o.fields != nil && o.problems.For(o.path+field) == "" {
		o.problem(field, "%s", message)
	}
}

// take reads a field under any of its spellings. Null clears it.
func take[T any](o *object, parse func(json.RawMessage) (T, error), spellings ...string) (value fact.Value[T]) {
	var first string
	for _, name := range spellings {
		raw, sent := o.fields[name]
		if !sent {
			continue
		}
		delete(o.fields, name)
		var v T
		var err error
		if string(raw) != "null" {
			v, err = parse(raw)
		}
		switch {
		case err != nil:
			o.problem(name, "%s", err)
		case first == "":
			first, value = name, fact.Set(v)
		case !reflect.DeepEqual(value, fact.Set(v)):
			o.problem(first, "This disagrees with %s, which is another spelling of the same field.", name)
			o.problem(name, "This disagrees with %s, which is another spelling of the same field.", first)
		}
	}
	return value
}

// child returns the object in a field. One that is left out or null has no fields.
func (o *object) child(name string) *object {
	return o.nested(name, take(o, asIs, name).Or(nil))
}

// list returns a field's objects, of which there must be between one and most.
func (o *object) list(name string, most int) iter.Seq[*object] {
	var items []json.RawMessage
	if json.Unmarshal(take(o, asIs, name).Or(nil), &items) != nil || len(items) == 0 || len(items) > most {
		o.problem(name, "Send a list of 1 to %d objects.", most)
		items = nil
	}
	return func(yield func(*object) bool) {
		for i, item := range items {
			if !yield(o.nested(name+"."+strconv.Itoa(i), item)) {
				return
			}
		}
	}
}

func (o *object) nested(name string, raw json.RawMessage) *object {
	inner := &object{findings: o.findings, path: o.path + name + "."}
	if raw != nil && (json.Unmarshal(raw, &inner.fields) != nil || inner.fields == nil) {
		o.problem(name, "This must be an object.")
	}
	o.objects = append(o.objects, inner)
	return inner
}

// finish names the fields that nothing took, each once, and returns the body's problems.
func (f *findings) finish() error {
	named := map[string]bool{}
	for _, o := range f.objects {
		for _, name := range slices.Sorted(maps.Keys(o.fields)) {
			short := fmt.Sprintf("%.*s", maxNamed, name)
			switch raw := o.fields[name]; {
			case len(f.problems) >= maxNamed:
			case !utf8.Valid(raw):
				o.problem(short, "This is not valid UTF-8 text.")
			case nesting(raw) > maxNesting:
				o.problem(short, "This is nested more than %d deep.", maxNesting)
			case !named[name] && len(named) < maxNamed:
				named[name] = true
				f.warnings = append(f.warnings, "Ignored the unknown field "+o.path+short+".")
			}
		}
	}
	if len(f.problems) == 0 && !utf8.Valid(f.raw) {
		return fault.Field("body", "A field's name is not valid UTF-8 text.")
	}
	return f.problems.Err()
}

// nesting returns how deep valid JSON goes.
func nesting(raw []byte) (deepest int) {
	depth, quoted := 0, false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '[' || c == '{'):
			depth++
			deepest = max(deepest, depth)
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return deepest
}

// canonical returns the body with its keys sorted and no spacing, so that a retry which was encoded afresh still matches.
func (f *findings) canonical() string {
	decoder := json.NewDecoder(bytes.NewReader(f.raw))
	decoder.UseNumber()
	var tree any
	_ = decoder.Decode(&tree) // it has been parsed once already
	sorted, _ := json.Marshal(tree)
	return string(sorted)
}
