package gatesync

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"time"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// collectedPrecision is how stale the time of the last fetch may be, so that polling does not cost a write each time.
const collectedPrecision = time.Minute

// Listed is one code that should open a keypad now.
type Listed struct {
	domain.Want
	Through []domain.Zone // each with its hours
}

// Kind says whose the code is: a tenant's, or a kind of pass's.
func (l *Listed) Kind() string { return cmp.Or(string(l.Pass), "tenant") }

// Collect returns every code that should open a keypad now. If the keypad is kept from this list, that confirms them.
// The caller checks the right to read codes.
func (s *Service) Collect(ctx context.Context, scope domain.Scope, ulid string) (codes []Listed, err error) {
	var unrecorded bool
	read := func(tx *store.Tx, write bool) error {
		k, err := tx.Keypad(scope, ulid)
		if err != nil {
			return err
		}
		placements, err := tx.Placements(k.ID)
		if err != nil {
			return err
		}
		zones, err := tx.Zones(k.LocationID)
		codes = listOf(placements, zones, tx.Now)
		differing := slices.DeleteFunc(placements, func(p domain.Placement) bool { return !p.Differs() })
		unrecorded = k.Link == domain.ByList && (len(differing) > 0 || tx.Now.Sub(k.CheckedAt).Abs() >= collectedPrecision)
		if err != nil || !write || !unrecorded {
			return err
		}
		return cmp.Or(confirm(tx, &k, differing...), tx.BumpRevision(k.LocationID))
	}
	if err = s.db.Read(ctx, func(tx *store.Tx) error { return read(tx, false) }); err == nil && unrecorded {
		err = s.db.Write(ctx, func(tx *store.Tx) error { return read(tx, true) })
	}
	return codes, err
}

func listOf(placements []domain.Placement, zones []domain.Zone, now time.Time) (codes []Listed) {
	for i := range placements {
		if want := placements[i].Want; want.Opens && (want.Until.IsZero() || now.Before(want.Until)) {
			codes = append(codes, Listed{want, slices.DeleteFunc(slices.Clone(zones), func(z domain.Zone) bool { return !slices.Contains(want.Zones, z.ID) })})
		}
	}
	return codes
}

// WriteCSV writes a list of codes. Blank hours are all day.
func WriteCSV(w io.Writer, codes []Listed) error {
	rows := [][]string{{"code", "name", "kind", "units", "until", "access_hours"}}
	for i := range codes {
		c, until := &codes[i], ""
		if !c.Until.IsZero() {
			until = c.Until.UTC().Format(time.RFC3339)
		}
		rows = append(rows, []string{c.Code.Digits(), text.GuardFormula(c.Name), c.Kind(), text.GuardFormula(strings.Join(c.Units, ";")), until, hoursText(c.Through)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func hoursText(zones []domain.Zone) string {
	var spans []string
	for _, zone := range zones {
		if zone.AccessStart == "" {
			return ""
		}
		spans = append(spans, zone.AccessStart+"-"+zone.AccessEnd)
	}
	slices.Sort(spans)
	return strings.Join(slices.Compact(spans), ";")
}

// EntryPoints returns the entry points of some locations, which the caller may see.
func (s *Service) EntryPoints(ctx context.Context, scope domain.Scope, at domain.LocationRef, page domain.Page) (points []domain.Placed[domain.EntryPoint], total int, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		only, err := tx.FindLocation(scope, at)
		if err != nil {
			return err
		}
		if only.ID != 0 {
			scope = only.Scope()
		}
		points, total, err = tx.ListEntryPoints(scope, page)
		return err
	})
	return points, total, err
}
