package pass

import (
	"cmp"
	"context"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

func record(tx *store.Tx, actor permission.Actor, company domain.CompanyID, at domain.LocationID, unit domain.UnitID, summary string) error {
	return tx.InsertActivity(&domain.Activity{CompanyID: company, LocationID: at, UnitID: unit, Author: actor.Author, Topic: domain.TopicGates, Summary: summary})
}

// SetCode gives the tenant with that ULID a code, or a generated one if it is blank, and returns it.
func (s *Service) SetCode(ctx context.Context, actor permission.Actor, tenantULID string, code domain.Code) (domain.Code, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (domain.Code, error) {
		t, err := tx.TenantForUpdate(actor.Scope, tenantULID)
		if err == nil {
			code, err = apply.SetCode(tx, &t, code, domain.Typed)
		}
		if err != nil {
			return "", err
		}
		return code, cmp.Or(record(tx, actor, t.CompanyID, t.LocationID, 0, "Changed the gate code of "+t.Label()), tx.BumpRevision(t.LocationID))
	})
}

// Shown is a code that somebody was shown, and whose it is. It has no code if they have none.
type Shown struct {
	Name string
	Code domain.Code
}

func show(tx *store.Tx, actor permission.Actor, company domain.CompanyID, at domain.LocationID, h domain.Holder, name string) (Shown, error) {
	// Support answers from afar, and cannot tell who is asking.
	if !actor.Can(permission.SeeCodes) {
		return Shown{}, fault.New(fault.Forbidden, "Your role does not allow this. Ask the site's office.")
	}
	code, err := tx.CodeOf(h)
	if err != nil || code.ID == 0 {
		return Shown{Name: name}, err
	}
	return Shown{name, code.Code}, record(tx, actor, company, at, 0, "Was shown the gate code of "+name)
}

// ShowTenantCode returns a tenant's code, and records who saw it.
func (s *Service) ShowTenantCode(ctx context.Context, actor permission.Actor, ulid string) (Shown, error) {
	return permission.Writing(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (Shown, error) {
		t, err := tx.Tenant(actor.Scope, ulid)
		if err != nil {
			return Shown{}, err
		}
		return show(tx, actor, t.CompanyID, t.LocationID, domain.Holder{TenantID: t.ID}, t.Label())
	})
}

// ShowPassCode returns a pass's code, and records who saw it.
func (s *Service) ShowPassCode(ctx context.Context, actor permission.Actor, ulid string) (Shown, error) {
	return permission.Writing(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (Shown, error) {
		p, err := tx.Pass(actor.Scope, ulid)
		if err != nil {
			return Shown{}, err
		}
		return show(tx, actor, p.CompanyID, p.LocationID, domain.Holder{PassID: p.ID}, p.Name)
	})
}
