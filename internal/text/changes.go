package text

import (
	"cmp"
	"strings"
)

// Changes describes an edit, for a log that people read.
type Changes []string

// Note adds "what from before to after", if they differ.
func (c *Changes) Note(what, before, after string) {
	if before != after {
		*c = append(*c, what+" from "+cmp.Or(before, "none")+" to "+cmp.Or(after, "none"))
	}
}

func (c Changes) String() string { return strings.Join(c, "; ") }
