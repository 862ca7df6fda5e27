package text

import (
	"cmp"
	"net/url"
	"strings"
)

// Detail is one thing about a record, in words.
type Detail struct{ What, Is string }

// Description is all that a form can change about a record. Two of them say what an edit changed.
type Description []Detail

// Token returns the description as a form carries it.
func (d Description) Token() string { return d.values().Encode() }

// Since lists what differs from an earlier description of the same record: "grace days 0 → 5".
func (d Description) Since(before Description) Changes { return d.since(before.values()) }

// SinceToken is Since for a description that came back in a form.
func (d Description) SinceToken(token string) Changes {
	before, _ := url.ParseQuery(token) // what cannot be read counts as changed
	return d.since(before)
}

func (d Description) since(before url.Values) (changes Changes) {
	for _, detail := range d {
		if was := before.Get(detail.What); was != detail.Is {
			changes = append(changes, detail.What+" "+cmp.Or(was, "none")+" → "+cmp.Or(detail.Is, "none"))
		}
	}
	return changes
}

func (d Description) values() url.Values {
	values := url.Values{}
	for _, detail := range d {
		values.Set(detail.What, detail.Is)
	}
	return values
}

// Changes are the parts of an edit, in words.
type Changes []string

func (c Changes) String() string { return strings.Join(c, "; ") }
