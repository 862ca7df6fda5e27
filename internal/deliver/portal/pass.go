package portal

import (
	"context"
	"time"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// PassLink is a new link to the page of a pass's holder. It ends with the pass.
type PassLink struct {
	Pass     domain.Pass
	Location domain.Location
	Path     string
}

func issueForPass(tx *store.Tx, by domain.Author, pass *domain.Pass) (link PassLink, err error) {
	if pass.Ended() {
		return link, fault.New(fault.Conflict, "The pass of %s has ended.", pass.Name)
	}
	token := crypt.NewToken()
	link.Pass, link.Path = *pass, Prefix+token
	if link.Location, err = tx.LocationByID(pass.LocationID); err != nil {
		return link, err
	}
	if err := tx.InsertPassLink(pass.ID, crypt.Hash(token)); err != nil {
		return link, err
	}
	return link, tx.InsertActivity(&domain.Activity{
		CompanyID: pass.CompanyID, LocationID: pass.LocationID, UnitID: pass.UnitID, Topic: domain.TopicMessages, Author: by, Summary: "Made a link to the pass of " + pass.Name,
	})
}

// MakePassLink makes a link for staff to hand to a pass's holder.
func (s *Service) MakePassLink(ctx context.Context, actor permission.Actor, passULID string) (PassLink, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (PassLink, error) {
		pass, err := tx.Pass(actor.Scope, passULID)
		if err != nil {
			return PassLink{}, err
		}
		return issueForPass(tx, actor.Author, &pass)
	})
}

// PassPage is all that a pass's holder is shown. It has nothing of the tenant, and no reason why a pass is not working.
type PassPage struct {
	Name        string
	Status      domain.PassStatus
	From, Until time.Time
	Units       []string // the names of those that it opens now
	Gate        GateCode
	Location    domain.Location
	Settings    domain.TenantSettings
}

// OpenPass returns the page that a pass's link leads to.
func (s *Service) OpenPass(ctx context.Context, token string) (*PassPage, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*PassPage, error) {
		pass, err := tx.PassByLink(crypt.Hash(token))
		if err != nil {
			return nil, fault.IfMissing(err, errNoLink)
		}
		units, err := tx.UnitsOfPass(&pass)
		if err != nil {
			return nil, err
		}
		p := &PassPage{Name: pass.Name, Status: pass.StatusAt(tx.Now, units), From: pass.From, Until: pass.Until}
		if p.Status.Over() {
			return nil, errNoLink
		}
		opened, _ := pass.Opens(tx.Now, units)
		for i := range opened {
			p.Units = append(p.Units, opened[i].Name)
		}
		site, err := tx.Site(pass.LocationID)
		if err != nil {
			return nil, err
		}
		p.Location = site.Location
		if p.Gate, err = gateCodeOf(tx, domain.Holder{PassID: pass.ID}, site.Zones); err == nil {
			p.Settings, err = tx.TenantSettings(pass.LocationID)
		}
		return p, err
	})
}
