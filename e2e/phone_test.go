package e2e

import "testing"

// inSight is true if an element lies whole on the screen, and above a dialog's buttons.
func inSight(selector string) string {
	return `(() => {
		const box = document.querySelector("` + selector + `")?.getBoundingClientRect();
		const floor = document.querySelector("dialog[open] .dialog-foot")?.getBoundingClientRect().top ?? innerHeight;
		return box?.height > 0 && box.top >= 0 && box.bottom <= floor && box.left >= 0 && box.right <= innerWidth;
	})()`
}

func TestOnAPhoneWhatMattersIsInSight(t *testing.T) {
	o := openFilledOffice(t)
	b := o.Browser().Phone()
	b.Visit("/units").Wait(inSight("tr[data-unit]:nth-child(3)"))
	b.Visit("/units?state=none").Wait(inSight(".tabs [aria-current]"))

	b.Visit(o.unit("A1").URL.Path).Press("Lock out").Wait(inSight("dialog .impact")).Wait(`document.activeElement.value === "lockout"`).Press("Cancel")
	b.Press("Edit facts").Set("balance_due", "300").Set("paid_through_date", "2026-01-31").Press("Save").Wait(inSight("dialog .impact"))
}
