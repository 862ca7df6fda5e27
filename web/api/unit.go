package api

import (
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/explain"
	"hasp/internal/report/portfolio"
)

type unitData struct {
	unitIDs
	UnitName string `json:"unit_name"`
	locationIDs
	Occupied   bool    `json:"occupied"`
	MoveInDate *string `json:"move_in_date"`
	tenantIDs
	LedgerID        *string      `json:"ledger_id"`
	BalanceDue      money.Amount `json:"balance_due"`
	PaidThroughDate *string      `json:"paid_through_date"`

	PMSLockout    bool    `json:"pms_lockout"`
	PMSLockExempt bool    `json:"pms_lock_exempt"`
	PMSAuction    bool    `json:"pms_auction"`
	PMSUnrentable bool    `json:"pms_unrentable"`
	PMSStatusRaw  *string `json:"pms_status_raw"`
	Lockout       bool    `json:"lockout"`
	LockExempt    bool    `json:"lock_exempt"`
	Auction       bool    `json:"auction"`
	Unrentable    bool    `json:"unrentable"`
	StatusRaw     *string `json:"status_raw"`

	SourceType       domain.SourceType `json:"source_type"`
	SourceIdentifier *string           `json:"source_identifier"`
	LastSyncedAt     *string           `json:"last_synced_at"`
	LastAccessedAt   *string           `json:"last_accessed_at"`
	outcomeData
	EvaluatedAt  *string `json:"evaluated_at"`
	NextChangeAt *string `json:"next_change_at"`
}

func unitDataOf(placed domain.PlacedUnit) unitData {
	u, at := &placed.Found, placed.Location
	return unitData{
		unitIDs: unitIDsOf(u.ULID, u.ExternalID), UnitName: u.Name, locationIDs: locationIDsOf(at),
		Occupied: u.Occupied, MoveInDate: text.OrNil(u.MoveIn.String()), tenantIDs: tenantIDsOf(u.Tenant.ULID, u.PMSTenantID),
		LedgerID: text.OrNil(u.LedgerID), BalanceDue: u.Balance, PaidThroughDate: text.OrNil(u.PaidThrough.String()),
		PMSLockout: u.Lockout, PMSLockExempt: u.LockExempt, PMSAuction: u.Auction, PMSUnrentable: u.Unrentable, PMSStatusRaw: text.OrNil(u.Status),
		Lockout: u.Lockout, LockExempt: u.LockExempt, Auction: u.Auction, Unrentable: u.Unrentable, StatusRaw: text.OrNil(u.Status),
		SourceType: u.Source.Type, SourceIdentifier: text.OrNil(u.Source.Identifier),
		LastSyncedAt: instant(u.LastSyncedAt), LastAccessedAt: instant(u.LastAccessedAt),
		outcomeData: outcomeOf(u.Decision.Outcome), EvaluatedAt: instant(u.EvaluatedAt), NextChangeAt: instant(u.Decision.NextChangeAt),
	}
}

func (a *api) listUnits(c *call) (reply, error) {
	q := c.query()
	filter := unitFilter(q)
	return listed(c, q, "Units listed.", func(page portfolio.Query) (portfolio.List[domain.PlacedUnit], error) {
		return a.Portfolio.Units(c.Context(), page, filter)
	}, unitDataOf)
}

func unitFilter(q *query) (filter domain.UnitFilter) {
	switch state, key := q.filter("access_state"); {
	case state == "none":
		filter.State = fact.Set(access.StateNone)
	case slices.Contains(access.States, access.State(state)):
		filter.State = fact.Set(access.State(state))
	case state != "":
		q.problems.Add(key, "Send one of %s, or none.", access.States)
	}
	reason, key := q.filter("access_reason")
	filter.Reason = access.Reason(reason)
	if reason != "" && !slices.ContainsFunc(access.Reasoned, func(o access.Outcome) bool { return o.Reason() == filter.Reason }) {
		q.problems.Add(key, "Send one of %s.", access.Reasoned)
	}
	return filter
}

func (a *api) showUnit(c *call) (reply, error) {
	unit, err := a.Portfolio.Unit(c.Context(), c.bearer.Reach, c.id("unit_id"))
	return ok("Unit found.", unitDataOf(unit)), err
}

type explanationData struct {
	unitIDs
	UnitName string `json:"unit_name"`
	outcomeData
	Summary      string     `json:"summary"`
	Meaning      string     `json:"meaning"`
	Remedy       *string    `json:"remedy"`
	Timezone     string     `json:"timezone"`
	Today        string     `json:"today"`
	NextChangeAt *string    `json:"next_change_at"`
	Steps        []stepData `json:"steps"`
}

type stepData struct {
	Step     string        `json:"step"`
	Result   access.Result `json:"result"`
	Question string        `json:"question"`
	Answer   *string       `json:"answer"`
}

func (a *api) explainUnit(c *call) (reply, error) {
	unit, err := a.UnitReports.DetailIn(c.Context(), c.bearer.Reach, c.id("unit_id"))
	if err != nil {
		return reply{}, err
	}
	if unit.Archived() {
		return reply{}, fault.Missing("unit")
	}
	trace := unit.Trace
	data := explanationData{
		unitIDs: unitIDsOf(unit.ULID, unit.ExternalID), UnitName: unit.Name, outcomeData: outcomeOf(trace.Outcome),
		Summary: explain.Label(trace.Outcome), Meaning: explain.Of(trace.Outcome).Meaning,
		Remedy:   text.OrNil(explain.Remedy(trace.Outcome, unit.Owner(trace.Outcome))),
		Timezone: unit.Place.Zone.String(), Today: trace.Today.String(), NextChangeAt: instant(unit.Decision.NextChangeAt),
	}
	for _, step := range explain.At(unit.Place).Steps(trace, unit.Household) {
		data.Steps = append(data.Steps, stepData{step.Step.String(), step.Result, step.Question, text.OrNil(step.Answer)})
	}
	return ok("Decision explained.", data), nil
}
