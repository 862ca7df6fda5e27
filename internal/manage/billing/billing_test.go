package billing_test

import (
	"testing"

	"golang.org/x/sync/errgroup"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
	"hasp/internal/report/comingup"
)

func typed(balance, through string) fact.Update {
	return fact.Update{Balance: fact.Set(amount(balance)), PaidThrough: fact.Set(day(through))}
}

func TestManyServersAndClicksActOnce(t *testing.T) {
	s := newSite(t)
	s.let("A1", "84")
	s.jump("2026-07-15 00:00:01")
	ulid, pay := s.unit("A1").ULID, billing.Record(billing.Entry{Kind: rent.Payment, Amount: amount("50"), Token: "one form"})
	var all errgroup.Group
	for range 4 {
		all.Go(func() error { return s.CatchUp(t.Context()) })
		all.Go(func() error {
			_, err := s.Units.Do(t.Context(), s.manager, ulid, pay, unit.Seen{})
			return err
		})
	}
	s.Must(all.Wait())
	s.expect("A1", "delinquent 34.00 2026-07-14")
	s.do("A1", billing.Reverse(5, ""))
	s.do("A1", billing.Reverse(5, ""))
	s.equal(s.ledger("A1"), "opening rent payment rent payment reversal")
}

func TestWhoeverWritesFirstAfterMidnightChargesTheRent(t *testing.T) {
	s := newSite(t)
	s.do("A1", billing.WithRent(moveIn("2026-06-20"), billing.FirstRent{Terms: monthly, Paid: amount("0")}))
	s.expect("A1", "future_move_in 0.00 2026-06-19")
	s.equal(s.comingUp(comingup.Gaining), "")
	s.jump("2026-06-20 00:00:00")
	s.do("A1", unit.ReEvaluate())
	s.expect("A1", "delinquent 84.00 2026-06-19")
}

func TestALeasePaidAheadGainsAccessAndThenLosesIt(t *testing.T) {
	s := newSite(t)
	s.do("A1", billing.WithRent(moveIn("2026-06-16"), billing.FirstRent{Terms: rent.Terms{Rent: amount("20"), Period: rent.Weekly}, Paid: amount("20")}))
	s.equal(s.comingUp(comingup.Gaining), "A1 gains access tomorrow")
	s.equal(s.comingUp(comingup.Losing), "A1 loses access on Tuesday, Jun 23 unless $20.00 is paid")
}

func TestOnlyDifferentValuesStartANewOpening(t *testing.T) {
	s := newSite(t)
	s.let("A1", "0")
	imported := func(update fact.Update) {
		s.run(apply.Batch{Author: domain.Author{Via: domain.ViaSpreadsheet}, Changes: []apply.Change{{Name: fact.Set("a1"), Update: update}}})
	}
	imported(typed("84", "2026-06-14"))
	s.do("A1", unit.EditFacts(typed("84", "2026-06-14")))
	s.equal(s.ledger("A1"), "opening rent")

	imported(typed("168", "2026-04-30"))
	imported(typed("168", "2026-04-30"))
	s.equal(s.ledger("A1"), "opening rent opening")
	s.do("A1", payment("84"))
	s.expect("A1", "delinquent 84.00 2026-05-31")
	s.at("2026-07-01 00:00:00")
	s.expect("A1", "delinquent 168.00 2026-05-31")
}

func TestWhatStopsTheRent(t *testing.T) {
	adopt := func(source domain.SourceType) func(*site) {
		return func(s *site) {
			s.run(apply.Batch{
				Source: domain.Source{Type: source, Identifier: "theirs"}, Connect: true, Reads: fact.All, Roster: source == domain.Pull,
				Changes: []apply.Change{{ExternalID: "1", Name: fact.Set("A1"), Listed: fact.Set(true)}},
			})
			s.refused(s.try("A1", payment("1")), fault.Conflict)
			s.run(apply.Batch{Disconnect: source})
		}
	}
	for name, stop := range map[string]func(*site){
		"stopping it": func(s *site) { s.do("A1", billing.Stop()) },
		"a move-out":  func(s *site) { s.do("A1", unit.MoveOut()) },
		"a new tenant": func(s *site) {
			s.run(apply.Batch{Changes: []apply.Change{{Unit: s.unit("A1").ID, Tenant: fact.Set(apply.Tenant{Details: fact.Details{FirstName: fact.Set("Noor")}})}}})
		},
		"archiving": func(s *site) { s.do("A1", unit.Archive()); s.do("A1", unit.Restore()) },
		"a partner": adopt(domain.Push),
		"a PMS":     adopt(domain.Pull),
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.let("A1", "84")
			stop(s)
			s.at("2026-07-10 00:00:00")
			s.equal(s.comingUp(comingup.Losing), "")
			s.at("2026-08-20 00:00:00")
			s.equal(s.unit("A1").Balance, "0.00")
		})
	}
}

