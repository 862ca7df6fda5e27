package dashboard

import (
	"slices"

	"github.com/a-h/templ"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
	"hasp/views/impact"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

type bulkAction struct {
	button unitview.BulkAction
	action unit.Action
}

const changeRent = "change-rent"

var bulkActions = []bulkAction{
	{unitview.BulkAction{Name: "re-evaluate", Label: "Re-evaluate"}, unit.ReEvaluate()},
	{unitview.BulkAction{Name: "auction", Label: "Mark for auction"}, unit.SetAuction(true)},
	{unitview.BulkAction{Name: "clear-auction", Label: "Clear auction", Rare: true}, unit.SetAuction(false)},
	{unitview.BulkAction{Name: "unrentable", Label: "Mark unrentable"}, unit.SetUnrentable(true)},
	{unitview.BulkAction{Name: "clear-unrentable", Label: "Clear unrentable", Rare: true}, unit.SetUnrentable(false)},
	{unitview.BulkAction{Name: changeRent, Label: "Change rent"}, billing.Reprice(billing.Repricing{})},
}

// bulkButtons returns those that the person may use.
func (v *visit) bulkButtons() (buttons []unitview.BulkAction) {
	for _, bulk := range bulkActions {
		if v.actor.Can(bulk.action.Needs()) && (bulk.button.Name != changeRent || v.features().KeepsBooks) {
			buttons = append(buttons, bulk.button)
		}
	}
	return buttons
}

func (d *Dashboard) actOnSelection(v *visit) error {
	values := v.values
	if v.posted() {
		values = v.r.PostForm
	}
	at := slices.IndexFunc(bulkActions, func(a bulkAction) bool { return a.button.Name == values.Get("do") })
	if at < 0 {
		return fault.New(fault.Invalid, "Select some units on the list, and choose what to do with them.")
	}
	bulk := bulkActions[at]
	if bulk.button.Name == changeRent {
		return d.serveRepricing(v, values, nil, func(*form) []string { return values["unit"] })
	}
	preview, err := d.Units.PreviewMany(v.ctx, v.actor, values["unit"], bulk.action)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return unitview.Selection(f, bulk.button, preview) }
	return v.serveForm(values, view, func(f *form) error {
		all, err := d.Units.DoMany(v.ctx, v.actor, values["unit"], bulk.action, f.mentioned("digest"))
		if err != nil {
			return err
		}
		return v.finish("/units", "%s of %s changed. %s", text.Number(all.Counts().Changed), text.Count(len(all.Results), "unit"), impact.Summary(all))
	})
}
