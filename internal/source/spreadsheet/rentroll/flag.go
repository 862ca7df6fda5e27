package rentroll

import (
	"slices"
	"strings"

	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/sheet"
)

// A drawn cross (✗) is in neither list: some people tick with it, and others mean no.
var (
	yesWords = strings.Fields("yes y true t 1 1.0 -1 x ✓ ✔ ☑ ☒ ✅ √ on checked ja j wahr oui vrai si sí sim verdadero")
	noWords  = strings.Fields("no n false f 0 0.0 ☐ off unchecked nein falsch non faux nee não falso")
	// What people and programs put in a cell that has no value.
	placeholders = []string{"n/a", "na", "n.a.", "none", "(none)", "null", "nil", "(blank)", `\n`}
)

// isDash reports whether a cell is blank, or only struck through.
func isDash(s string) bool { return strings.Trim(s, "-–—_ ") == "" }

// isBlank reports whether a cell has no value, or says so.
func isBlank(s string) bool { return isDash(s) || slices.Contains(placeholders, strings.ToLower(s)) }

func parseFlag(s string) (yes, ok bool) {
	s = strings.TrimRight(strings.ToLower(s), ".\ufe0f")
	yes = slices.Contains(yesWords, s)
	return yes, yes || slices.Contains(noWords, s)
}

// answer is what a row says to a yes-or-no question, and where.
type answer struct {
	yes    bool
	column *Column // nil if the row does not say
}

// answer reads a yes-or-no column, which may also hold status words: "Overlocked" under Lockout is yes.
func (r *reader) answer(row sheet.Row, field Field, yesMeaning, noMeaning Meaning) answer {
	cell := r.cell(row, field)
	if isBlank(cell.Text) {
		return answer{}
	}
	c := r.by[field][0]
	if yes, ok := parseFlag(cell.Text); ok {
		return answer{yes, c}
	}
	if meaning := r.meaningOf(cell.Text); meaning == yesMeaning || meaning == noMeaning {
		return answer{meaning == yesMeaning, c}
	}
	r.problem(row, c, "This is not yes or no.")
	return answer{}
}

func (a answer) not() answer { return answer{!a.yes, a.column} }

// agree returns the answer that a row's columns give, and reports it if they differ.
func (r *reader) agree(row sheet.Row, answers ...answer) (agreed answer) {
	for _, a := range answers {
		switch {
		case a.column == nil:
		case agreed.column == nil:
			agreed = a
		case a.column == agreed.column && a.yes != agreed.yes:
			r.problem(row, a.column, "This contradicts itself.")
		case a.yes != agreed.yes:
			r.problem(row, a.column, "This contradicts %q under %q.", clip(row.At(agreed.column.Index).Text), agreed.column.Heading)
		}
	}
	agreed.yes = agreed.yes && agreed.column != nil
	return agreed
}

// readFlags sets the four flags. A status column speaks of lockout, auction and unrentable on every row,
// so "Current" lifts last month's "Overlocked". It speaks of exemption only if some row is exempt.
func (r *reader) readFlags(row sheet.Row, status rowStatus, facts *fact.Update) {
	byStatus := r.has(Status) && (status[MeansNothing] == nil || len(status) > 1)
	flag := func(spoken bool, answers ...answer) fact.Value[bool] {
		if a := r.agree(row, answers...); a.column != nil || spoken {
			return fact.Set(a.yes)
		}
		return fact.Value[bool]{}
	}
	own := func(field Field, meaning Meaning, statusSpeaks bool) fact.Value[bool] {
		return flag(statusSpeaks || r.has(field), r.answer(row, field, meaning, MeansOccupied), answer{true, status[meaning]})
	}
	facts.Lockout = own(Lockout, MeansLockout, byStatus)
	facts.LockExempt = own(LockExempt, MeansExempt, byStatus && r.statusHasExempt)
	facts.Auction = own(Auction, MeansAuction, byStatus)

	rentable := r.answer(row, Rentable, MeansVacant, MeansUnrentable)
	if r.has(Rentable) && isBlank(r.cell(row, Rentable).Text) {
		rentable.column = r.by[Rentable][0]
		r.warn(row, rentable.column, "Blank is no, so this unit was read as unrentable.")
	}
	facts.Unrentable = flag(byStatus || r.has(Unrentable),
		r.answer(row, Unrentable, MeansUnrentable, MeansVacant), rentable.not(), answer{true, status[MeansUnrentable]})
}
