package rentroll

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/sheet"
)

var (
	// scientific is what a spreadsheet makes of a long run of digits: 1.23457E+11.
	scientific = regexp.MustCompile(`^\d(?:[.,]\d+)?[eE]\+\d+$`)
	// numberFormatted is a run of digits that a spreadsheet shows as a quantity: 900,001 or 900001.00.
	numberFormatted = regexp.MustCompile(`^(\d+|\d{1,3}(?:[,. ]\d{3})+)(?:[.,]00?)?$`)
	pointZero       = regexp.MustCompile(`^\d+\.0$`)
	formulaError    = whole(`#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|ERROR!|NV|WERT!|BEZUG!|#{2,})`)
	splitAmount     = regexp.MustCompile(`^\D{0,3}[1-9]\d{0,2},\d{3}(?:\.\d\d)?\)?$`)
	severalUnits    = regexp.MustCompile(`\d ?(?:[,;&]| and ) ?\S*\d`)
	// noCode matches the folded form of what stands in for an id or a serial number, such as "?" or "T.B.D.".
	noCode = whole(`0*|x{2,}|tb[acd]|unknown|unassigned|pending|new|nan|vacant`)
)

const roundedAway = "The spreadsheet has rounded this number. Format the column as text, and enter it again."

func (r *reader) readRows() {
	// A program that holds names as floats writes every one of them as 101.0.
	floats := len(r.units) > 0 && !r.Export &&
		!slices.ContainsFunc(r.units, func(row sheet.Row) bool { return !pointZero.MatchString(r.cell(row, Unit).Text) })
	if floats {
		r.note("Every unit name ends in .0, which was taken off.")
	}
	listed := newListing(r)
	for _, row := range r.units {
		if !r.intact(row) {
			continue
		}
		unit, stands := r.readRow(row, r.status(row))
		if floats {
			unit.Unit = strings.TrimSuffix(unit.Unit, ".0")
		}
		listed.add(row, unit, stands)
	}
	listed.checkLocks()
	r.Warnings = slices.DeleteFunc(r.Warnings, func(w Remark) bool { return listed.overruled[w.Row] })
}

// intact reports whether a row's cells are values, each under its own heading.
func (r *reader) intact(row sheet.Row) bool {
	before := len(r.Problems)
	for i := range r.Columns {
		c := &r.Columns[i]
		switch cell := row.At(c.Index); {
		case r.heading.Fields > 0 && c.Index >= r.heading.Fields && cell.Text != "" && !c.Chosen:
			r.problem(row, c, "This value has no heading, so the row's values may have slipped. Put quotation marks round any value that holds the separator, or give the column a heading.")
		case c.Field == Balance && row.Fields > r.heading.Fields && r.heading.Fields > 0 && splitAmount.MatchString(cell.Text+","+row.At(c.Index+1).Text):
			r.problem(row, c, "The row has more values than there are headings, and this amount seems to be cut at its comma. Put quotation marks round it.")
		case c.Field == Ignored || c.Field == Phone || c.Field == Email || c.Field == Size || c.Field == GateCode:
		case (c.Field == Rent || c.Field == Period) && !r.mapping.StartRent:
		case cell.Kind == sheet.Long:
			r.problem(row, c, "This is longer than the limit of %d characters.", sheet.MaxCellLength)
		case cell.Kind == sheet.Broken || formulaError.MatchString(cell.Text):
			r.problem(row, c, "This is a spreadsheet error and not a value. Mend it in the spreadsheet, and save again.")
		}
	}
	return len(r.Problems) == before
}

func (r *reader) readRow(row sheet.Row, status rowStatus) (unit Row, stands standing) {
	unit = Row{Number: row.Number, Unit: r.unitName(row), LockSerial: r.code(row, LockSerial), GateCode: r.gateCode(row)}
	if zone := r.line(row, Zone); !isDash(zone) {
		unit.Zone = zone
	}
	facts := &unit.Facts
	if r.has(MoveIn) {
		facts.MoveIn = fact.Set(r.date(row, r.by[MoveIn][0]))
	}
	facts.Occupied, unit.Tenant, stands = r.readTenancy(row, status, facts.MoveIn.Or(civil.Date{}))
	r.readFlags(row, status, facts)
	if r.has(PaidThrough) {
		facts.PaidThrough = fact.Set(r.date(row, r.by[PaidThrough][0]))
	}
	if r.has(Balance) {
		facts.Balance = fact.Set(r.balance(row, facts.Occupied.Or(true)))
	}
	unit.Rent, unit.Size = r.terms(row, facts.Occupied.Or(true)), r.size(row)
	if c := status[MeansLate]; c != nil && (!r.has(Balance) || !r.has(PaidThrough)) {
		r.note("%q locks nobody out by itself: that takes a balance and a paid-through date. To lock those tenants out, say that it means locked out.", row.At(c.Index).Text)
	}
	if !unit.Tenant.IsZero() {
		r.warnIfCutShort(row)
	}
	return unit, stands
}

// warnIfCutShort catches a tenant's line that ends early, as the last line of a broken download does.
func (r *reader) warnIfCutShort(row sheet.Row) {
	for i := range r.Columns {
		if c := &r.Columns[i]; row.Fields > 0 && c.Index >= row.Fields && !slices.Contains([]Field{Ignored, Rent, Period, Size}, c.Field) {
			r.warn(row, c, "The row ends before this column, so the rest was read as blank.")
			return
		}
	}
}

func (r *reader) unitName(row sheet.Row) string {
	c := r.by[Unit][0]
	switch cell := row.At(c.Index); {
	case cell.Kind == sheet.Date:
		r.problem(row, c, "The spreadsheet has turned this unit's name into a date. Format the column as text, and type the name again.")
	case r.Export:
		return r.line(row, Unit)
	case scientific.MatchString(cell.Text):
		r.problem(row, c, roundedAway)
	case severalUnits.MatchString(cell.Text):
		r.warn(row, c, "This was read as the name of one unit. If it is several, give each its own row.")
	}
	return width.Fold.String(r.line(row, Unit))
}

// cell returns the row's value for a field, which is blank if no column holds it.
func (r *reader) cell(row sheet.Row, field Field) sheet.Cell {
	if columns := r.by[field]; len(columns) > 0 {
		return row.At(columns[0].Index)
	}
	return sheet.Cell{}
}

// line reads a name.
func (r *reader) line(row sheet.Row, field Field) string {
	line, err := text.Line(r.cell(row, field).Text, text.MaxLength)
	if err != nil {
		r.problem(row, r.by[field][0], "%s.", upperFirst(err.Error()))
	}
	return line
}

// code reads an id or a serial number. A stand-in is none: as an id, it would give strangers each other's keys.
func (r *reader) code(row sheet.Row, field Field) string {
	code := r.line(row, field)
	if scientific.MatchString(code) {
		r.problem(row, r.by[field][0], roundedAway)
	}
	if r.Export {
		return code
	}
	if code = bareDigits(code); isBlank(code) || noCode.MatchString(text.Fold(code)) {
		return ""
	}
	return code
}

// bareDigits takes a spreadsheet's number format off an id or a phone.
func bareDigits(s string) string {
	s = width.Fold.String(s)
	if parts := numberFormatted.FindStringSubmatch(text.Tidy(s)); parts != nil {
		return text.Fold(parts[1])
	}
	return s
}