func TestStartingAndChangingARent(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"A1", "B204", "C3"} {
		s.do(name, moveIn("2026-04-30"))
	}
	s.do("A1", billing.Start(monthly, billing.Opening{}))
	s.expect("A1", "delinquent 168.00 2026-04-29")
	s.do("B204", billing.Start(monthly, billing.Opening{Standing: rent.Standing{Balance: amount("84"), PaidThrough: day("2026-05-31")}, Inclusive: true}))
	s.expect("B204", "delinquent 84.00 2026-05-31")

	s.do("B204", payment("252"))
	s.expect("B204", "active -168.00 2026-08-31")
	s.do("B204", billing.Reprice(billing.Repricing{To: rent.Terms{Rent: amount("90"), Period: rent.Monthly}}))
	s.expect("B204", "active -168.00 2026-08-31")
	s.do("B204", billing.Reprice(billing.Repricing{To: rent.Terms{Rent: amount("80"), Period: rent.FourWeekly}}))
	s.expect("B204", "active -168.00 2026-08-31")
	s.do("B204", payment("80"))
	s.expect("B204", "active -248.00 2026-09-28")

	s.do("C3", billing.Record(billing.Entry{Kind: rent.Charge, Amount: amount("25")}))
	s.do("C3", billing.Record(billing.Entry{Kind: rent.Credit, Amount: amount("5")}))
	s.expect("C3", "active 20.00")
}

func TestBadMoneyIsRefused(t *testing.T) {
	s := newSite(t)
	s.let("A1", "0")
	s.do("C3", moveIn("2006-06-15"))
	s.refused(s.try("A1", payment("0")), fault.Invalid)
	s.refused(s.try("A1", billing.Record(billing.Entry{Kind: rent.Opening, Amount: amount("1")})), fault.Invalid)
	s.refused(s.try("A1", billing.Record(billing.Entry{Kind: rent.Charge, Amount: amount("99999999")})), fault.Invalid)
	s.refused(s.try("A1", billing.Reprice(billing.Repricing{To: rent.Terms{Period: "daily"}})), fault.Invalid)
	s.refused(s.try("A1", billing.Start(monthly, billing.Opening{})), fault.Conflict)
	s.refused(s.try("A1", billing.Reverse(1, "")), fault.Conflict)
	s.refused(s.try("A1", billing.Reverse(3, "")), fault.NotFound)
	s.refused(s.try("B204", payment("1")), fault.Conflict)
	s.refused(s.try("C3", billing.Start(monthly, billing.Opening{})), fault.Invalid)
	s.manager.Role = permission.Staff
	s.refused(s.try("A1", payment("1")), fault.Forbidden)
	s.equal(s.ledger("A1"), "opening rent")
}

func TestTheQuotedPaymentIsTheLeastThatRestoresAccess(t *testing.T) {
	// June's and July's rent are unpaid on 20 July.
	for policy, least := range map[string]string{"grace_period_days=0": "168.00", "grace_period_days=10": "84.00", "balance_threshold=20": "148.00"} {
		t.Run(policy, func(t *testing.T) {
			s := newSite(t, policy)
			s.let("A1", "0")
			s.at("2026-07-20 09:00:00")
			unit, err := s.UnitReports.Detail(t.Context(), s.manager, s.unit("A1").ULID)
			s.Must(err)
			s.equal(unit.Answer.Blockers[0].Payment, least)
			s.equal(s.statement("A1").Payments[0].Amount, least)

			s.do("A1", payment(amount(least).Sub(amount("0.01")).String()))
			s.equal(s.unit("A1").Decision.Outcome, "delinquent")
			s.do("A1", payment("0.01"))
			s.equal(s.unit("A1").Decision.Outcome, "active")
		})
	}
}
