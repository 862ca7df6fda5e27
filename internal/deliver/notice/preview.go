package notice

import (
	"context"
	"slices"

	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/forecast"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Preview is what turning one kind of notice on would do.
type Preview struct {
	Kind      domain.MessageKind
	Sample    string // about an invented unit
	Today     int    // tenants who would get one today, as things stand
	Unreached int    // tenants who would, but cannot be reached
}

// Preview returns the words of a kind of notice, and counts who would get it today.
func (s *Service) Preview(ctx context.Context, actor permission.Actor, location domain.Location, kind domain.MessageKind) (Preview, error) {
	if !slices.Contains(domain.NoticeKinds, kind) {
		return Preview{}, errNoSuchKind
	}
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (p Preview, err error) {
		at, err := siteOf(tx, location.ID)
		if err != nil {
			return p, err
		}
		p.Kind, p.Sample = kind, at.sample(kind)
		var due []warning
		switch kind {
		case domain.NoticeEnding:
			due, err = at.losing(1, at.settings.WarnDays)
		case domain.NoticeLockedOut:
			due, err = at.losing(0, 0)
		default: // these follow from what staff and tenants have yet to do
		}
		for i := 0; i < len(due) && err == nil; i++ {
			err = at.count(due[i], &p)
		}
		return p, err
	})
}

func (at site) count(w warning, p *Preview) error {
	tenant, err := at.tenant(w.tenant)
	if err != nil {
		return err
	}
	if reaches, err := at.reaches(tenant); err != nil || len(reaches) == 0 {
		p.Unreached++
		return err
	}
	drafts, err := at.drafts(w.tenant, domain.NoticeEnding, w.cause)
	if len(drafts) > 0 || p.Kind == domain.NoticeLockedOut { // which has no draft until it has happened
		p.Today++
	}
	return err
}

func (at site) sample(kind domain.MessageKind) string {
	unit := domain.Unit{}
	unit.Name = "A12"
	example := domain.Prospect{
		Answer:   domain.Answer{Unit: &unit, Loss: forecast.Turn{At: at.today().AddDays(at.settings.WarnDays).Start(at.location.Policy.Zone)}},
		Payments: []domain.Payment{{Unit: &unit, Amount: money.FromCents(12900)}},
	}
	_, body := explain.At(at.location.Place()).Notice(kind, at.location.Name, []domain.Prospect{example})
	return body
}
