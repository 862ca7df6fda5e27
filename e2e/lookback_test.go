package e2e

import (
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

func init() {
	guard(routes{
		"/units/{unit}/past":         everyRole,
		"/units/{unit}/timeline":     everyRole,
		"/tenants/{tenant}/past":     everyRole,
		"/tenants/{tenant}/timeline": everyRole,
	}, nil)
}

// disputed is a week that began on Monday 15 June at 1 pm. A1 fell overdue as Tuesday began, and blanket
// delinquency shut A2 with it. On Wednesday the policy was loosened, and on Thursday A1 went to someone else.
func disputed(t *testing.T) (h helpdesk, debtor, other *domain.UnitChange) {
	const day = 24 * time.Hour
	h = openHelpdesk(t, "blanket_delinquency=true")
	debtor = h.let("A1", newcomer("Ana Ruiz", ""), h.owing(150, 0))
	other = h.let("A2", holderOf(debtor), fact.Update{})
	h.Advance(day)
	h.Advance(day)
	policy := h.place.Policy
	policy.GraceDays = 10
	h.run(apply.Batch{Policy: fact.Set(policy)})
	h.Advance(day)
	h.run(apply.Batch{Changes: []apply.Change{{Unit: debtor.After.ID, Tenant: fact.Set(newcomer("Bea Nakamura", "")), Update: fact.Update{Occupied: fact.Set(true)}}}})
	return helpdeskAt(h.Site, h.company, h.place), debtor, other
}

func TestWhatWasItLastTuesday(t *testing.T) {
	t.Parallel()
	h, debtor, _ := disputed(t)

	past := searchFor(h.support, "a2").Follow("A2").Submit("Show", "at", "2026-06-16T18:00").Says("A2 on Jun 16, 2026, 6:00 pm CDT")
	past.Within(`[data-past="blanket_delinquency"]`).Says("Yes: A1.", "with 0 days of grace").Lacks("not caught up")
	past.Submit("Show", "at", "2026-06-15T23:59").Within(`[data-past="active"]`)
	past.Submit("Show", "at", "2026-06-16T00:00").Within(`[data-past="blanket_delinquency"]`).Says("not caught up")
	past.Submit("Show", "at", "2026-06-17T13:00").Within(`[data-past="active"]`).Says("with 10 days of grace")
	past.Submit("Show", "at", "2026-06-01T12:00").Says("not yet in Hasp")
	past.Submit("Show", "at", "2026-07-01T12:00").Rejects("at", "has not come yet")
	past.Submit("Show", "at", "Tuesday").Rejects("at", "not a date and time")

	tenant := h.support.Get(tenantPath(debtor)).Submit("Show", "at", "2026-06-16T18:00")
	tenant.Within(`[data-past="delinquent"]`).Says("A1", "Tenant Ana Ruiz", "Balance $150.00", "today is Jun 16, 2026")
	tenant.Submit("Show", "at", "2026-06-18T13:00").Within("#main").Says("A2").Lacks("A1")
}

func TestTimelineOfADispute(t *testing.T) {
	t.Parallel()
	h, debtor, other := disputed(t)

	whole := h.support.Get(tenantPath(debtor)).Follow("Timeline").Says("Policy set", "A1 · Added", "A1 · Moved out").Lacks("Bea Nakamura")
	period := whole.Submit("Show", "from", "2026-06-17", "to", "2026-06-17")
	period.Within("#opening").Says("A1 Denied Behind on this unit", "A2 Denied Locked out of another unit", "with 0 days of grace")
	period.Within("#timeline").Says("Policy changed Grace days 0 → 10. Command line · Jun 17, 2026, 1:00 pm CDT A1 · Permitted").Lacks("Added", "Moved out")
	whole.Submit("Show", "from", "2026-06-17", "to", "2026-06-16").Rejects("to", "cannot come before")
	whole.Submit("Show", "from", "2026-06-18", "to", "9999-12-31").Within("#timeline").Says("Moved out")

	h.support.Get("/units/"+other.After.ULID).Follow("Timeline").Within("#timeline").Says("Denied: Locked out of another unit", "Policy changed").Lacks("Bea")
}

func TestSupportPagesInABrowser(t *testing.T) {
	h, debtor, other := disputed(t)
	h.run(apply.Batch{Changes: []apply.Change{{Unit: other.After.ID, Update: h.owing(150, 34)}}})
	h.let("A3", holderOf(debtor), fact.Update{})
	duplicate := h.let("A4", newcomer("Ruiz Ana", "+12025550143"), fact.Update{})

	b := h.manager.Browser().Visit("/search").Type("q", "ruiz").See("Behind on this unit").Inspect("search")
	b.Wait(`location.search === "?q=ruiz" && document.activeElement.id === "filter-q"`)
	b.Press("A3").See("The way back in").Inspect("answer").Press("Copy").Wait(`!!document.querySelector("#script .copied")`)
	b.Visit(tenantPath(debtor)).Inspect("tenant")
	b.Visit(tenantPath(debtor) + "/past?at=2026-06-16T18:00").Inspect("past")
	b.Visit(tenantPath(debtor) + "/timeline?from=2026-06-16").Inspect("timeline")
	b.Visit("/guide").Inspect("guide")
	b.Visit(tenantPath(duplicate)).Press("Preview a merge").See("This takes access to 1 unit away").Inspect("merge")
}

func TestLookingBackAcrossAChangeOfTimezone(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	unit := h.let("A1", newcomer("Ana Ruiz", ""), h.owing(150, 0)).After
	h.Advance(11 * time.Hour) // midnight in Chicago
	h.Advance(37 * time.Hour)
	policy := h.place.Policy
	policy.Zone, _ = time.LoadLocation("America/Los_Angeles")
	h.run(apply.Batch{Policy: fact.Set(policy)})

	// Times are typed on today's clocks, and the day that decided was Chicago's.
	past := h.support.Get("/units/" + unit.ULID + "/past?at=2026-06-15T21:59")
	past.Within(`[data-past="active"]`)
	past.Submit("Show", "at", "2026-06-15T22:00").Says("10:00 pm PDT").Within(`[data-past="delinquent"]`).Says("America/Chicago").Lacks("not caught up")
	past.Submit("Show", "at", "2026-06-17T11:00").Within(`[data-past="delinquent"]`).Says("America/Los_Angeles")
}
