package notice

import (
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/deliver/portal"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/explain"
	"hasp/internal/store"
)

// The hours at the facility within which a notice that can wait is sent.
const (
	FirstHour = 9
	LastHour  = 20
)

const retryWhileStale = time.Minute

// review is the last look at a message before it leaves, and gives it its link.
func (s *Service) review(tx *store.Tx, m *domain.Message, byHand bool) error {
	tenant, err := check(tx, m, byHand)
	if err != nil || m.Status == domain.MessageCancelled || m.DueAt.After(tx.Now) || len(m.SealedLink) > 0 {
		return err
	}
	path, err := portal.Issue(tx, tenant)
	s.messages.SetLink(m, path)
	return err
}

// check writes a message's words from the facts as they stand, or cancels it, or puts it off. It changes nothing stored.
// A person who sends it by hand chooses the hour for themselves.
func check(tx *store.Tx, m *domain.Message, byHand bool) (tenant domain.Tenant, err error) {
	at, err := siteOf(tx, m.LocationID)
	if err != nil {
		return tenant, err
	}
	if tenant, err = at.tenant(m.TenantID); err != nil {
		return tenant, err
	}
	reach, err := at.reach(tenant, m.Channel)
	if err != nil {
		return tenant, err
	}
	standing, err := portal.StandingOf(tx, tenant)
	if err != nil {
		return tenant, err
	}
	if m.TenantID != tenant.ID {
		m.SealedLink = nil // the links of the record that was kept can end without this message hearing of it
	}
	units, automatic := about(m, standing, at.today()), m.Kind != domain.MessageLink
	opens := nextOpening(tx.Now, at.location.Policy.Zone)
	m.DueAt = tx.Now
	switch {
	case automatic && (!at.settings.Sends(m.Kind) || !at.settings.Uses(m.Channel)):
		m.End(domain.MessageCancelled, "These notices were turned off.")
	case reach.Obstacle != "":
		m.End(domain.MessageCancelled, string(reach.Obstacle)+".")
	case len(units) == 0:
		m.End(domain.MessageCancelled, "It was no longer true.")
	case automatic && standing.Stale:
		m.DueAt, m.Detail = tx.Now.Add(retryWhileStale), "It waits for the PMS sync to recover."
	case !byHand && !m.Urgent && (m.Channel == domain.ByText || m.Kind == domain.NoticeEnding) && opens.After(tx.Now):
		m.DueAt, m.Detail = opens, "It waits for the morning."
	default:
		m.Address = reach.Address
		m.Subject, m.Body = explain.At(at.location.Place()).Notice(m.Kind, at.location.Name, units)
	}
	return tenant, nil
}

// about returns the units of which a message is true.
func about(m *domain.Message, s portal.Standing, today civil.Date) []domain.Prospect {
	return slices.DeleteFunc(slices.Clone(s.Units), func(p domain.Prospect) bool {
		open := len(p.Blockers) == 0
		switch m.Kind {
		case domain.NoticeEnding:
			return !open || !p.Loss.Outcome.LockedOut() || p.Loss.Day(s.Location.Policy.Zone).String() != m.Cause
		case domain.NoticeLockedOut:
			return open || !p.Blockers[0].Outcome.LockedOut() || p.Blockers[0].Outcome != access.SystemLockout && paidUp(s, today)
		case domain.NoticeBack:
			return !open
		default:
			return false
		}
	})
}

// paidUp is true of someone whose payment has arrived while the flag that their debt raised is still up.
func paidUp(s portal.Standing, today civil.Date) bool {
	return !slices.ContainsFunc(s.Units, func(p domain.Prospect) bool { return p.Unit.Balance.IsPositive() || p.Unit.PaidThrough.Before(today) })
}

// nextOpening returns now if it is within the hours for notices, and otherwise when those next begin.
func nextOpening(now time.Time, zone *time.Location) time.Time {
	local := now.In(zone)
	year, month, day := local.Date()
	switch {
	case local.Hour() >= LastHour:
		day++
	case local.Hour() >= FirstHour:
		return now
	}
	return time.Date(year, month, day, FirstHour, 0, 0, 0, zone)
}
