package account

import (
	"context"
	"slices"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Choices are what a company's people can be given.
type Choices struct {
	Locations  []domain.LocationName
	StaffRoles []domain.StaffRole
}

// LocationsOf returns the locations to which a person is limited.
func (c Choices) LocationsOf(u domain.User) (locations []domain.LocationName) {
	for _, l := range c.Locations {
		if slices.Contains(u.Locations, l.ID) {
			locations = append(locations, l)
		}
	}
	return locations
}

// Reach says in words where a person works.
func (c Choices) Reach(u domain.User) string {
	if !u.Limited {
		return "all locations"
	}
	var names []string
	for _, l := range c.LocationsOf(u) {
		names = append(names, l.Name)
	}
	return text.List(names)
}

// StaffRoleOf returns a person's staff role, which is zero if they have none.
func (c Choices) StaffRoleOf(u domain.User) domain.StaffRole {
	for _, role := range c.StaffRoles {
		if role.ID == u.StaffRoleID {
			return role
		}
	}
	return domain.StaffRole{}
}

// Choices returns the locations and staff roles of the actor's company.
func (s *Service) Choices(ctx context.Context, actor permission.Actor) (Choices, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (Choices, error) { return choicesOf(tx, actor) })
}

func choicesOf(tx *store.Tx, actor permission.Actor) (c Choices, err error) {
	if c.Locations, err = tx.LocationNames(actor.Scope); err == nil {
		c.StaffRoles, err = tx.StaffRoles(actor.Scope.Company)
	}
	return c, err
}

// Team is a page of a company's people.
type Team struct {
	People []domain.User
	Total  int
	Choices
}

// Team returns a page of the people in the actor's company.
func (s *Service) Team(ctx context.Context, actor permission.Actor, page domain.Page) (Team, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (team Team, err error) {
		if team.People, err = tx.Users(actor.Scope.Company, page); err != nil {
			return team, err
		}
		if team.Total, err = tx.CountUsers(actor.Scope.Company); err != nil {
			return team, err
		}
		team.Choices, err = choicesOf(tx, actor)
		return team, err
	})
}

// Person returns someone in the actor's company.
func (s *Service) Person(ctx context.Context, actor permission.Actor, ulid string) (domain.User, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (domain.User, error) { return tx.User(actor.Scope.Company, ulid) })
}
