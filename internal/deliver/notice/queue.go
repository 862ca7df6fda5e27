package notice

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/base/civil"
	"hasp/internal/deliver/message"
	"hasp/internal/deliver/portal"
	"hasp/internal/domain"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

// atSite runs a job's write, and ends the job with it.
func atSite[T river.JobArgs](ctx context.Context, db *store.DB, job *river.Job[T], location int64, do func(site) error) error {
	return db.WriteBulk(ctx, func(tx *store.Tx) error {
		at, err := siteOf(tx, domain.LocationID(location))
		if err == nil {
			err = tx.LockMessages(at.location.CompanyID)
		}
		if err == nil {
			err = do(at)
		}
		if err != nil {
			return err
		}
		return jobs.Complete(ctx, tx, job)
	})
}

// queueChanges queues the notices for one commit.
func (s *Service) queueChanges(ctx context.Context, job *river.Job[jobargs.Notices]) error {
	return atSite(ctx, s.db, job, job.Args.Location, func(at site) error {
		for _, each := range []struct {
			tenants []int64
			kind    domain.MessageKind
			cause   causeFunc
		}{
			{job.Args.MovedIn, domain.NoticeWelcome, at.welcomeCause},
			{job.Args.LockedOut, domain.NoticeLockedOut, at.lockoutCause},
			{job.Args.LetInEnded, domain.NoticeLockedOut, at.lockoutAgainCause},
			{job.Args.Back, domain.NoticeBack, at.backCause},
		} {
			for _, id := range each.tenants {
				if !at.settings.Sends(each.kind) {
					break
				}
				if err := at.queue(domain.TenantID(id), each.kind, each.cause); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// causeFunc names the cause of a notice, given the tenant's earlier messages on one channel, newest first. It is blank if there is nothing to tell.
type causeFunc func(earlier []domain.ListedMessage) string

// welcomeCause is always the same, since a second unit needs no second welcome.
func (site) welcomeCause([]domain.ListedMessage) string { return "moved in" }

// lockoutCause is the day, so that units which are locked a moment apart make one notice. Getting back in starts afresh.
func (at site) lockoutCause(earlier []domain.ListedMessage) string {
	if latest(earlier, domain.NoticeLockedOut).Status.Waiting() {
		return "" // that one will speak of every unit
	}
	return fmt.Sprint(at.today(), " after ", latest(earlier, domain.NoticeBack).ID)
}

// lockoutAgainCause is for the end of a spell in which staff let the tenant in. If they already know why, there is nothing to tell.
func (at site) lockoutAgainCause(earlier []domain.ListedMessage) string {
	told := latest(earlier, domain.NoticeLockedOut, domain.NoticeEnding, domain.NoticeBack)
	if told.Kind == domain.NoticeLockedOut && told.Status != domain.MessageCancelled {
		return ""
	}
	return at.lockoutCause(earlier)
}

// backCause spares a tenant who paid before hearing of the lockout, as by autopay at two in the morning.
func (at site) backCause(earlier []domain.ListedMessage) string {
	last := latest(earlier, domain.NoticeLockedOut, domain.NoticeBack)
	unheard := last.Status.Waiting() || last.Status == domain.MessageCancelled && at.tx.Now.Sub(last.CreatedAt) < 24*time.Hour
	if last.Kind == domain.NoticeLockedOut && unheard {
		return ""
	}
	return fmt.Sprint(at.today(), " after ", latest(earlier, domain.NoticeLockedOut).ID)
}

func latest(messages []domain.ListedMessage, kinds ...domain.MessageKind) domain.Message {
	for _, m := range messages {
		if slices.Contains(kinds, m.Kind) {
			return m.Message
		}
	}
	return domain.Message{}
}

// drafts returns a notice for each channel on which a tenant has not had it, and it is true.
func (at site) drafts(id domain.TenantID, kind domain.MessageKind, causeOf causeFunc) (drafts []domain.Message, err error) {
	tenant, err := at.tenant(id)
	if err != nil {
		return nil, err
	}
	reaches, err := at.reaches(tenant)
	if err != nil || len(reaches) == 0 {
		return nil, err
	}
	records, err := at.tx.TenantRecords(tenant.ID)
	if err != nil {
		return nil, err
	}
	for _, r := range reaches {
		earlier, err := at.tx.Messages(domain.Everything, store.MessageFilter{Tenants: records, Channel: r.Channel, Kinds: domain.NoticeKinds}, domain.Page{})
		if err != nil {
			return nil, err
		}
		m := newMessage(at.tx, tenant, kind, r)
		m.Cause = causeOf(earlier)
		same := func(e domain.ListedMessage) bool {
			return e.Kind == kind && e.Cause == m.Cause && e.Status != domain.MessageCancelled
		}
		if m.Cause != "" && !slices.ContainsFunc(earlier, same) {
			drafts = append(drafts, m)
		}
	}
	if len(drafts) == 0 {
		return nil, nil
	}
	standing, err := portal.StandingOf(at.tx, tenant)
	return slices.DeleteFunc(drafts, func(m domain.Message) bool { return len(about(&m, standing, at.today())) == 0 }), err
}

func (at site) queue(id domain.TenantID, kind domain.MessageKind, causeOf causeFunc) error {
	drafts, err := at.drafts(id, kind, causeOf)
	for i := 0; i < len(drafts) && err == nil; i++ {
		err = message.Queue(at.tx, &drafts[i])
	}
	return err
}

// warning is one tenant, and a day on which some of their access ends. That day is the notice's cause.
type warning struct {
	tenant domain.TenantID
	day    civil.Date
}

func (w warning) cause([]domain.ListedMessage) string { return w.day.String() }

// losing returns each tenant who is forecast to lose access from first to last days ahead.
func (at site) losing(first, last int) (warnings []warning, err error) {
	units, err := at.tx.UnitsLosing(at.location.Scope(), store.Days{First: at.today().AddDays(first), Last: at.today().AddDays(last)}, domain.Page{})
	seen := map[warning]bool{}
	for _, u := range units {
		if w := (warning{u.TenantID, u.Outlook.LosesOn}); w.tenant != 0 && !seen[w] {
			warnings, seen[w] = append(warnings, w), true
		}
	}
	return warnings, err
}

// queueWarnings looks again each hour, since a tenant may agree to texts without any fact changing.
func (s *Service) queueWarnings(ctx context.Context, job *river.Job[jobargs.Warnings]) error {
	return atSite(ctx, s.db, job, job.Args.Location, func(at site) error {
		if !at.settings.Sends(domain.NoticeEnding) {
			return nil
		}
		warnings, err := at.losing(1, at.settings.WarnDays)
		for i := 0; i < len(warnings) && err == nil; i++ {
			err = at.queue(warnings[i].tenant, domain.NoticeEnding, warnings[i].cause)
		}
		if err != nil {
			return err
		}
		return at.tx.SetWarned(at.location, at.tx.Now.Truncate(time.Hour).Add(time.Hour))
	})
}
