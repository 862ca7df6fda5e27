package main

import (
	"hasp/internal/identity/apitoken"
)

type tokenAddCommand struct {
	Name   string   `arg:"" help:"The system that will use it."`
	Scopes []string `required:"" placeholder:"A,B" help:"Any of ${scopes}."`
}

func (c *tokenAddCommand) Run(in *invocation, at within) error {
	spec := apitoken.Spec{Name: c.Name, Scopes: c.Scopes, Limited: in.Location != "", Locations: []string{at.location.ULID}}
	_, plain, err := at.Tokens.Add(in.ctx, at.operator, spec)
	if err != nil {
		return err
	}
	return in.println(plain)
}
