package account

import (
	"cmp"
	"context"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// StaffRoleInput is a staff role, as typed.
type StaffRoleInput struct {
	Name   string
	Allows access.StaffRole
}

// StaffRole returns one of the staff roles of the actor's company.
func (s *Service) StaffRole(ctx context.Context, actor permission.Actor, ulid string) (domain.StaffRole, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (domain.StaffRole, error) { return tx.StaffRole(actor.Scope.Company, ulid) })
}

// AddStaffRole adds a staff role to the actor's company.
func (s *Service) AddStaffRole(ctx context.Context, actor permission.Actor, in StaffRoleInput) (role domain.StaffRole, err error) {
	role.CompanyID = actor.Scope.Company
	err = s.administer(ctx, actor, func(tx *store.Tx) error {
		if err := in.applyTo(tx, &role); err != nil {
			return err
		}
		if err := tx.InsertStaffRole(&role); err != nil {
			return err
		}
		return record(tx, role.CompanyID, actor.Author, "Added the staff role %s", StaffRoleLabel(role))
	})
	return role, err
}

// EditStaffRole changes a staff role. Seen is the token of its description, or blank.
func (s *Service) EditStaffRole(ctx context.Context, actor permission.Actor, ulid string, in StaffRoleInput, seen string) error {
	return s.administer(ctx, actor, func(tx *store.Tx) error {
		before, err := tx.StaffRole(actor.Scope.Company, ulid)
		if err != nil {
			return err
		}
		after := before
		if err := in.applyTo(tx, &after); err != nil {
			return err
		}
		changes, err := fault.CheckEdit("This staff role", seen, DescribeStaffRole(before), DescribeStaffRole(after))
		if err != nil || len(changes) == 0 {
			return err
		}
		if err := tx.UpdateStaffRole(after); err != nil {
			return err
		}
		return record(tx, after.CompanyID, actor.Author, "Changed the staff role %s: %s", before.Name, changes)
	})
}

// DeleteStaffRole removes a staff role. Those who had it then open no units.
func (s *Service) DeleteStaffRole(ctx context.Context, actor permission.Actor, ulid string) error {
	return s.administer(ctx, actor, func(tx *store.Tx) error {
		role, err := tx.StaffRole(actor.Scope.Company, ulid)
		if err != nil {
			return err
		}
		if err := tx.DeleteStaffRole(role.ID); err != nil {
			return err
		}
		return record(tx, role.CompanyID, actor.Author, "Deleted the staff role %s", role.Name)
	})
}

// DescribeStaffRole words all that EditStaffRole can change.
func DescribeStaffRole(role domain.StaffRole) text.Description {
	return text.Description{{What: "name", Is: role.Name}, {What: "opens", Is: opened(role)}}
}

// StaffRoleLabel names a staff role with what it opens: "Cleaner (opens vacant)".
func StaffRoleLabel(role domain.StaffRole) string { return role.Name + " (opens " + opened(role) + ")" }

func opened(role domain.StaffRole) string {
	var states []string
	for _, state := range access.States {
		if role.Allows(state) {
			states = append(states, strings.ToLower(explain.State(state)))
		}
	}
	return cmp.Or(text.List(states), "nothing")
}

// Openers are the people who can open a unit through one staff role.
type Openers struct {
	Role   string
	People []string
}

// Openers returns the staff who can open a unit as it stands.
func (s *Service) Openers(ctx context.Context, actor permission.Actor, unit *domain.Unit) ([]Openers, error) {
	if !actor.Scope.Includes(unit.CompanyID, unit.LocationID) {
		return nil, fault.Missing("unit")
	}
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (openers []Openers, err error) {
		roles, err := tx.StaffRoles(unit.CompanyID)
		if err != nil {
			return nil, err
		}
		for _, role := range roles {
			if unit.Archived() || !role.Opens(unit.Decision.Outcome) {
				continue
			}
			people, err := tx.StaffRoleHolders(role, unit.LocationID)
			if err != nil {
				return nil, err
			}
			if len(people) > 0 {
				openers = append(openers, Openers{role.Name, people})
			}
		}
		return openers, nil
	})
}

func (in StaffRoleInput) applyTo(tx *store.Tx, role *domain.StaffRole) error {
	var problems fault.Fields
	role.Name, role.StaffRole = problems.Required("name", in.Name, "Enter the role's name."), in.Allows
	others, err := tx.StaffRoles(role.CompanyID)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.ID != role.ID && text.Key(other.Name) == text.Key(role.Name) {
			problems.Add("name", "There is already a staff role called %s.", other.Name)
		}
	}
	return problems.Err()
}
