package billing_test

import (
	"testing"

	"hasp/internal/deliver/keys"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/keyring"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
	"hasp/internal/report/comingup"
	"hasp/internal/store"
)

func TestThreeMonthsOfAStandaloneTenant(t *testing.T) {
	s := newSite(t, "grace_period_days=3", "blanket_delinquency=true")
	s.let("B204", "84")
	s.do("A1", unit.MoveIn(s.tenantOf("B204").ULID, fact.Details{}, fact.Update{}))
	s.expect("B204", "active 0.00 2026-07-14")
	s.equal(s.comingUp(comingup.Losing), "")

	t.Log("the forecast counts rent that has not been charged")
	s.at("2026-07-13 09:00:00")
	s.equal(s.comingUp(comingup.Losing), "A1 loses access on Saturday unless $84.00 is paid on B204; B204 loses access on Saturday unless $84.00 is paid")

	t.Log("it is charged as its first local day begins")
	s.at("2026-07-14 23:59:59")
	s.expect("B204", "active 0.00 2026-07-14")
	s.at("2026-07-15 00:00:00")
	s.expect("B204", "active 84.00 2026-07-14")

	t.Log("grace ends at local midnight, for both units")
	s.at("2026-07-17 23:59:59")
	s.expect("B204", "active 84.00 2026-07-14")
	s.at("2026-07-18 00:00:00")
	s.expect("B204", "delinquent 84.00 2026-07-14")
	s.expect("A1", "blanket_delinquency 0.00")
	s.equal(s.comingUp(comingup.Losing), "")
	s.equal(len(s.outlook(comingup.Changed).Changes), "2")

	t.Log("a part payment restores nothing, and the rest does")
	s.at("2026-07-20 10:00:00")
	s.equal(len(s.outlook(comingup.Changed).Changes), "0")
	s.do("B204", payment("83.60"))
	s.expect("B204", "delinquent 0.40 2026-07-14")
	s.equal(s.statement("A1").Payments[0].Amount, "0.40")
	s.do("B204", payment("0.40"))
	s.expect("B204", "active 0.00 2026-08-14")
	s.expect("A1", "active 0.00")

	t.Log("the cheque bounces")
	s.at("2026-07-24 10:00:00")
	s.do("B204", billing.Reverse(s.statement("B204").Entries[1].Number, "Returned unpaid"))
	s.expect("B204", "delinquent 83.60 2026-07-14")
	s.expect("A1", "blanket_delinquency 0.00")

	t.Log("two more months are charged after the server has been off, and the unit goes to auction")
	s.Reopen()
	s.at("2026-09-15 08:00:00")
	s.expect("B204", "delinquent 251.60 2026-07-14")
	s.do("B204", unit.SetAuction(true))
	s.expect("B204", "auction 251.60 2026-07-14")
	s.expect("A1", "blanket_delinquency 0.00")
	s.equal(s.statement("A1").Payments, "[]")
	s.equal(s.ledger("B204"), "opening rent payment rent payment payment reversal rent rent")

	for range 2 {
		denied := map[string]int{}
		for _, level := range s.outlook(comingup.Losing).Trend {
			denied[level.Date.Format("01-02")] = level.Denied
		}
		s.equal([]int{denied["07-17"], denied["07-18"], denied["07-19"], denied["07-20"], denied["07-24"], denied["09-14"], denied["09-15"]}, "[0 2 2 0 2 2 1]")
		s.Must(s.ComingUp.CloseDays(t.Context()))
	}
}

func TestAnOfflineKeyEndsWhenUnpaidRentWillLockTheUnit(t *testing.T) {
	s := newSite(t)
	s.let("B204", "84")
	s.at("2026-07-14 20:00:00")
	tenant := s.tenantOf("B204")
	expiry := func() string {
		ring := read(s, func(tx *store.Tx) (keyring.Ring, error) { return keys.OfTenant(tx, tenant, tx.Now) })
		return ring.Gates[0].ExpiresAt.In(s.location.Policy.Zone).Format("Jan 2 15:04")
	}
	s.equal(expiry(), "Jul 15 00:00")
	s.do("B204", payment("84"))
	s.equal(expiry(), "Jul 15 04:00")
}
