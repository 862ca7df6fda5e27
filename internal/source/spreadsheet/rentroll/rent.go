package rentroll

import (
	"cmp"
	"regexp"

	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/source/spreadsheet/sheet"
)

// periodWords match the folded form of a cell.
var periodWords = map[rent.Period]*regexp.Regexp{
	rent.Monthly:    whole(`(per|a|every|1|calendar)?(month(ly)?|mo|mth|m)|pcm|monatlich|mensual|mensuel`),
	rent.FourWeekly: whole(`(per|every)?((four|4)(weeks?|weekly|wks?|w)|28days?)`),
	rent.Weekly:     whole(`(per|a|every|1)?(week(ly)?|wk|w)|pw|7days?`),
}

var periodInHeading = regexp.MustCompile(`(four|4)weekly|28day|week`)

// terms reads a tenant's rent. Until rents are asked for, what is wrong with them stops nothing.
func (r *reader) terms(row sheet.Row, occupied bool) (terms rent.Terms) {
	if !r.has(Rent) || !occupied || isBlank(r.cell(row, Rent).Text) {
		return terms
	}
	if problems, warnings := r.Problems, r.Warnings; !r.mapping.StartRent {
		defer func() { r.Problems, r.Warnings = problems, warnings }()
	}
	c := r.by[Rent][0]
	if terms.Rent = r.amount(row, c, true); terms.Rent.IsNegative() {
		r.problem(row, c, "A rent cannot be below zero.")
	}
	if !terms.Rent.IsPositive() {
		return rent.Terms{}
	}
	word := cmp.Or(text.Fold(r.cell(row, Period).Text), periodInHeading.FindString(c.Key), "month")
	for period, words := range periodWords {
		if words.MatchString(word) {
			terms.Period = period
			return terms
		}
	}
	r.problem(row, r.by[Period][0], "Rent can be charged monthly, four-weekly or weekly.")
	return rent.Terms{}
}

// settleRentMark reads rents as their own column shows, and else like the balances. They never decide how those are read.
func (r *reader) settleRentMark(otherwise money.DecimalMark) {
	for _, c := range r.by[Rent] {
		found := r.markEvidence(c)
		c.mark = cmp.Or(found.proven(), r.mapping.DecimalMark, otherwise)
	}
}

// size is only a label, so one that cannot be read is left out.
func (r *reader) size(row sheet.Row) string {
	cell := r.cell(row, Size)
	size, err := text.Line(cell.Text, text.MaxLength)
	if err != nil || cell.Kind == sheet.Broken || formulaError.MatchString(size) || !r.Export && isBlank(size) {
		return ""
	}
	return domain.TidySize(size)
}
