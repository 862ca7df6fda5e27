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
