package account

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Profile is who someone is and what they may do, as typed.
type Profile struct {
	Name      string
	Role      permission.Role
	Limited   bool
	Locations []string // the ULIDs to which they are limited
	StaffRole string   // a ULID, or blank if they open no units
}

// NewUser is a person to add. With no name, they are called by the first part of their email.
type NewUser struct {
	Email string
	Profile
}

// AddUser adds a person with a password to the actor's company.
// The command line with no company adds support that reads every company.
func (s *Service) AddUser(ctx context.Context, actor permission.Actor, in NewUser, password string) (u domain.User, err error) {
	hash, err := s.hashNew(ctx, password)
	if err != nil {
		return u, err
	}
	err = s.administer(ctx, actor, func(tx *store.Tx) error {
		u, err = insertUser(tx, actor, in, hash, "Added")
		return err
	})
	return u, err
}

// administer is write for what only an admin may do.
func (s *Service) administer(ctx context.Context, actor permission.Actor, fn func(*store.Tx) error) error {
	if err := actor.Require(permission.Administer); err != nil {
		return err
	}
	return s.write(ctx, fn)
}

func insertUser(tx *store.Tx, actor permission.Actor, in NewUser, hash, verb string) (u domain.User, err error) {
	var problems fault.Fields
	u = domain.User{CompanyID: actor.Scope.Company, PasswordHash: hash}
	u.Email, err = contact.ParseEmail(problems.Required("email", in.Email, "Enter an email address."))
	problems.Check("email", err)
	if _, err := tx.UserByEmail(u.Email); err == nil {
		problems.Add("email", "Someone already signs in as %s.", u.Email)
	} else if !fault.Is(err, fault.NotFound) {
		return u, err
	}
	if err := in.applyTo(tx, &u, problems); err != nil {
		return u, err
	}
	if err := tx.InsertUser(&u); err != nil {
		return u, err
	}
	return u, record(tx, u.CompanyID, actor.Author, "%s %s (%s) as %s", verb, u.Name, u.Email, u.Role)
}

// applyTo copies the profile to a person, or refuses it along with the problems already found.
func (p Profile) applyTo(tx *store.Tx, u *domain.User, problems fault.Fields) (err error) {
	mailbox, _, _ := strings.Cut(u.Email, "@")
	u.Name = cmp.Or(problems.Line("user_name", p.Name), mailbox)
	u.Role, u.Limited, u.Locations, u.StaffRoleID = string(p.Role), p.Limited, nil, 0
	switch {
	case !slices.Contains(permission.Roles, p.Role):
		problems.Add("role", "Choose a role: admin, manager, staff or support.")
	case u.CompanyID == 0 && p.Role != permission.Support:
		problems.Add("role", "Only support can belong to no company.")
	case p.Limited && !p.Role.Limitable():
		problems.Add("locations", "Only managers and staff can be limited to some locations.")
	case p.Limited && len(p.Locations) == 0:
		problems.Add("locations", "Choose at least one location.")
	case p.Limited:
		if u.Locations, err = tx.LocationIDs(domain.Scope{Company: u.CompanyID}, p.Locations); err != nil {
			return err
		}
	}
	if p.StaffRole != "" {
		role, err := tx.StaffRole(u.CompanyID, p.StaffRole)
		if fault.Is(err, fault.NotFound) {
			problems.Add("staff_role", "That staff role no longer exists.")
		} else if err != nil {
			return err
		}
		u.StaffRoleID = role.ID
	}
	return problems.Err()
}
