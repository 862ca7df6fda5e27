package dashboard

import (
	"net/url"
	"strconv"

	"hasp/internal/report/search"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/civil"
	"hasp/internal/base/contact"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	unitview "hasp/views/unit"
)

func (d *Dashboard) tenancyRoutes(r chi.Router) {
	d.allowForm(r, "/units/{unit}/facts", permission.Manage, d.withUnit(d.editFacts))
	d.allowForm(r, "/units/{unit}/move-in", permission.Manage, d.withUnit(d.moveIn))
	d.allowForm(r, "/units/{unit}/move-out", permission.Manage, d.confirmAbout(unit.MoveOut(), unitview.MovingOut, "Moved out."))
}

func (d *Dashboard) editFacts(v *visit, u *units.Detail) error {
	return d.serveUnitForm(v, u, unitForm{
		initial: factValues(u), edits: true, view: unitview.Facts, done: "Saved.",
		read: func(f *form) unit.Action {
			update := readMoneyAndDates(f)
			// An unticked box is not sent, so silence means no wherever the box was offered.
			if u.EditableFacts.Has(fact.Lockout) || f.Has("pms_lockout") {
				update.Lockout = fact.Set(f.checked("pms_lockout"))
			}
			if u.EditableFacts.Has(fact.LockExempt) || f.Has("pms_lock_exempt") {
				update.LockExempt = fact.Set(f.checked("pms_lock_exempt"))
			}
			return unit.EditFacts(update)
		},
	})
}

func (d *Dashboard) moveIn(v *visit, u *units.Detail) error {
	tenants, err := v.tenantChoices("tenant", search.Choosing{})
	if err != nil {
		return err
	}
	alike, err := v.tenantsLikeTyped()
	if err != nil {
		return err
	}
	initial := url.Values{"move_in_date": {civil.Of(u.Now, u.Place.Zone).String()}}
	if u.Occupied && u.TenantID == 0 {
		initial = factValues(u) // the tenancy exists, and only its tenant is missing
	}
	return d.serveUnitForm(v, u, unitForm{
		initial: initial, edits: true, live: true, done: "Moved in.", finish: d.welcome,
		view: func(f unitview.Form) templ.Component { return unitview.MoveIn(f, tenants, alike) },
		read: func(f *form) unit.Action {
			var details fact.Details
			if f.text("tenant") == "" {
				details = readPerson(f, u.Place.Country)
			}
			return withRent(f, unit.MoveIn(f.text("tenant"), details, readMoneyAndDates(f)))
		},
	})
}

// tenantsLikeTyped returns the tenants on file who have the phone, or else the whole name, that a form gives for a new one.
func (v *visit) tenantsLikeTyped() ([]domain.ListedTenant, error) {
	f := &form{Values: v.heldOr(nil)}
	var clues []string
	if _, err := contact.ParsePhone(f.text("phone"), v.location.Country); err == nil && f.text("phone") != "" {
		clues = append(clues, f.text("phone"))
	}
	if f.text("first_name") != "" && f.text("last_name") != "" {
		clues = append(clues, f.text("first_name")+" "+f.text("last_name"))
	}
	for _, clue := range clues {
		if found, err := v.d.Search.Choices(v.ctx, v.actor, search.Choosing{At: v.location, Typed: clue}); err != nil || len(found.Tenants) > 0 {
			return found.Tenants, err
		}
	}
	return nil, nil
}

func factValues(unit *units.Detail) url.Values {
	return url.Values{
		"move_in_date": {unit.MoveIn.String()}, "balance_due": {unit.Balance.String()}, "paid_through_date": {unit.PaidThrough.String()},
		"pms_lockout": {strconv.FormatBool(unit.Lockout)}, "pms_lock_exempt": {strconv.FormatBool(unit.LockExempt)},
	}
}

// readMoneyAndDates mentions each of the fields that the form has. A blank one is cleared.
func readMoneyAndDates(f *form) (update fact.Update) {
	if f.Has("move_in_date") {
		update.MoveIn = fact.Set(f.date("move_in_date"))
	}
	if f.Has("balance_due") {
		update.Balance = fact.Set(f.money("balance_due"))
	}
	if f.Has("paid_through_date") {
		update.PaidThrough = fact.Set(f.date("paid_through_date"))
	}
	return update
}

func readPerson(f *form, country string) fact.Details {
	first, last := f.line("first_name"), f.line("last_name")
	if f.text("first_name")+f.text("last_name") == "" {
		f.problems.Add("first_name", "Give the tenant a name.")
	}
	return fact.Details{
		FirstName: fact.Set(first), LastName: fact.Set(last),
		Phone: fact.Set(parseField(f, "phone", func(typed string) (string, error) { return contact.ParsePhone(typed, country) })),
		Email: fact.Set(parseField(f, "email", contact.ParseEmail)),
	}
}
