package demo

import (
	"context"
	"fmt"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/store"
)

// The units after the cast have parts that need a ledger.
const (
	paysShort = iota
	bouncesCheque
	transfersOut
	transfersIn
	ledgerParts
)

// part returns which of those parts the ith unit has, if the site has lived through its months and has room.
func (s *site) part(i int) int {
	if s.source.Type == domain.Push || s.age == 0 || s.units <= len(cast)+ledgerParts {
		return -1
	}
	return i - len(cast)
}

// billed returns the ith unit's story, in which a standalone tenant's money comes from rent and payments.
func (s *site) billed(i int) story {
	told := s.story(i)
	switch s.part(i) {
	case paysShort:
		return append(s.retell(i, story{s.let(i), s.fallsDue(i, 22)}), paid(21, rentCents(i)-40, cash))
	case bouncesCheque:
		told = append(s.retell(i, story{s.let(i), s.fallsDue(i, 16)}), paid(15, rentCents(i), rent.Receipt{Method: rent.Cheque, Reference: "1042"}))
		cheque := 2*len(told) - 1 // after the opening, each payment has its rent before it
		return append(told, entered(8, apply.Entry{Kind: rent.Reversal, Amount: money.FromCents(rentCents(i)), Reverses: cheque}, "Returned unpaid"))
	case transfersOut:
		told = story{s.let(i)}
	case transfersIn:
		return nil
	}
	if s.source.Type == domain.Push || len(told) == 0 || !told[0].change.Tenant.Mentioned() {
		return told
	}
	if s.age > 0 {
		return s.retell(i, told)
	}
	if !told[len(told)-1].change.Occupied.Or(true) {
		return told
	}
	terms := rent.Terms{Rent: money.FromCents(rentCents(i)), Period: rent.Monthly}
	return append(told, event{0, apply.Change{Billing: &apply.Billing{Terms: fact.Set(terms), Inclusive: true}}})
}

// retell puts payments in place of a story's balances. The tenant pays each period, except between falling due and paying up.
func (s *site) retell(i int, told story) story {
	lease, retold := told[0], story{}
	lapses, settles, leaves := -1, -1, -1 // days ago
	for _, e := range told[1:] {
		switch balance, mentioned := e.change.Balance.Get(); {
		case balance.IsPositive():
			lapses = e.daysAgo
		case mentioned:
			settles = e.daysAgo
		default:
			if retold = append(retold, e); !e.change.Occupied.Or(true) {
				leaves = e.daysAgo
			}
		}
	}

	began, moveIn := s.today.AddDays(-lease.daysAgo), lease.change.MoveIn.Or(civil.Date{})
	rentDay := s.today.AddDays(-(i * 7 % 29))
	if lapses >= 0 {
		rentDay = s.today.AddDays(-lapses)
	}
	schedule := scheduleAfter(began, rentDay, rentCents(i))
	lease.change.Billing = &apply.Billing{Terms: fact.Set(schedule.Terms)}
	if !moveIn.Before(began) {
		schedule = schedule.From(moveIn)
	}
	if moveIn.After(s.today) {
		lease.change.Billing.Entry = paid(0, rentCents(i), card).change.Billing.Entry
	}
	lease.change.PaidThrough = fact.Set(schedule.Next.AddDays(-1))

	account, arrears := rent.Account{Schedule: schedule}, int64(0)
	for range schedule.Begun(s.today) {
		due := s.today.DaysSince(account.ChargeNext().From)
		if due <= lapses && due >= settles {
			arrears += rentCents(i)
		} else if day := max(due-i%3, 0); day > leaves {
			retold = append(retold, paid(day, rentCents(i), []rent.Receipt{card, {Method: rent.Transfer}, cash}[i%3]))
		}
	}
	if settles >= 0 && arrears > 0 {
		retold = append(retold, paid(settles, arrears, cash))
	}
	return slices.Insert(retold, 0, lease)
}

// scheduleAfter returns a schedule that begins just after one day, and has a period that begins on another.
func scheduleAfter(after, rentDay civil.Date, cents int64) rent.Schedule {
	terms := rent.Terms{Rent: money.FromCents(cents), Period: rent.Monthly}
	_, _, day := rentDay.Parts()
	if day > 28 {
		terms.Period = rent.FourWeekly
		return terms.From(after.AddDays(1 + (rentDay.DaysSince(after)-1)%28))
	}
	first := after.AddDays(1)
	for terms.From(first).Day != day {
		first = first.AddDays(1)
	}
	return terms.From(first)
}

var cash, card = rent.Receipt{Method: rent.Cash}, rent.Receipt{Method: rent.Card}

func paid(daysAgo int, cents int64, how rent.Receipt) event {
	return entered(daysAgo, apply.Entry{Kind: rent.Payment, Amount: money.FromCents(-cents), Receipt: how}, "")
}

func entered(daysAgo int, entry apply.Entry, note string) event {
	return event{daysAgo, apply.Change{Billing: &apply.Billing{Entry: entry}, Note: note}}
}

// transfer leaves one tenant between two units.
func (s *site) transfer(ctx context.Context, operator permission.Actor) error {
	from := len(cast) + transfersOut
	if s.part(from) != transfersOut {
		return nil
	}
	var old, next domain.Unit
	err := s.app.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if old, err = tx.UnitByID(s.unitIDs[from]); err == nil {
			next, err = tx.UnitByID(s.unitIDs[len(cast)+transfersIn])
		}
		return err
	})
	if err == nil {
		operator.Author = s.manager
		_, err = s.app.Units.Transfer(ctx, operator, old.ULID, unit.Transfer{To: next.Name, LastDay: s.today.AddDays(3)}, unit.Seen{})
	}
	if err != nil {
		return fmt.Errorf("%s: transfer: %w", s.name, err)
	}
	return nil
}
