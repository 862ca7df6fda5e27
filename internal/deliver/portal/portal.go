// Package portal is a tenant's own page: the private links that reach it, and all that it shows.
// It reads stored decisions, and only those of the link's own tenant.
package portal

import (
	"context"
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// How often one tenant may ask for their PMS to be read again.
const (
	ChecksAllowed = 5
	CheckWindow   = 5 * time.Minute
)

// Service serves tenants' pages and keeps their links.
type Service struct {
	db     *store.DB
	visits visits
}

// New returns the service.
func New(db *store.DB) *Service { return &Service{db: db} }

// Standing is how a tenant stands with each of their units.
type Standing struct {
	Tenant   domain.Tenant
	Location domain.Location
	Units    []domain.Prospect
	Stale    bool // their PMS is not being read as it should be, so a payment may be missing
}

// StandingOf asks the engine about each unit that a tenant rents.
func StandingOf(tx *store.Tx, tenant domain.Tenant) (s Standing, err error) {
	s.Tenant = tenant
	if s.Location, err = tx.LocationByID(tenant.LocationID); err != nil {
		return s, err
	}
	linked, err := tx.UnitsOfTenant(tenant.ID)
	if err != nil {
		return s, err
	}
	unmatched, err := tx.UnmatchedUnitsOf(tenant)
	if err != nil {
		return s, err
	}
	linked = slices.DeleteFunc(linked, func(u domain.Unit) bool { return u.Archived() })
	var households []domain.Household
	for i := range linked {
		households = append(households, domain.Household{Location: s.Location, Units: linked, Subject: i})
	}
	for i := range unmatched {
		households = append(households, domain.Household{Location: s.Location, Units: unmatched[i : i+1]})
	}
	pulled := false
	for _, h := range households {
		if !h.Unit().Occupied {
			continue
		}
		p, err := h.Prospect(tx.Account, tx.Now)
		if err != nil {
			return s, err
		}
		s.Units, pulled = append(s.Units, p), pulled || p.Unit.Source.Type == domain.Pull
	}
	if !pulled {
		return s, nil
	}
	troubled, err := tx.TroubledSyncs(s.Location.Scope(), domain.Page{})
	s.Stale = len(troubled) > 0 && slices.ContainsFunc(troubled[0].Troubles, keepsFactsOut)
	return s, err
}

// keepsFactsOut leaves out the troubles during which whole sweeps still arrive.
func keepsFactsOut(t domain.SyncTrouble) bool {
	return t != domain.SyncIncomplete && t != domain.SyncUnitsVanished && t != domain.SyncWebhookFailed
}

// Page is all that a tenant's own page shows.
type Page struct {
	Standing
	Now      time.Time
	Settings domain.TenantSettings
	Zones    []domain.Zone
	Gate     GateCode
	Guests   []domain.ListedPass
}

// Open returns the page that a link leads to.
func (s *Service) Open(ctx context.Context, token string) (*Page, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*Page, error) {
		tenant, err := holder(tx, token)
		if err != nil {
			return nil, err
		}
		return pageOf(tx, tenant)
	})
}

// Preview returns a tenant's page for staff to look at.
func (s *Service) Preview(ctx context.Context, actor permission.Actor, tenantULID string) (*Page, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Page, error) {
		tenant, err := tx.Tenant(actor.Scope, tenantULID)
		if err != nil {
			return nil, err
		}
		return pageOf(tx, tenant)
	})
}

func pageOf(tx *store.Tx, tenant domain.Tenant) (p *Page, err error) {
	p = &Page{Now: tx.Now}
	if p.Standing, err = StandingOf(tx, tenant); err != nil {
		return nil, err
	}
	if p.Settings, err = tx.TenantSettings(tenant.LocationID); err != nil {
		return nil, err
	}
	if p.Zones, err = tx.Zones(tenant.LocationID); err != nil {
		return nil, err
	}
	if p.Gate, err = gateCodeOf(tx, domain.Holder{TenantID: tenant.ID}, p.Zones); err != nil {
		return nil, err
	}
	p.Guests, err = guestsOf(tx, tenant)
	return p, err
}

// CountCheck lets a tenant ask for fresh facts, or refuses one who has asked too often, by whichever link.
func (s *Service) CountCheck(ctx context.Context, tenant domain.Tenant) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		checks, err := tx.CountAttempt("check "+tenant.ULID, CheckWindow)
		if err == nil && checks.Count > ChecksAllowed {
			return fault.New(fault.Throttled, "You have checked several times just now. Wait a few minutes, and try again.")
		}
		return err
	})
}
