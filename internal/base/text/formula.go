package text

import "strings"

// GuardFormula puts an apostrophe before text that a spreadsheet would run as a formula.
// Text that already looks guarded gets one more, so that UnguardFormula gives it back as it was.
func GuardFormula(s string) string {
	if startsFormula(s) {
		return "'" + s
	}
	return s
}

// UnguardFormula undoes GuardFormula, and also ="007", with which other programs keep leading zeros.
func UnguardFormula(s string) string {
	if strings.HasPrefix(s, "'") && startsFormula(s) {
		return s[1:]
	}
	if quoted, ok := strings.CutPrefix(s, `="`); ok {
		if inner, ok := strings.CutSuffix(quoted, `"`); ok && !strings.Contains(inner, `"`) {
			return strings.TrimSpace(inner)
		}
	}
	return s
}

func startsFormula(s string) bool {
	s = strings.TrimLeft(s, "'")
	return s != "" && strings.IndexByte("=+-@\t\r\x00", s[0]) >= 0
}
