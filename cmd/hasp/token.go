package main

import (
	"hasp/internal/app"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
)

type tokenCommand struct {
	Add tokenAddCommand `cmd:"" help:"Add an API token, and print it. With --location, it reaches only that location."`
}

type tokenAddCommand struct {
	Name   string   `arg:"" help:"The system that will use it."`
	Scopes []string `required:"" placeholder:"A,B" help:"Any of units:read, units:write, tenants:read, tenants:write, tenants:auth, read:logs and read:events."`
}

func (c *tokenAddCommand) Run(in *invocation) error {
	spec := apitoken.Spec{Name: c.Name, Scopes: c.Scopes, Limited: in.Location != ""}
	open := in.openCompany
	if spec.Limited {
		open = func(...func(*app.Config)) (*app.App, permission.Actor, error) {
			a, operator, location, err := in.openLocation()
			spec.Locations = []string{location.ULID}
			return a, operator, err
		}
	}
	a, operator, err := open()
	if err != nil {
		return err
	}
	_, plain, err := a.Tokens.Add(in.ctx, operator, spec)
	if err != nil {
		return err
	}
	return in.println(plain)
}
