package billing_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/journal"
	"hasp/internal/domain/rent"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
	"hasp/internal/store"
)

func TestTheReportAddsUpAfterAnyActions(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, random := newSite(t), rand.New(rand.NewPCG(seed, 1))
			s.Must(s.Billing.SetLateFee(t.Context(), s.manager, s.location.ULID, rent.LateFee{Flat: amount("10"), Days: 5}))
			for range 100 {
				if err := s.actAtRandom(random); err != nil && !fault.Is(err, fault.Conflict) && !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.NotFound) {
					t.Fatal(err)
				}
				s.checkReport(s.today().AddDays(-random.IntN(90)))
			}
		})
	}
}

func (s *site) today() civil.Date { return civil.Of(s.DB.Now(), s.location.Policy.Zone) }

func (s *site) actAtRandom(random *rand.Rand) (err error) {
	ctx, names := s.T.Context(), []string{"A1", "B204", "C3"}
	name, some := names[random.IntN(3)], money.FromCents(1+random.Int64N(20000))
	actions := []unit.Action{
		moveIn(s.today().String()), billing.WithRent(moveIn(s.today().String()), billing.FirstRent{Terms: monthly, Beginning: rent.Beginning{OnTheFirst: true}, Paid: some, Method: rent.Cash}),
		unit.MoveOut(), unit.UndoMoveOut(), billing.Stop(), billing.Start(monthly, billing.Opening{Inclusive: true}),
		unit.EditFacts(fact.Update{Balance: fact.Set(some)}), billing.Reverse(1+random.IntN(6), ""),
		billing.Record(billing.Entry{Kind: rent.Credit, Amount: some}), billing.Reprice(billing.Repricing{Percent: 500}),
	}
	switch n := random.IntN(len(actions) + 5); n - len(actions) {
	case 0, 1:
		s.Clock.Advance(time.Duration(random.IntN(25)) * 24 * time.Hour)
		return s.CatchUp(ctx)
	case 2:
		_, err = s.Units.Transfer(ctx, s.manager, s.unit(name).ULID, unit.Transfer{To: names[random.IntN(3)], LastDay: s.today()}, unit.Seen{})
	case 3:
		_, err = s.Billing.Take(ctx, s.manager, s.location.ULID, "", []billing.Row{{Who: name, Amount: some.String(), Method: "cheque"}})
	case 4:
		if deposits, _ := s.Ledgers.Deposits(ctx, s.manager, s.location, domain.Page{}); len(deposits) > 0 {
			_, err = s.Billing.Bounce(ctx, s.manager, billing.Bounce{Location: s.location.ULID, Deposit: deposits[random.IntN(len(deposits))].ULID, Payment: 1})
		}
	default:
		err = s.try(name, actions[n])
	}
	return err
}

// checkReport compares the report with itself, and with what units and former tenancies say is owed.
func (s *site) checkReport(from civil.Date) {
	s.T.Helper()
	report, err := s.Ledgers.Report(s.T.Context(), s.manager, s.location, journal.Span{From: from})
	s.Must(err)
	var sum, owed money.Amount
	book := report.Books[0]
	figures := book.Figures()
	for _, figure := range figures[:len(figures)-1] {
		sum = sum.Add(figure.Amount)
	}
	for _, u := range read(s, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(s.location.ID) }) {
		if u.Occupied {
			owed = owed.Add(u.Balance)
		}
	}
	for _, tenant := range read(s, func(tx *store.Tx) ([]domain.Tenant, error) { return tx.TenantsAt(s.location.ID) }) {
		for _, former := range read(s, func(tx *store.Tx) ([]domain.Tenancy, error) { return tx.FormerTenancies(tenant.ID) }) {
			owed = owed.Add(former.LeftOwing())
		}
	}
	s.equal(fmt.Sprint(sum, book.Closing, book.Ageing.Balance()), fmt.Sprint(owed, owed, owed))
}

func TestOnePaymentCoversTheOldestDebtFirst(t *testing.T) {
	s := newSite(t)
	s.let("B204", "0")
	s.do("A1", billing.WithRent(unit.MoveIn(s.tenantOf("B204").ULID, fact.Details{}, fact.Update{MoveIn: fact.Set(day("2026-06-20"))}), billing.FirstRent{Terms: monthly, Paid: amount("0")}))
	s.at("2026-07-16 09:00:00")
	_, err := s.Billing.Take(t.Context(), s.manager, s.location.ULID, "", []billing.Row{{Who: "Ines Varga", Amount: "178"}})
	s.Must(err)
	s.equal(fmt.Sprint(s.unit("A1").Balance, s.unit("B204").Balance), "0.00 74.00")
}
