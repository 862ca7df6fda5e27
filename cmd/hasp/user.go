package main

import (
	"context"

	"hasp/internal/app"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
)

type userCommand struct {
	Add   userAddCommand   `cmd:"" help:"Add a person, and print their ULID. The password comes from HASP_PASSWORD or a prompt."`
	Reset userResetCommand `cmd:"" help:"Set a person's password, end their sessions and turn off their two-step sign-in."`

	Deactivate userDeactivateCommand `cmd:"" help:"Stop a person from signing in, and end their sessions."`
	Reactivate userReactivateCommand `cmd:"" help:"Let a deactivated person sign in again."`
}

type userAddCommand struct {
	Email   string          `arg:"" help:"The email that they sign in with."`
	Role    permission.Role `required:"" enum:"admin,manager,staff,support" help:"One of ${enum}. Support with no --company reads every company."`
	Name    string          `help:"Their name, as history shows it."`
	LimitTo []string        `placeholder:"LOCATION" sep:"none" help:"Limit a manager or staff to a location, as --location also does. May be repeated."`
}

func (c *userAddCommand) Run(in *invocation) error {
	a, operator, err := c.open(in)
	if err != nil {
		return err
	}
	if in.Location != "" && c.Role.Limitable() {
		c.LimitTo = append(c.LimitTo, in.Location)
	}
	profile := account.Profile{Name: c.Name, Role: c.Role, Limited: len(c.LimitTo) > 0}
	for _, name := range c.LimitTo {
		location, err := a.Locations.FindLocation(in.ctx, operator.Scope, name)
		if err != nil {
			return err
		}
		profile.Locations = append(profile.Locations, location.ULID)
	}
	password, err := in.newPassword()
	if err != nil {
		return err
	}
	user, err := a.Accounts.AddUser(in.ctx, operator, account.NewUser{Email: c.Email, Profile: profile}, password)
	if err != nil {
		return err
	}
	return in.println(user.ULID)
}

// open acts in no company for support who are given none.
func (c *userAddCommand) open(in *invocation) (*app.App, permission.Actor, error) {
	if c.Role != permission.Support || in.Company != "" {
		return in.openCompany()
	}
	a, err := in.open()
	return a, permission.CommandLine(0), err
}

type someone struct {
	Email string `arg:"" help:"The email that they sign in with."`
}

type (
	userResetCommand      someone
	userDeactivateCommand someone
	userReactivateCommand someone
)

func (c *userResetCommand) Run(in *invocation) error {
	a, err := in.openExisting()
	if err != nil {
		return err
	}
	password, err := in.newPassword()
	if err != nil {
		return err
	}
	if err := a.Accounts.ResetPassword(in.ctx, c.Email, password); err != nil {
		return err
	}
	return in.println("The password is changed. They are signed out everywhere, and their two-step sign-in is off.")
}

func (c *userDeactivateCommand) Run(in *invocation) error {
	return someone(*c).undergo(in, (*account.Service).DeactivateByEmail, "They are deactivated, and signed out everywhere.")
}

func (c *userReactivateCommand) Run(in *invocation) error {
	return someone(*c).undergo(in, (*account.Service).ReactivateByEmail, "They can sign in again.")
}

func (s someone) undergo(in *invocation, change func(*account.Service, context.Context, string) error, done string) error {
	a, err := in.openExisting()
	if err != nil {
		return err
	}
	if err := change(a.Accounts, in.ctx, s.Email); err != nil {
		return err
	}
	return in.println(done)
}
