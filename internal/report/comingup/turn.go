package comingup

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/forecast"
	"hasp/internal/explain"
	"hasp/internal/store"
)

// Turn is one unit's coming loss or gain of access.
type Turn struct {
	Unit domain.ListedUnit
	Day  civil.Date
	forecast.Turn
	Payments []domain.Payment // the least that prevent a loss; none if money cannot
	Sentence string
	Call     domain.Note // the last to its tenant, if there was one lately
}

func (o *Outlook) listTurns(tx *store.Tx, scope domain.Scope) error {
	days := store.Days{First: o.Days[0].Date, Last: o.Days[len(o.Days)-1].Date}
	count := Day{Losing: o.Losing, Gaining: o.Gaining}
	if !o.Day.IsZero() {
		count = o.Days[o.Day.DaysSince(days.First)]
		days = store.Days{First: o.Day, Last: o.Day}
	}
	find := tx.UnitsGaining
	if o.Total = count.Gaining; o.List != Gaining {
		o.List, o.Total, find = Losing, count.Losing, tx.UnitsLosing
	}
	listed, err := find(scope, days, o.Page)
	if err != nil {
		return err
	}
	known := households{}
	for _, unit := range listed {
		turn, err := known.turnOf(tx, unit, o.List)
		if err != nil {
			return err
		}
		if turn.Coming() { // else it came a moment ago, and the clock is about to store that
			o.Turns = append(o.Turns, turn)
		}
	}
	return o.addCalls(tx)
}

// household is what has been worked out about one tenant, who may have many of a page's rows.
type household struct {
	domain.Household
	forecasts []forecast.Forecast
	debts     map[int64]*forecast.Debts // by the instant of a loss
}

type households map[domain.TenantID]*household

func (known households) of(tx *store.Tx, unit *domain.Unit) (*household, error) {
	if h := known[unit.TenantID]; h != nil && unit.TenantID != 0 {
		h.Subject = slices.IndexFunc(h.Units, func(u domain.Unit) bool { return u.ID == unit.ID })
		return h, nil
	}
	h, err := tx.HouseholdOf(*unit)
	if err != nil {
		return nil, err
	}
	known[unit.TenantID] = &household{h, h.Forecasts(tx.Now), map[int64]*forecast.Debts{}}
	return known[unit.TenantID], nil
}

func (h *household) paymentsToKeep(tx *store.Tx, loss time.Time) (_ []domain.Payment, err error) {
	at := loss.UnixMicro()
	if h.debts[at] == nil {
		if h.debts[at], err = h.DebtsAt(tx.Account, loss); err != nil {
			return nil, err
		}
	}
	return h.PaymentsOf(h.debts[at]), nil
}

func (known households) turnOf(tx *store.Tx, unit domain.ListedUnit, list List) (Turn, error) {
	household, err := known.of(tx, &unit.Unit)
	if err != nil {
		return Turn{}, err
	}
	ahead := household.forecasts[household.Subject]
	t := Turn{Unit: unit, Turn: ahead.Gain}
	if list == Losing {
		t.Turn = ahead.Loss
	}
	t.Day = t.Turn.Day(unit.Place.Zone)
	if list == Losing && t.Coming() {
		t.Payments, err = household.paymentsToKeep(tx, t.At)
	}
	t.Sentence = Say(unit, t.Turn, t.Payments, tx.Now)
	return t, err
}

// Say words a loss or gain: "B204 loses access on Saturday unless $84.00 is paid".
func Say(unit domain.ListedUnit, turn forecast.Turn, payments []domain.Payment, now time.Time) string {
	zone := unit.Place.Zone
	day := turn.Day(zone)
	when := explain.At(unit.Place).Day(day, civil.Of(now, zone))
	if !turn.At.Equal(day.Start(zone)) {
		when += turn.At.In(zone).Format(" at 3:04 pm MST")
	}
	switch {
	case turn.Outcome.Permitted():
		return fmt.Sprintf("%s gains access %s", unit.Name, when)
	case len(payments) > 0:
		return fmt.Sprintf("%s loses access %s unless %s", unit.Name, when, Paid(unit, payments))
	case turn.Outcome == access.Vacant:
		return fmt.Sprintf("%s loses access %s, as the tenant has moved to another unit", unit.Name, when)
	}
	return fmt.Sprintf("%s loses access %s, and a payment will not prevent it", unit.Name, when)
}

// maxNamed is the most payments that a sentence lists one by one.
const maxNamed = 4

// Paid words the payments that open a unit: "$84.00 is paid", or "$84.00 is paid on A1".
func Paid(unit domain.ListedUnit, payments []domain.Payment) string {
	if len(payments) > maxNamed {
		var total money.Amount
		for _, p := range payments {
			total = total.Add(p.Amount)
		}
		return explain.At(unit.Place).Money(total) + " is paid across " + text.Count(len(payments), "unit")
	}
	parts := make([]string, len(payments))
	for i, p := range payments {
		words := []string{explain.At(unit.Place).Money(p.Amount)}
		if i == 0 {
			words = append(words, "is paid")
		}
		if len(payments) > 1 || p.Unit.ID != unit.ID {
			words = append(words, "on", p.Unit.Name)
		}
		parts[i] = strings.Join(words, " ")
	}
	return text.List(parts)
}
