// Package permission says who is acting and what their role lets them do.
// Services check it, so that pages, commands and the API share one set of permissions.
package permission

import (
	"slices"

	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// Role is a person's job. The zero Role may do nothing.
type Role string

// The four roles.
const (
	Admin   Role = "admin"
	Manager Role = "manager"
	Staff   Role = "staff"
	Support Role = "support"
)

// Roles lists every role.
var Roles = []Role{Admin, Manager, Staff, Support}

// Limitable reports whether people in the role can be limited to some locations.
func (r Role) Limitable() bool { return r == Manager || r == Staff }

// Permission is something that only some roles may do.
type Permission uint8

// The permissions.
const (
	Read       Permission = iota // see units, tenants and history, and re-evaluate
	FetchFacts                   // ask a PMS for a tenant's latest facts
	SeeCodes                     // gate codes, and the tenants' links that show them
	Manage                       // facts, overrides, policy, hardware, imports and sync
	Administer                   // locations, the team, tokens and PMS connections
)

var rolesWith = [...][]Role{
	Read:       Roles,
	FetchFacts: {Admin, Manager, Support},
	SeeCodes:   {Admin, Manager, Staff},
	Manage:     {Admin, Manager},
	Administer: {Admin},
}

// Actor is whoever is making a request.
type Actor struct {
	Author domain.Author
	Role   Role
	Scope  domain.Scope
}

// CommandLine is the operator at the server's own shell, acting within one company.
func CommandLine(company domain.CompanyID) Actor {
	return Actor{
		Author: domain.Author{Name: "Command line", Via: domain.ViaCommand},
		Role:   Admin,
		Scope:  domain.Scope{Company: company},
	}
}

// Can reports whether the actor has a permission.
func (a Actor) Can(p Permission) bool { return slices.Contains(rolesWith[p], a.Role) }

// Require refuses an actor who lacks a permission.
func (a Actor) Require(p Permission) error {
	if !a.Can(p) {
		return fault.New(fault.Forbidden, "Your role does not allow this. Ask an admin.")
	}
	return nil
}

// RequireLetIn refuses an actor whom a company does not allow a short let-in.
// Support that reads every company is on no company's team, so no admin has vouched for them.
func (a Actor) RequireLetIn(company domain.Company) error {
	if a.Can(Manage) || a.Can(Read) && company.DeskMayLetIn && !a.Scope.EveryCompany {
		return nil
	}
	return fault.New(fault.Forbidden, "Only a manager can let a tenant in here. Add a note that needs one.")
}

// CarriesKeys reports whether a person gets any keys. Support work away from the site, unless they are given a staff role.
func CarriesKeys(user domain.User) bool {
	return Role(user.Role) != Support || user.StaffRoleID != 0
}

// Reading is store.Reading for an actor who must have a permission.
func Reading[T any](ctx context.Context, db *store.DB, actor Actor, p Permission, fn func(*store.Tx) (T, error)) (none T, err error) {
	if err := actor.Require(p); err != nil {
		return none, err
	}
	return store.Reading(ctx, db, fn)
}

// Writing is store.Writing for an actor who must have a permission.
func Writing[T any](ctx context.Context, db *store.DB, actor Actor, p Permission, fn func(*store.Tx) (T, error)) (none T, err error) {
	if err := actor.Require(p); err != nil {
		return none, err
	}
	return store.Writing(ctx, db, fn)
}

// Write is Writing with nothing to return.
func Write(ctx context.Context, db *store.DB, actor Actor, p Permission, fn func(*store.Tx) error) error {
	if err := actor.Require(p); err != nil {
		return err
	}
	return db.Write(ctx, fn)
}
