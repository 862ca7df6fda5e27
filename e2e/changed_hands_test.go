package e2e

import (
	"net/http"
	"testing"
)

func TestFormsLeftOpenDoNotReachTheNextTenant(t *testing.T) {
	o := openRentedOffice(t)
	o.Get("/money").Follow("Late fee").Submit("Save", "flat", "5")
	o.pass(40)
	withFee := o.unit("B204").Says("Late fee of $5.00")
	payment, pass := withFee.Follow("Record payment"), withFee.Follow("Give a guest a pass")
	reversal := withFee.Follow("The whole ledger").Follow("Reverse")

	o.unit("B204").Follow("Move out").Submit("Move out")
	o.unit("B204").Follow("Move in").Submit("Move in", "first_name", "Olu", "rent", "60", "paid", "60")
	for range 3 { // so that their ledger has every number that the last one had
		o.unit("B204").Follow("Record payment").Submit("Record payment", "amount", "1")
	}

	withFee.Submit("Waive").Expect(http.StatusConflict).Says("nothing was reversed")
	reversal.Submit("Reverse").Expect(http.StatusConflict).Says("nothing was reversed")
	payment.Submit("Record payment").Expect(http.StatusConflict).Says("Ines Varga was moved out, by", "Olu was moved in, by")
	pass.Submit("Give pass", "name", "Wren Guest").Expect(http.StatusConflict).Says("now rented to Olu")
	o.unit("B204").Lacks("Wren Guest").Follow("The whole ledger").Lacks("Reversed")
}

func TestMoneyFormsLeftOpenSayWhereTheTenancyWent(t *testing.T) {
	for _, c := range []struct {
		link, button string
		fields       []string
		says, inGrid string
	}{
		{"Move out", "Move out", nil, "Nobody rents B204 now. A former tenant's ledger is on their own page.", "Nobody rents B204 now"},
		{"Transfer to another unit", "Transfer", []string{"to", "B205"}, "Use their new unit.", "Use their new unit."},
		{"Archive", "Archive", nil, "Unit B204 is archived. Restore it first.", `"B204" is not a rented unit`},
	} {
		t.Run(c.button, func(t *testing.T) {
			o := openRentedOffice(t)
			unit, grid := o.unit("B204"), o.Get("/money").Follow("Take payments")
			payment, change, stop := unit.Follow("Record payment"), unit.Follow("Change rent"), unit.Follow("Stop rent")

			unit.Follow(c.link).Submit(c.button, c.fields...).Expect(http.StatusOK)

			payment.Submit("Record payment", "amount", "5").Expect(http.StatusConflict).Says(c.says)
			change.Submit("Change rent", "rent", "90").Expect(http.StatusConflict).Says(c.says)
			stop.Submit("Stop rent").Expect(http.StatusConflict).Says(c.says)
			grid.Submit("Save payments", "who", "B204", "amount", "5").Says("Nothing was saved", c.inGrid)
		})
	}
}
