package dashboard

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"github.com/a-h/templ"

	"hasp/internal/base/civil"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/manage/billing"
	"hasp/views/books"
	"hasp/views/impact"
	"hasp/views/ui"
	"hasp/web/request"
)

func readRows(values url.Values) (rows []billing.Row) {
	for i, who := range values["who"] {
		cell := func(name string) string {
			if i < len(values[name]) {
				return values[name][i]
			}
			return ""
		}
		rows = append(rows, billing.Row{Who: who, Amount: cell("amount"), Method: cell("method"), Reference: cell("reference"), ReceivedOn: cell("received_on")})
	}
	return rows
}

func (d *Dashboard) takePayments(v *visit) error {
	units, err := d.Billing.Rented(v.ctx, v.actor, v.location)
	if err != nil {
		return err
	}
	status := http.StatusOK
	grid := books.Grid{
		At: v.location, Today: civil.Of(d.DB.Now(), v.location.Policy.Zone), Payers: billing.Payers(units),
		Token: cmp.Or(v.r.PostForm.Get("token"), crypt.NewToken()), Typed: readRows(v.r.PostForm),
	}
	if v.posted() && !v.r.PostForm.Has("check") {
		taken, err := d.Billing.Take(v.ctx, v.actor, v.location.ULID, v.r.PostForm.Get("token"), grid.Typed)
		if err == nil && taken.Impact == nil {
			return v.finishAt(books.SlipURL(v.location, taken.Deposit), "These payments are recorded, once.")
		} else if err == nil {
			return v.finishAt(books.SlipURL(v.location, taken.Deposit), "Recorded %s. %s", text.Count(len(taken.Deposit.Payments), "payment"), impact.Summary(taken.Impact))
		}
		if !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.Conflict) {
			return err
		}
		grid.Refusal, _ = fault.As(err)
		if status = request.Status(grid.Refusal.Kind); grid.Refusal.Code == fault.CodeStale {
			grid.Token = crypt.NewToken()
		}
	}
	if grid.Takings, err = d.Billing.Check(v.ctx, v.actor, v.location.ULID, grid.Typed[:min(len(grid.Typed), billing.MaxRows)]); err != nil {
		return err
	}
	return v.renderStatus(status, books.TakePayments(grid))
}

// checkPayments answers the grid as it is typed, with all but its fields.
func (d *Dashboard) checkPayments(v *visit) (err error) {
	grid := books.Grid{At: v.location, Typed: readRows(v.r.PostForm)}
	if grid.Takings, err = d.Billing.Check(v.ctx, v.actor, v.location.ULID, grid.Typed); err != nil {
		return err
	}
	return v.render(books.Checked(grid))
}

func (d *Dashboard) showDeposit(v *visit) error {
	deposit, err := d.Ledgers.Deposit(v.ctx, v.actor, v.location, v.param("deposit"))
	if err != nil {
		return err
	}
	return v.render(books.Slip(v.location, deposit))
}

func (d *Dashboard) bouncePayment(v *visit) error {
	deposit, err := d.Ledgers.Deposit(v.ctx, v.actor, v.location, v.param("deposit"))
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(cmp.Or(v.query("payment"), "1")) // none is numbered zero
	bounce := billing.Bounce{Location: v.location.ULID, Deposit: deposit.ULID, Payment: number}
	preview, err := d.Billing.PreviewBounce(v.ctx, v.actor, bounce)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component {
		return books.Bounce(f, v.location, deposit, deposit.Payments[number-1], preview)
	}
	return v.serveForm(nil, view, func(f *form) error {
		bounce.Note = f.text("note")
		plan, err := d.Billing.Bounce(v.ctx, v.actor, bounce)
		if err != nil {
			return err
		}
		return v.finish(books.SlipURL(v.location, deposit), "The payment is reversed. %s", impact.Summary(plan))
	})
}
