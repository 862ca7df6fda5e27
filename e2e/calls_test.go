package e2e

import (
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/apply"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync/pmssynctest"
)

// Each of the reason guide's usual calls is one search and at most one click.

// syncedHelpdesk is a location whose PMS has units A1 to A9, each with a paid-up tenant of its own.
func syncedHelpdesk(t *testing.T) (helpdesk, *pmssynctest.Site) {
	site := harness.Start(t, pmssynctest.Configure)
	site.StartWorkers()
	company := site.Company("Harbor Storage")
	pms := pmssynctest.NewSite(site.Install, company, "Wharf Street", 9).Connect(pmssynctest.StorEdge)
	return helpdeskAt(site, company, pms.Place), pms
}

func TestCallPaidButStillLockedOut(t *testing.T) {
	t.Parallel()
	h, pms := syncedHelpdesk(t)
	h.Must(pms.PMS.EditUnit("A1", func(u *fake.Unit) { u.Balance, u.PaidThrough = money.FromCents(15000), h.day(-34) }))
	pms.Sweep()
	h.Must(pms.PMS.Pay("A1", h.day(30)))

	searchFor(h.support, "0101").Follow("A1").
		Says("Record a payment in the PMS", "Already dealt with in the PMS?", "have the tenant refresh their app; otherwise the next sync brings them", "Re-evaluating will not help").
		Submit("Re-evaluate").Says("Nothing changed: A1 is still denied")
	searchFor(h.support, "0101").Follow("Pat Example1").Says("the facts have not arrived", "refresh their app").Submit("Fetch latest from the PMS")
	pms.Settle()
	searchFor(h.support, "0101").Within(`[data-reason="active"]`).Says("A1")
}

func TestOnlyACopiedFactCanBeBehindItsSource(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	path := "/units/" + h.let("A1", newcomer("Ana Ruiz", ""), h.owing(150, 34)).After.ULID
	h.support.Get(path).Within("#way-back").Says("Record a payment here in Hasp").Lacks("Already dealt with")

	h.run(apply.Batch{Source: domain.Source{Type: domain.Push}, Changes: []apply.Change{{ExternalID: "u-1", Name: fact.Set("A1"), Listed: fact.Set(true)}}})
	h.support.Get(path).Within("#way-back").Says("The partner has yet to send newer ones").Lacks("refresh their app", "next sync")
}

func TestCallFirstDayRefused(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t, "pms_lockout_move_in_grace_days=0")
	h.let("A1", newcomer("Ana Ruiz", ""), fact.Update{MoveIn: fact.Set(h.day(1)), Lockout: fact.Set(true)})

	unit := searchFor(h.support, "ruiz").Follow("A1")
	unit.Within("#way-back").Says("The lease does not start until Jun 16, 2026", "Wait for Jun 16, 2026, 12:00 am CDT", "correct it here in Hasp",
		"On that day, the unit will be overlocked", "Clear the lockout flag here in Hasp")
	unit.Within("#verdict").Follow("Reason guide").Says("It's my first day")
}

func TestCallFirstDayUnmatched(t *testing.T) {
	t.Parallel()
	h, pms := syncedHelpdesk(t)
	id := pms.Unit("A2").PMSTenantID
	h.Must(pms.PMS.DropTenant(pms.PMS.Unit("A2").TenantID))
	pms.Sweep()

	searchFor(h.support, id).Within(`[data-unit="` + pms.Unit("A2").ULID + `"]`).Says("Tenant not matched").
		Follow("A2").Says("Check that the tenant is on the roster in the PMS")
	tenant := searchFor(h.support, "example2").Follow("Pat Example2")
	tenant.Within(`#units [data-state="vacant"]`).Says("A2 Tenant not matched", "not matched to a tenant record")
	tenant.Within("#keys").Says("gives no unit key and no gate key").Lacks("Has key")
}

