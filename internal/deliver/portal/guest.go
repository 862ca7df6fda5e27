package portal

import (
	"context"
	"slices"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// MaxGuests is how many passes a tenant may have given at once.
const MaxGuests = 3

// guestChangesADay bounds the work that one link can make for a gate.
const guestChangesADay = 20

// guestsOf returns the passes that a tenant gave themselves, and that have not ended.
func guestsOf(tx *store.Tx, tenant domain.Tenant) ([]domain.ListedPass, error) {
	passes, err := tx.Passes(domain.Scope{Company: tenant.CompanyID}, store.PassFilter{Tenant: tenant.ID, Open: true}, domain.Page{})
	return slices.DeleteFunc(passes, func(p domain.ListedPass) bool { return !p.ByTenant }), err
}

// GuestUnits returns the units to which the tenant may give a pass now.
func (p *Page) GuestUnits() (units []*domain.Unit) {
	for _, prospect := range p.Units {
		if p.Settings.GuestPasses && len(p.Guests) < MaxGuests && prospect.Unit.OpensForTenant() {
			units = append(units, prospect.Unit)
		}
	}
	return units
}

func (p *Page) author() domain.Author {
	return domain.Author{Name: p.Tenant.Label(), Via: domain.ViaOwnPage}
}

// asTenant runs a write for a link's holder, given their page as it stands once nobody else can change it.
func (s *Service) asTenant(ctx context.Context, token string, do func(*store.Tx, *Page) error) error {
	// A link that is wrong must not cost a turn at writing.
	page, err := s.Open(ctx, token)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.LockLocation(page.Location.ID); err != nil {
			return err
		}
		tenant, err := holder(tx, token)
		if err == nil {
			page, err = pageOf(tx, tenant)
		}
		if err != nil {
			return err
		}
		return do(tx, page)
	})
}

func countGuestChange(tx *store.Tx, tenant domain.Tenant) error {
	changes, err := tx.CountAttempt("guests "+tenant.ULID, 24*time.Hour)
	if err == nil && changes.Count > guestChangesADay {
		return fault.New(fault.Throttled, "That is enough passes for one day. Try again tomorrow, or call the office.")
	}
	return err
}

// Guest is a pass that a tenant asks for, as typed.
type Guest struct {
	Name    string
	Unit    string // a ULID; blank if they have only one
	LastDay string // blank for no end
}

// GiveGuest gives a pass in the tenant's name. Sent twice, it gives one.
func (s *Service) GiveGuest(ctx context.Context, token string, g Guest) error {
	var problems fault.Fields
	name := problems.Required("name", g.Name, "Enter your guest's name.")
	last, err := civil.Parse(g.LastDay)
	if g.LastDay != "" {
		problems.Check("last_day", err)
	}
	return s.asTenant(ctx, token, func(tx *store.Tx, p *Page) error {
		if !last.IsZero() && last.Before(civil.Of(tx.Now, p.Location.Policy.Zone)) {
			problems.Add("last_day", "That day has passed.")
		}
		pass := domain.Pass{LocationID: p.Location.ID, Kind: domain.GuestPass, Name: name, ByTenant: true}
		if !last.IsZero() {
			pass.Until = last.AddDays(1).Start(p.Location.Policy.Zone)
		}
		same := func(given domain.ListedPass) bool {
			return text.Key(given.Name) == text.Key(name) && given.Until.Equal(pass.Until) && (g.Unit == "" || given.UnitULID == g.Unit)
		}
		units := p.GuestUnits()
		at := slices.IndexFunc(units, func(u *domain.Unit) bool { return u.ULID == g.Unit || g.Unit == "" && len(units) == 1 })
		switch {
		case len(problems) > 0 || slices.ContainsFunc(p.Guests, same):
			return problems.Err()
		case !p.Settings.GuestPasses:
			return fault.New(fault.Forbidden, "Passes here are given by the office.")
		case len(p.Guests) >= MaxGuests:
			return fault.New(fault.Conflict, "You can have %d guests at a time. End a pass first.", MaxGuests)
		case at < 0:
			return fault.New(fault.Conflict, "You can give a pass only to a unit that is open to you.")
		}
		if err := countGuestChange(tx, p.Tenant); err != nil {
			return err
		}
		pass.UnitID = units[at].ID
		_, err := apply.GivePass(tx, p.author(), &pass, "")
		return err
	})
}

func (s *Service) withGuest(ctx context.Context, token, passULID string, do func(*store.Tx, *Page, *domain.Pass) error) error {
	return s.asTenant(ctx, token, func(tx *store.Tx, p *Page) error {
		at := slices.IndexFunc(p.Guests, func(pass domain.ListedPass) bool { return pass.ULID == passULID })
		if at < 0 {
			return fault.New(fault.NotFound, "You have no such pass. It may have ended already.")
		}
		return do(tx, p, &p.Guests[at].Pass)
	})
}

// RevokeGuest ends a pass that the tenant gave.
func (s *Service) RevokeGuest(ctx context.Context, token, passULID string) error {
	return s.withGuest(ctx, token, passULID, func(tx *store.Tx, p *Page, pass *domain.Pass) error { return apply.RevokePass(tx, p.author(), pass.ID) })
}

// ShareGuest makes a link for the holder of a pass that the tenant gave.
func (s *Service) ShareGuest(ctx context.Context, token, passULID string) (link PassLink, err error) {
	err = s.withGuest(ctx, token, passULID, func(tx *store.Tx, p *Page, pass *domain.Pass) error {
		if err := countGuestChange(tx, p.Tenant); err != nil {
			return err
		}
		link, err = issueForPass(tx, p.author(), pass)
		return err
	})
	return link, err
}
