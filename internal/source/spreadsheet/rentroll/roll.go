// Package rentroll makes sense of a facility's spreadsheet: which row holds the headings,
// what each column is, and what each unit's row says. It is pure, and it never guesses
// silently: what it assumes is a note, and what it cannot read is a problem.
package rentroll

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/source/spreadsheet/sheet"
)

// Roll is a file as it was understood. Its Rows may be imported only if it has no Problems.
type Roll struct {
	Sheet    string   // the sheet that was read, if the file is a workbook
	Sheets   []string // all the sheets that list units
	Export   bool     // it is Hasp's own, so names and ids are exactly as stored
	Columns  []Column
	Statuses []StatusWord
	Rows     []Row

	Problems []Remark // what stops the import
	Warnings []Remark // values that were left out or look wrong
	Skipped  []Remark // rows that are not units
	Notes    []string // what was assumed about the whole file
	// Twice holds an export's second rows for a unit name. Each is a problem unless two units do have that name.
	Twice []Remark

	// Whether some dates or amounts could be read two ways, and the file does not settle which.
	AsksDateOrder, AsksDecimalMark bool
	AsksSheet                      bool // several sheets could be the one that is meant
}

// NeedsMapping reports whether some problem waits on a person's word about a column or a status.
func (r *Roll) NeedsMapping() bool {
	return slices.ContainsFunc(r.Problems, func(p Remark) bool { return p.Mapping })
}

// HasNames reports whether some column holds tenants' names.
func (r *Roll) HasNames() bool {
	return slices.ContainsFunc(r.Columns, func(c Column) bool {
		return c.Field == Tenant || c.Field == FirstName || c.Field == LastName || c.Field == Company
	})
}

// Row is what the file says about one unit.
type Row struct {
	Number     int
	Unit       string
	Zone       string      // blank leaves the unit where it is
	LockSerial string      // blank leaves its lock alone
	Size       string      // blank leaves its size alone
	GateCode   domain.Code // blank leaves the tenant's alone
	Rent       rent.Terms
	Facts      fact.Update
	Tenant     Person
}

// Person is the tenant as one row gives them. What the row leaves blank is "".
type Person struct {
	ID, FirstName, LastName, Phone, Email string
}

// Name returns the whole name.
func (p Person) Name() string { return strings.TrimSpace(p.FirstName + " " + p.LastName) }

// IsZero reports whether the row says nothing of a tenant.
func (p Person) IsZero() bool { return p == Person{} }

// Remark is something to say about a cell, a row or a column.
type Remark struct {
	Row     int    // 0 if it is about no one row
	Column  string // its heading
	Value   string
	Message string // a sentence
	Mapping bool   // correcting the Mapping settles it, and the file need not change
}

// String writes the remark on one line, with its place.
func (r Remark) String() string {
	var place []string
	if r.Row > 0 {
		place = append(place, fmt.Sprintf("row %d", r.Row))
	}
	if r.Column != "" {
		place = append(place, fmt.Sprintf("column %q", r.Column))
	}
	if r.Value != "" {
		place = append(place, fmt.Sprintf("value %q", r.Value))
	}
	if len(place) == 0 {
		return r.Message
	}
	return upperFirst(strings.Join(place, ", ")) + ": " + r.Message
}

// Locale is where and when a file is read.
type Locale struct {
	Country string
	Today   civil.Date
}

// reader holds the state of one Read.
type reader struct {
	Roll
	layout
	mapping Mapping
	Locale
	by    map[Field][]*Column
	units []sheet.Row // the body, less the rows that were skipped

	sections        map[int]Meaning // by row number, for the units under a label such as "Future residents"
	statusHasExempt bool

	// By the cell's text, since a long file has few different ones.
	meanings map[string][]Meaning
	dates    map[string]writtenDate
}

// Read understands a file for a location. The error is for a file with nothing to
// show; faults that a person can see and mend are the Roll's Problems.
func Read(file sheet.File, mapping Mapping, locale Locale) (*Roll, error) {
	chosen, err := chooseLayout(file, mapping)
	if err != nil {
		return nil, err
	}
	r := &reader{
		Roll: Roll{Sheet: chosen.table.Name, Sheets: chosen.withUnits, Export: chosen.isExport()}, layout: chosen.layout, mapping: mapping, Locale: locale,
		sections: map[int]Meaning{}, meanings: map[string][]Meaning{}, dates: map[string]writtenDate{},
	}
	r.noteSource(file, chosen.rivals)
	if r.mapColumns(); r.has(Unit) {
		if r.findUnits(); len(r.units) > sheet.MaxRows {
			return nil, sheet.TooManyRows()
		}
		r.dropOwnCompany()
		r.noteGaps()
		r.settleDateOrders()
		r.settleDecimalMarks()
		r.listStatuses()
		r.readRows()
	}
	for _, remarks := range [][]Remark{r.Problems, r.Warnings, r.Skipped} {
		slices.SortStableFunc(remarks, func(a, b Remark) int { return cmp.Compare(a.Row, b.Row) })
	}
	roll := r.Roll // a copy, so that the file's cells can be freed
	return &roll, nil
}

func (r *reader) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

func (r *reader) problem(row sheet.Row, c *Column, format string, args ...any) {
	r.Problems = append(r.Problems, remarkOn(row, c, format, args...))
}

func (r *reader) warn(row sheet.Row, c *Column, format string, args ...any) {
	r.Warnings = append(r.Warnings, remarkOn(row, c, format, args...))
}

func remarkOn(row sheet.Row, c *Column, format string, args ...any) Remark {
	return Remark{Row: row.Number, Column: c.Heading, Value: clip(row.At(c.Index).Text), Message: fmt.Sprintf(format, args...)}
}

// clip shortens a value for quoting.
func clip(s string) string {
	const most = 80
	n := 0
	for at := range s {
		if n++; n > most {
			return s[:at] + "…"
		}
	}
	return s
}

func upperFirst(s string) string { return mapFirst(unicode.ToUpper, s) }
func lowerFirst(s string) string { return mapFirst(unicode.ToLower, s) }

func mapFirst(change func(rune) rune, s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(change(first)) + s[size:]
}
