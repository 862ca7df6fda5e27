// Package exporter writes a list of units as a spreadsheet that the importer reads back unchanged.
package exporter

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/sheet"
	"hasp/internal/store"
)

// pageSize is how many units are read in one transaction.
const pageSize = 200

// Export is a list of units that is ready to be written.
type Export struct {
	db       *store.DB
	ids      []domain.UnitID
	location domain.Location // zero when the list spans locations
	at       time.Time
}

// Prepare fixes which units are listed, and in what order. A unit that changes while the
// file is written is therefore neither lost nor repeated, whatever the list is sorted by.
// Any refusal comes now, before a byte is sent.
func Prepare(ctx context.Context, db *store.DB, actor permission.Actor, at domain.Location, filter domain.UnitFilter, order domain.UnitOrder) (Export, error) {
	if err := actor.Require(permission.Read); err != nil {
		return Export{}, err
	}
	if at.ID != 0 && !actor.Scope.Includes(at.CompanyID, at.ID) {
		return Export{}, fault.Missing("location")
	}
	if !order.Valid() {
		return Export{}, fault.New(fault.Invalid, "Units cannot be sorted by %q.", order)
	}
	return store.Reading(ctx, db, func(tx *store.Tx) (Export, error) {
		filter.Location = at.ID
		ids, err := tx.UnitIDs(actor.Scope, filter, order)
		return Export{db, ids, at, tx.Now}, err
	})
}

// FileName suggests a name such as maple-road-units-2026-06-15.csv.
func (e Export) FileName(format sheet.Format) string {
	today := civil.Of(e.at, cmp.Or(e.location.Policy.Zone, time.UTC))
	return strings.Join(append(text.Words(e.location.Name), "units", today.String()), "-") + "." + string(format)
}

// Write streams the units to w a page at a time. No transaction is open while it waits on w.
func (e Export) Write(ctx context.Context, w io.Writer, format sheet.Format) error {
	return sheet.Write(w, format, headings(columns), func(put func([]sheet.Cell) error) error {
		cells := make([]sheet.Cell, len(columns))
		for page := range slices.Chunk(e.ids, pageSize) {
			listed, err := store.Reading(ctx, e.db, func(tx *store.Tx) ([]domain.ListedUnit, error) { return tx.ListedUnitsByID(page) })
			if err != nil {
				return err
			}
			for i := range listed {
				for at, c := range columns {
					cells[at] = c.cell(&listed[i])
				}
				if err := put(cells); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// WriteTemplate writes the headings that a person fills in, with no rows.
func WriteTemplate(w io.Writer, format sheet.Format) error {
	typed := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.derived })
	return sheet.Write(w, format, headings(typed), func(func([]sheet.Cell) error) error { return nil })
}
