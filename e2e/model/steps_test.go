package model

import (
	"fmt"
	"net/http"
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/hardware"
	"hasp/internal/manage/unit"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/store"
)

// gainers says who may gain a key by a step.
type gainers uint8

const (
	nobody    gainers = iota
	itsTenant         // the unit's, before or after
	anybody
)

type step struct {
	name  string
	gains gainers
	do    func(*world, domain.Unit) error
}

// surnames are unlike each other and any word on a page.
var surnames = []string{"Quillon", "Vantrease", "Okonkwo", "Brzezinski", "Harbuckle", "Ystad", "Pellegrino"}

func (w *world) person() (surname, phone string) {
	n := w.IntN(len(surnames))
	return surnames[n], fmt.Sprint("+1202555014", n)
}

func (w *world) amount() money.Amount { return money.FromCents(int64(1+w.IntN(40)) * 700) }

func acts(name string, gains gainers, action func(*world, domain.Unit) unit.Action) step {
	return step{name, gains, func(w *world, u domain.Unit) error {
		_, err := w.Units.Do(w.T.Context(), w.admin, u.ULID, action(w, u), unit.Seen{})
		return err
	}}
}

func always(name string, gains gainers, action unit.Action) step {
	return acts(name, gains, func(*world, domain.Unit) unit.Action { return action })
}

func enters(kind rent.Kind, gains gainers) step {
	return acts(string(kind), gains, func(w *world, _ domain.Unit) unit.Action {
		return billing.Record(billing.Entry{Kind: kind, Amount: w.amount()})
	})
}

func overrides(kind access.OverrideKind, gains gainers) step {
	return acts(string(kind), gains, func(w *world, _ domain.Unit) unit.Action {
		until := pick(w, []time.Time{{}, w.Clock.Now().Add(time.Hour), w.Clock.Now().Add(100 * time.Hour)})
		return unit.SetOverride(access.Override{Kind: kind, Until: until}, "A note")
	})
}

var moveIn = acts("move in", itsTenant, func(w *world, _ domain.Unit) unit.Action {
	surname, phone := w.person()
	details, known := fact.Details{LastName: fact.Set(surname), Phone: fact.Set(phone)}, ""
	if w.IntN(2) == 0 {
		known = pick(w, w.tenants()).ULID
	}
	action := unit.MoveIn(known, details, fact.Update{MoveIn: fact.Set(w.day(20, 5))})
	if w.IntN(4) == 0 {
		return action
	}
	return billing.WithRent(action, billing.FirstRent{Terms: rent.Terms{Rent: money.MustParse("84"), Period: pick(w, rent.Periods)}, Paid: w.amount()})
})

var steps = []step{
	moveIn, moveIn, moveIn,
	enters(rent.Payment, itsTenant), enters(rent.Payment, itsTenant), enters(rent.Charge, nobody),
	overrides(access.ExemptOverride, itsTenant), overrides(access.LockoutOverride, nobody),
	always("remove the override", itsTenant, unit.RemoveOverride()),
	always("move out", itsTenant, unit.MoveOut()), // a debt that locked their other units goes with it
	always("undo the move-out", itsTenant, unit.UndoMoveOut()),
	always("stop the rent", nobody, billing.Stop()),
	always("re-evaluate", nobody, unit.ReEvaluate()),
	always("archive", itsTenant, unit.Archive()), always("restore", itsTenant, unit.Restore()), always("restore", itsTenant, unit.Restore()),
	always("unpair the lock", itsTenant, unit.UnpairLock()),
	acts("pair a lock", itsTenant, func(w *world, u domain.Unit) unit.Action { return w.Units.PairLock("L-" + u.Name) }),
	acts("change zone", itsTenant, func(w *world, _ domain.Unit) unit.Action { return unit.SetZone(pick(w, w.hardware().Zones).ULID) }),
	acts("correct the balance", itsTenant, func(w *world, _ domain.Unit) unit.Action {
		return unit.EditFacts(fact.Update{Balance: fact.Set(w.amount())})
	}),
	acts("reverse a payment", nobody, func(w *world, u domain.Unit) unit.Action { return billing.Reverse(w.payment(&u), "") }),
	{"transfer", itsTenant, (*world).transfer}, {"transfer", itsTenant, (*world).transfer},
	{"settle", nobody, (*world).settle},
	{"merge", nobody, (*world).merge},
	{"import", anybody, (*world).importRow},
	{"push", anybody, (*world).push},
	{"switch source", nobody, (*world).switchSource}, {"switch source", nobody, (*world).switchSource},
	{"rewire a gate", anybody, (*world).rewire},
	{"wait", anybody, func(w *world, _ domain.Unit) error {
		w.Advance(time.Duration(1+w.IntN(15*24)) * time.Hour)
		return nil
	}},
}

