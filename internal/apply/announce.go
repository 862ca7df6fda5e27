package apply

import (
	"slices"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

// recentMoveIn is how many days ago a lease can have started for its tenant still to be welcomed.
const recentMoveIn = 7

// queueNotices names the tenants who may be due a notice. Key changes would miss one whose unit has a padlock and who keeps the gate through another.
func (p *Plan) queueNotices(tx store.FactWriter) error {
	if !p.Location.SendsNotices {
		return nil
	}
	job := jobargs.Notices{Location: int64(p.Location.ID)}
	named := false
	for _, u := range p.changed {
		if list := p.newsOf(u, &job, civil.Of(tx.Now, p.Location.Policy.Zone)); list != nil && !slices.Contains(*list, int64(u.After.TenantID)) {
			*list, named = append(*list, int64(u.After.TenantID)), true
		}
	}
	if !named {
		return nil
	}
	return tx.Enqueue(job)
}

// newsOf returns the job's list in which a unit's tenant belongs, if any.
func (p *Plan) newsOf(u *unitDraft, job *jobargs.Notices, today civil.Date) *[]int64 {
	before, after := u.Before.Decision.Outcome, u.After.Decision.Outcome
	switch {
	case u.After.TenantID == 0 || !u.After.Occupied || u.After.Archived():
	case u.Created || u.Adopted || u.Before.Archived(): // a first import or sync only describes what already was
	case u.Turnover:
		dated := !u.After.MoveIn.IsZero()
		if u.reopened == nil && (dated && today.DaysSince(u.After.MoveIn) <= recentMoveIn || !dated && p.batch.Author.Via != domain.ViaSpreadsheet) {
			return &job.MovedIn
		}
	case u.LosesAccess() && before == access.SystemExempt:
		return &job.LetInEnded
	case u.LosesAccess():
		return &job.LockedOut
	case u.GainsAccess() && before.LockedOut() && (after != access.SystemExempt || u.After.Override.Until.IsZero()):
		return &job.Back
	}
	return nil
}

// writeWebhookEvents adds to the log that a company's webhooks are sent from, if it has any.
func (p *Plan) writeWebhookEvents(tx store.FactWriter) error {
	if len(p.changed) == 0 && len(p.Keys) == 0 {
		return nil
	}
	if has, err := tx.HasWebhookEndpoints(p.Location.CompanyID); err != nil || !has {
		return err
	}
	for _, u := range p.changed {
		if err := p.writeUnitEvents(tx.Tx, u); err != nil {
			return err
		}
	}
	return tx.AppendKeyEvents(p.Location, p.Keys)
}

func (p *Plan) writeUnitEvents(tx *store.Tx, u *unitDraft) error {
	tenancy := func(event domain.EventType, id domain.TenancyID, tenant *domain.Tenant) error {
		if id == 0 || u.Before.TenancyID == u.After.TenancyID {
			return nil
		}
		return tx.AppendWebhookEvent(p.Location.CompanyID, event, domain.EventData{Location: p.Location.ULID, Unit: u.After.ULID, Tenant: tenant.ULID})
	}
	if err := tenancy(domain.EventTenancyEnded, u.Before.TenancyID, u.TenantBefore); err != nil {
		return err
	}
	if err := tenancy(domain.EventTenancyStarted, u.After.TenancyID, u.TenantAfter); err != nil {
		return err
	}
	return tx.AppendAccessEvent(&u.After)
}

// announceKey is writeWebhookEvents for a key that changes outside a plan's own, as a pass's does.
func announceKey(tx *store.Tx, k domain.KeyChange) error {
	if has, err := tx.HasWebhookEndpoints(k.CompanyID); err != nil || !has {
		return err
	}
	at, err := tx.LocationByID(k.LocationID)
	if err != nil {
		return err
	}
	return tx.AppendKeyEvents(at, []domain.KeyChange{k})
}
