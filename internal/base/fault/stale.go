package fault

import "hasp/internal/base/text"

// CodeStale marks the refusal of an edit that was made on an out-of-date page.
const CodeStale = "stale_page"

const maxChangesNamed = 10

// Stale refuses an edit that others' changes to its subject have overtaken. With no such changes it is nil.
func Stale(subject string, changes text.Changes) error {
	if len(changes) == 0 {
		return nil
	}
	return New(Conflict, "%s changed while this page was open (%s), so nothing was saved. Check, and send it again if it is still right.",
		subject, changes[:min(len(changes), maxChangesNamed)]).WithCode(CodeStale)
}

// CheckEdit returns what an edit changes, or refuses it if seen, the token of its form, is not that of the stored record.
// A script sends no token, and a repeat that changes nothing is harmless, however old its page.
func CheckEdit(subject, seen string, stored, edited text.Description) (text.Changes, error) {
	changes := edited.Since(stored)
	if seen == "" || len(changes) == 0 {
		return changes, nil
	}
	return changes, Stale(subject, stored.SinceToken(seen))
}