func TestCallPMSShowsNothingWrong(t *testing.T) {
	t.Parallel()
	h, pms := syncedHelpdesk(t)
	h.Must(pms.PMS.EditUnit("A1", func(u *fake.Unit) { u.Balance, u.PaidThrough = money.FromCents(500), h.day(-1) }))
	pms.Sweep()
	h.manager.Post("/units/"+pms.Unit("A2").ULID+"/override", "kind", "lockout", "note", "Abusive at the counter")

	searchFor(h.support, "example1 pat").Follow("A1").Says("$5.00 is over the threshold of $0.00", "0 days of grace", "loosen the location's policy")
	overridden := searchFor(h.support, "a-2").Follow("A2").Says("Abusive at the counter", "remove the override here in Hasp")
	overridden.Within("#script").Says("a manager has put a hold on it").Lacks("Abusive")
}

func TestCallUnitHasNoState(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	unit := h.let("A1", newcomer("Ana Ruiz", ""), fact.Update{})
	h.run(apply.Batch{Changes: []apply.Change{{Unit: unit.After.ID, Zone: fact.Set(domain.ZoneID(0))}}})

	searchFor(h.support, "ana").Within(`[data-state=""]`).Says("No hardware").
		Follow("A1").Says("The unit is without a lock or a gate", "Pair a lock with it")
}

func TestCallGateWorksButUnitDoesNot(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	gateOnly := h.let("A1", newcomer("Ana Ruiz", "+12025550143"), fact.Update{})
	denied := h.let("A2", holderOf(gateOnly), h.owing(150, 34))
	h.manager.Post("/units/"+denied.After.ULID+"/lock", "serial", "SN-2")

	tenant := searchFor(h.support, "(202) 555-0143").Follow("Ana Ruiz")
	tenant.Within(`#keys [data-lack="no_lock"]`).Says("Unit A1 It has no smart lock")
	tenant.Within(`#keys [data-lack="not_permitted"]`).Says("Unit A2 It is denied (behind on this unit)")
	tenant.Within(`#keys [data-lack=""]`).Says("Front gate Held through A1. Has key")
	tenant.Within("#script").Says("You cannot get into unit A2", "You have gate access for unit A1")
	tenant.Within("#hours").Says("All day")
}

func TestCallMustGetInThisMinute(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	h.let("A1", newcomer("Ana Ruiz", ""), h.owing(150, 34))

	searchFor(h.manager, "a1").Follow("A1").Follow("Let in").Submit("Set override", "note", "Medication inside", "lasts", "hour").
		Within("#script").Says("access to unit A1 ends on Jun 15, 2026, 2:00 pm CDT")
	searchFor(h.support, "a1").Within(`[data-reason="system_exempt"]`)
	h.Advance(time.Hour)
	searchFor(h.support, "a1").Within(`[data-reason="delinquent"]`)
}

func TestEveryBlockerAndBlanketDelinquency(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t, "blanket_delinquency=true", "balance_threshold=20")
	facts := h.owing(150, 34)
	facts.Lockout = fact.Set(true)
	cause := h.let("A1", newcomer("Ana Ruiz", ""), facts)
	other := h.let("A2", holderOf(cause), fact.Update{})

	tenant := searchFor(h.support, "ruiz ana").Follow("Ana Ruiz")
	tenant.Within("#units "+unitElement(cause)).Says("After the overlock is lifted, $150.00 is still 34 days overdue.", "The smallest payment that clears this is $130.00")
	tenant.Within("#units "+unitElement(other)).Says("blanket_delinquency", "locked out of A1", "Nothing needs doing on this one").
		Follow("Open A1").At("/units/" + cause.After.ULID)
	tenant.Within("#keys").Lacks("Has key")

	const script = "You cannot get into unit A2 because you are locked out of A1, which locks all of your units here. " +
		"Access comes once that is settled: for A1, the office lifts the overlock and you pay at least $130.00 ($150.00 clears the debt)."
	searchFor(h.support, "a2").Follow("A2").Within(`#script:has([data-copy="` + script + `"])`).Says(script)

	pay := func(dollars int64) *harness.Page {
		facts = h.owing(150-dollars, 34)
		facts.Lockout = fact.Set(false)
		h.run(apply.Batch{Changes: []apply.Change{{Unit: cause.After.ID, Update: facts}}})
		return searchFor(h.support, "a2")
	}
	pay(129).Says("Denied")
	pay(130).Says("Permitted")
}
