package dashboard

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
	"hasp/views/books"
	"hasp/views/impact"
	"hasp/views/ui"
)

func readRepricing(f *form) billing.Repricing {
	r := billing.Repricing{To: readTerms(f), From: f.date("from")}
	if strings.HasSuffix(f.text("by"), "%") {
		r.Percent = parseField(f, "by", rent.ParsePercent)
	} else {
		r.Amount = f.money("by")
	}
	return r
}

// changeRents reprices all of a location's units, or all of one size.
func (d *Dashboard) changeRents(v *visit) error {
	units, err := d.Billing.Rented(v.ctx, v.actor, v.location)
	if err != nil {
		return err
	}
	units = slices.DeleteFunc(units, func(u domain.ListedUnit) bool { return u.Billing.Rent.IsZero() })
	return d.serveRepricing(v, nil, units, func(f *form) (ulids []string) {
		for _, u := range units {
			if size := f.text("size"); size == "" || size == u.Size {
				ulids = append(ulids, u.ULID)
			}
		}
		return ulids
	})
}

// serveRepricing changes the rents of the chosen units. Offered are those that a size may choose among.
func (d *Dashboard) serveRepricing(v *visit, initial url.Values, offered []domain.ListedUnit, chosen func(*form) []string) error {
	action := func(f *form) unit.Action {
		r := readRepricing(f)
		r.SkipUnpriced = true
		return billing.Reprice(r)
	}
	values, preview, err := v.previewed(initial, func(f *form) (*domain.Impact, error) {
		return d.Units.PreviewMany(v.ctx, v.actor, chosen(f), action(f))
	})
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return books.ChangeRents(f, v.location, offered, preview) }
	return v.serveForm(values, view, func(f *form) error {
		reprice := action(f)
		if (f.text("by") == "") == (f.text("rent") == "") {
			f.problems.Add("by", "Give either a change or a new rent.")
		}
		if err := f.err(); err != nil {
			return err
		}
		all, err := d.Units.DoMany(v.ctx, v.actor, chosen(f), reprice, f.mentioned("digest"))
		if err != nil {
			return err
		}
		return v.finish(books.URL(v.location), "Changed the rent of %s.", text.Count(all.Counts().Changed, "unit"))
	})
}

func (d *Dashboard) startRents(v *visit) error {
	units, err := d.Billing.Rented(v.ctx, v.actor, v.location)
	if err != nil {
		return err
	}
	units = slices.DeleteFunc(units, func(u domain.ListedUnit) bool { return !u.Billing.Rent.IsZero() })
	shown := units[:min(len(units), billing.MaxRows)]
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return books.StartRents(f, v.location, shown, len(units)) }, func(f *form) error {
		terms := readEachRent(f, shown)
		if err := f.err(); err != nil {
			return err
		} else if len(terms) == 0 {
			return fault.Field("rent", "Enter a rent here, or beside at least one unit.")
		}
		ulids, action := slices.Collect(maps.Keys(terms)), billing.StartEach(terms)
		preview, err := d.Units.PreviewMany(v.ctx, v.actor, ulids, action)
		if err == nil {
			err = preview.RequireConfirmed(f.mentioned(impact.WarningField))
		}
		if err != nil {
			return err
		}
		all, err := d.Units.DoMany(v.ctx, v.actor, ulids, action, fact.Set(preview.Digest()))
		if err != nil {
			return err
		}
		return v.finishAt(books.URL(v.location), "Started the rent of %s. %s", text.Count(all.Counts().Changed, "unit"), impact.Summary(all))
	})
}

// readEachRent gives each unit its own rent, or else the one for all. A unit with neither is left out.
func readEachRent(f *form, units []domain.ListedUnit) map[string]rent.Terms {
	all, each := readTerms(f), map[string]rent.Terms{}
	for _, u := range units {
		terms, own := all, "rent-"+u.ULID
		if f.text(own) != "" {
			if terms.Rent = f.money(own); terms.Rent.IsNegative() {
				f.problems.Add(own, "A rent cannot be below zero.")
			}
		}
		if !terms.Rent.IsZero() {
			each[u.ULID] = terms
		}
	}
	return each
}