// payment returns the number of one of a ledger's payments, or zero.
func (w *world) payment(u *domain.Unit) int {
	var numbers []int
	for _, e := range read(w, func(tx *store.Tx) ([]rent.Entry, error) { return tx.WholeLedger(u) }) {
		if e.Kind == rent.Payment {
			numbers = append(numbers, e.Number)
		}
	}
	return pick(w, numbers)
}

func (w *world) transfer(u domain.Unit) error {
	_, err := w.Units.Transfer(w.T.Context(), w.admin, u.ULID, unit.Transfer{To: pick(w, w.units()).Name, LastDay: w.day(0, 20)}, unit.Seen{})
	return err
}

func (w *world) settle(domain.Unit) error {
	t := pick(w, w.formerTenancies())
	settlement := billing.Settlement{Kind: pick(w, []rent.Kind{rent.Payment, rent.WriteOff, rent.Reversal}), Amount: money.MustParse("7")}
	if t.Ended() {
		settlement.Reverses = w.payment(t.AsUnit())
	}
	_, err := w.Billing.Settle(w.T.Context(), w.admin, t.ULID, settlement)
	return err
}

func (w *world) merge(domain.Unit) error {
	duplicate, kept := pick(w, w.tenants()).ULID, pick(w, w.tenants()).ULID
	preview, err := w.Tenants.PreviewMerge(w.T.Context(), w.admin, duplicate, kept)
	if err == nil {
		_, err = w.Tenants.Merge(w.T.Context(), w.admin, duplicate, kept, preview.Digest())
	}
	return err
}

func (w *world) importRow(u domain.Unit) error {
	surname, phone := w.person()
	roll := fmt.Sprintf("unit,tenant,phone,balance_due,paid_through_date\n%s,%s,%s,%s,%s\n", u.Name, surname, phone, w.amount(), w.day(10, 20))
	request := importer.Request{Location: w.at, FileName: "roll.csv", Content: []byte(roll)}
	_, err := w.Imports.Import(w.T.Context(), w.admin, request, importer.Confirmation{ReplaceTenants: true})
	return err
}

func (w *world) push(u domain.Unit) error {
	surname, phone := w.person()
	item := fmt.Sprintf(`{"units": [{"crm_unit_id": %q, "unit_name": %[1]q, "occupied": true, "pms_tenant_id": %q, "tenant": {"last_name": %[2]q, "phone": %q},
		"balance_due": %s, "paid_through_date": "%s"}]}`, u.Name, surname, phone, w.amount(), w.day(10, 20))
	w.partner.Send("PATCH /units", item).Is(http.StatusOK)
	return nil
}

func (w *world) switchSource(domain.Unit) error {
	if _, err := w.Sync.Disconnect(w.T.Context(), w.admin, w.at.ULID, domain.Push); err != nil {
		return err
	}
	return w.Sync.AllowPush(w.T.Context(), w.admin, w.at.ULID)
}

func (w *world) hardware() hardware.Site {
	site, err := w.Hardware.Site(w.T.Context(), w.admin, w.at.ULID)
	w.Must(err)
	return site
}

func (w *world) edit(edit hardware.Edit) error {
	_, err := w.Hardware.Do(w.T.Context(), w.admin, w.at.ULID, edit, fact.Value[string]{})
	return err
}

func (w *world) rewire(domain.Unit) error {
	site := w.hardware()
	point := pick(w, site.EntryPoints)
	details := hardware.EntryPointDetails{Name: point.Name, Type: point.Type, Serial: pick(w, []string{"", point.Name, point.Name, point.Name})}
	for _, zone := range site.Zones {
		if w.IntN(4) > 0 {
			details.Zones = append(details.Zones, zone.ULID)
		}
	}
	return w.edit(w.Hardware.SaveEntryPoint(point.ULID, details, ""))
}
