package dashboard

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	"hasp/views/impact"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

// unitForm is a form that does one action to a unit.
type unitForm struct {
	initial  url.Values
	edits    bool         // the initial values are the unit's own, and not only a suggestion
	preview  *unit.Action // what it will do, or might, if that is known before anything is typed
	live     bool         // it previews itself as it is typed
	view     func(unitview.Form) templ.Component
	read     func(*form) unit.Action
	done     string                                                                    // what to say afterwards, before which decisions changed
	repeated string                                                                    // what to say if it changes nothing because it was sent before
	finish   func(v *visit, f *form, changed *domain.UnitChange, message string) error // in place of the usual toast
	caution  func(*domain.Impact) string                                               // what to add after that, if anything
}

func (d *Dashboard) serveUnitForm(v *visit, unit *units.Detail, uf unitForm) error {
	values, preview, err := d.previewUnitForm(v, unit, uf)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component {
		if uf.edits {
			keepUntouched(f, uf.initial)
		}
		return uf.view(aboutUnit(f, unit, preview))
	}
	return v.serveForm(values, view, func(f *form) error {
		action := uf.read(f)
		if err := f.err(); err != nil {
			return err
		}
		plan, err := d.Units.Do(v.ctx, v.actor, unit.ULID, action, f.seenOfUnit())
		if err != nil {
			return err
		}
		if len(plan.Units) == 0 && uf.repeated != "" {
			return v.finish(unitview.URL(unit.ULID), "%s", uf.repeated)
		}
		if len(plan.Units) == 0 {
			return v.finish(unitview.URL(unit.ULID), "Nothing changed: %s was already that way.", unit.Name)
		}
		message := uf.done + " " + impact.Summary(plan)
		if uf.caution != nil {
			message += " " + uf.caution(plan)
		}
		if uf.finish != nil {
			return uf.finish(v, f, plan.Results[0].Unit, strings.TrimSpace(message))
		}
		return v.finish(unitview.URL(unit.ULID), "%s", strings.TrimSpace(message))
	})
}

func (d *Dashboard) previewUnitForm(v *visit, u *units.Detail, uf unitForm) (url.Values, *domain.Impact, error) {
	if uf.live {
		return v.previewed(uf.initial, func(f *form) (*domain.Impact, error) { return d.Units.Preview(v.ctx, v.actor, u.ULID, uf.read(f)) })
	}
	if uf.preview == nil {
		return v.heldOr(uf.initial), nil, nil
	}
	plan, err := d.Units.Preview(v.ctx, v.actor, u.ULID, *uf.preview)
	if fault.Is(err, fault.Conflict) { // it is shown if the form is sent, when it can be acted on
		err = nil
	}
	return uf.initial, plan, err
}

// confirm serves an action that has no fields.
func (d *Dashboard) confirm(action unit.Action, words unitview.Confirmation, done string) handler {
	return d.confirmAbout(action, func(*units.Detail) unitview.Confirmation { return words }, done)
}

// confirmAbout is confirm, in words that depend on the unit.
func (d *Dashboard) confirmAbout(action unit.Action, word func(*units.Detail) unitview.Confirmation, done string) handler {
	return d.withUnit(func(v *visit, u *units.Detail) error {
		words := word(u)
		return d.serveUnitForm(v, u, unitForm{
			preview: &action, done: done,
			view: func(f unitview.Form) templ.Component {
				return unitview.Confirm(f, fmt.Sprintf(words.Title, u.Name), words)
			},
			read: func(*form) unit.Action { return action },
		})
	})
}

// aboutUnit makes a form one about a unit. Its token is the unit's version, since history says the rest.
func aboutUnit(f *ui.Form, unit *units.Detail, plan *domain.Impact) unitview.Form {
	return unitview.Form{Form: drawnFrom(f, strconv.FormatInt(unit.Version, 10)), Unit: unit, Plan: cmp.Or(f.Unconfirmed, plan)}
}

// seenOfUnit returns what a unit's form showed. A script may send the token as "version".
func (f *form) seenOfUnit() unit.Seen {
	version, _ := strconv.ParseInt(cmp.Or(f.seen(), f.Get("version")), 10, 64)
	return unit.Seen{Version: version, Warning: f.mentioned(impact.WarningField)}
}

// previewed returns what a form that previews itself holds, and what it would do with that.
// Such a form asks again with its fields in the URL. There is no plan while it would be refused.
func (v *visit) previewed(initial url.Values, preview func(*form) (*domain.Impact, error)) (url.Values, *domain.Impact, error) {
	f := &form{Values: v.heldOr(initial), currency: v.location.Currency()}
	plan, err := preview(f)
	if f.err() != nil || fault.Is(err, fault.Invalid) || fault.Is(err, fault.Conflict) {
		return f.Values, nil, nil //nolint:nilerr // a refusal is shown when the form is sent, not while it is being typed
	}
	return f.Values, plan, err
}
