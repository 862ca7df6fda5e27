package pms

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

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

// OnlyList returns the items of t, or of the one array among its fields, for a list whose key is not known.
func (t Tree) OnlyList() (items []Tree, ok bool) {
	fields, isObject := t.value.(map[string]any)
	if !isObject {
		return t.Items()
	}
	lists := 0
	for _, value := range fields {
		if found, _ := (Tree{value, true}).Items(); len(found) > 0 {
			items, lists = found, lists+1
		}
	}
	return items, lists == 1
}
