package dashboard

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/manage/units"
	"hasp/views/impact"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

// unitForm is a form that does one action to a unit.
type unitForm struct {
	initial  url.Values
	foreseen *units.Action // what it will do, or might, if that is known before anything is typed
	view     func(unitview.Form) templ.Component
	read     func(*form) units.Action
	done     string                   // what to say afterwards, before which decisions changed
	caution  func(*apply.Plan) string // what to add after that, if anything
}

func (d *Dashboard) serveUnitForm(v *visit, unit *units.Detail, uf unitForm) error {
	var foreseen *apply.Plan
	if uf.foreseen != nil {
		var err error
		// A refusal is shown if the form is sent, when it can be acted on.
		if foreseen, err = d.Units.Preview(v.ctx, v.actor, unit.ULID, *uf.foreseen); err != nil && !fault.Is(err, fault.Conflict) {
			return err
		}
	}
	view := func(f *ui.Form, plan *apply.Plan) templ.Component {
		return uf.view(aboutUnit(f, unit, plan))
	}
	return v.serveWarned(uf.initial, foreseen, view, func(f *form) error {
		action := uf.read(f)
		if err := f.err(); err != nil {
			return err
		}
		plan, err := d.Units.Do(v.ctx, v.actor, unit.ULID, action, f.seenOfUnit())
		if err != nil {
			return err
		}
		if len(plan.Units) == 0 {
			return v.finish(unitview.URL(unit.ULID), "Nothing changed: %s was already that way.", unit.Name)
		}
		news := uf.done + " " + impact.Summary(plan)
		if uf.caution != nil {
			news += " " + uf.caution(plan)
		}
		return v.finish(unitview.URL(unit.ULID), "%s", strings.TrimSpace(news))
	})
}

// confirm serves an action that has no fields.
func (d *Dashboard) confirm(action units.Action, words unitview.Confirmation, done string) handler {
	return d.withUnit(func(v *visit, unit *units.Detail) error {
		return d.serveUnitForm(v, unit, unitForm{
			foreseen: &action, done: done,
			view: func(f unitview.Form) templ.Component {
				return unitview.Confirm(f, fmt.Sprintf(words.Title, unit.Name), words)
			},
			read: func(*form) units.Action { return action },
		})
	})
}

// aboutUnit makes a form one about a unit. Its token is the unit's version, since history says the rest.
func aboutUnit(f *ui.Form, unit *units.Detail, plan *apply.Plan) unitview.Form {
	return unitview.Form{Form: drawnFrom(f, strconv.FormatInt(unit.Version, 10)), Unit: unit, Plan: plan}
}

// seenOfUnit returns what a unit's form showed. A script may send the token as "version".
func (f *form) seenOfUnit() units.Seen {
	version, _ := strconv.ParseInt(cmp.Or(f.seen(), f.Get("version")), 10, 64)
	return units.Seen{Version: version, Warning: f.warning()}
}
