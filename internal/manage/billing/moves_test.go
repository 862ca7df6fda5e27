package billing_test

import (
	"testing"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/manage/unit"
	"hasp/internal/report/comingup"
)

func (s *site) transfer(from, to, lastDay string) error {
	_, err := s.Units.Transfer(s.T.Context(), s.manager, s.unit(from).ULID, unit.Transfer{To: to, LastDay: day(lastDay)}, unit.Seen{})
	return err
}

func TestATransferCarriesTheBalanceAndKeepsBothOpen(t *testing.T) {
	s := newSite(t, "grace_period_days=10")
	s.let("A1", "60")
	s.Must(s.transfer("A1", "b204", "2026-06-17"))
	s.expect("A1", "active 0.00 2026-06-14")
	s.expect("B204", "active 24.00 2026-06-14")
	s.equal(s.comingUp(comingup.Losing), "A1 loses access on Thursday, as the tenant has moved to another unit; B204 loses access on Thursday, Jun 25 unless $24.00 is paid")
	s.refused(s.transfer("A1", "C3", "2026-06-17"), fault.Conflict)
	s.refused(s.try("A1", payment("1")), fault.Conflict)

	s.at("2026-06-17 23:59:59")
	s.expect("A1", "active 0.00 2026-06-14")
	s.at("2026-06-18 00:00:00")
	s.expect("A1", "vacant 0.00")
	s.do("B204", payment("24"))
	s.at("2026-07-15 00:00:00")
	s.expect("B204", "active 84.00 2026-07-14")

	s.do("A1", unit.UndoMoveOut())
	s.expect("A1", "active 0.00 2026-06-14")
}

func TestATransferKeepsWhatWasPaidAhead(t *testing.T) {
	s := newSite(t)
	s.let("A1", "252")
	s.Must(s.transfer("A1", "B204", "2026-06-15"))
	s.do("A1", unit.Stay())
	s.at("2026-09-15 00:00:00")
	s.expect("B204", "delinquent 84.00 2026-09-14")
	s.expect("A1", "active 0.00 2026-09-14")
}

func TestRestoringAUnitDoesNotReviveATransferThatRanOut(t *testing.T) {
	s := newSite(t)
	s.let("A1", "84")
	s.Must(s.transfer("A1", "B204", "2026-06-17"))
	s.do("A1", unit.Archive())
	s.at("2026-06-20 09:00:00")
	s.do("A1", unit.Restore())
	s.expect("A1", "vacant 0.00")
}

func TestABadTransferIsRefused(t *testing.T) {
	s := newSite(t)
	s.let("A1", "84")
	s.let("C3", "84")
	for _, c := range [][2]string{{"C3", "2026-06-15"}, {"A1", "2026-06-15"}, {"Z9", "2026-06-15"}, {"B204", "2026-06-14"}, {"B204", "2027-06-14"}} {
		s.refused(s.transfer("A1", c[0], c[1]), fault.Invalid)
	}
	s.refused(s.transfer("B204", "A1", "2026-06-15"), fault.Conflict) // nobody is there to move
	s.do("A1", unit.SetAuction(true))
	s.refused(s.transfer("A1", "B204", "2026-06-15"), fault.Conflict)
	s.expect("B204", "vacant 0.00")
}

func TestUndoingAMoveOut(t *testing.T) {
	s := newSite(t)
	s.refused(s.try("A1", unit.UndoMoveOut()), fault.Conflict)
	s.let("A1", "84")
	s.let("C3", "84")
	s.do("A1", unit.SetOverride(access.Override{Kind: access.LockoutOverride}, "Fuel cans"))
	left, kept := s.tenantOf("A1"), s.tenantOf("C3")
	s.do("A1", unit.MoveOut())
	s.equal(s.ledger("A1"), "")
	s.run(apply.Batch{Tenants: []apply.TenantChange{{Tenant: left.ID, MergeInto: kept.ID}}})

	s.at("2026-07-16 09:00:00")
	s.do("A1", unit.UndoMoveOut())
	s.expect("A1", "system_lockout 84.00 2026-07-14")
	s.equal(s.ledger("A1"), "opening rent payment rent")
	s.equal(s.tenantOf("A1").ULID, kept.ULID)
	s.refused(s.try("A1", unit.UndoMoveOut()), fault.Conflict)
}

func TestActingOnManyUnits(t *testing.T) {
	s := newSite(t)
	s.let("A1", "84")
	s.run(apply.Batch{Source: domain.Source{Type: domain.Push}, Changes: []apply.Change{{ExternalID: "3", Name: fact.Set("C3"), Listed: fact.Set(true)}}})
	all, action := []string{s.unit("A1").ULID, s.unit("B204").ULID, s.unit("C3").ULID}, unit.SetUnrentable(true)
	preview := func() fact.Value[string] {
		plans, err := s.Units.PreviewMany(t.Context(), s.manager, all, action)
		s.Must(err)
		s.equal([]int{len(plans.Units), plans.Counts().Refused}, "[2 1]")
		return fact.Set(plans.Digest())
	}

	stale := preview()
	s.do("A1", payment("1"))
	_, err := s.Units.DoMany(t.Context(), s.manager, all, action, stale)
	s.refused(err, fault.Conflict)
	s.expect("B204", "vacant 0.00")

	_, err = s.Units.DoMany(t.Context(), s.manager, all, action, preview())
	s.Must(err)
	s.expect("B204", "unrentable 0.00")
	s.expect("C3", "vacant 0.00")

	s.manager.Scope.Limited = true
	_, err = s.Units.PreviewMany(t.Context(), s.manager, all, action)
	s.refused(err, fault.NotFound)
}
