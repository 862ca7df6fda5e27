package main

import (
	"hasp/internal/app"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
)

type userAddCommand struct {
	Email   string          `arg:"" help:"The email that they sign in with."`
	Role    permission.Role `required:"" enum:"admin,manager,staff,support" help:"One of ${enum}. Support with no --company reads every company."`
	Name    string          `help:"Their name, as history shows it."`
	LimitTo []string        `placeholder:"LOCATION" sep:"none" help:"Limit a manager or staff to a location, as --location also does. May be repeated."`
}

func (c *userAddCommand) Run(in *invocation) error {
	company, err := c.open(in)
	if err != nil {
		return err
	}
	if in.Location != "" && c.Role.Limitable() {
		c.LimitTo = append(c.LimitTo, in.Location)
	}
	profile := account.Profile{Name: c.Name, Role: c.Role, Limited: len(c.LimitTo) > 0}
	for _, name := range c.LimitTo {
		location, err := company.Locations.FindLocation(in.ctx, company.operator.Scope, name)
		if err != nil {
			return err
		}
		profile.Locations = append(profile.Locations, location.ULID)
	}
	password, err := in.newPassword()
	if err != nil {
		return err
	}
	user, err := company.Accounts.AddUser(in.ctx, company.operator, account.NewUser{Email: c.Email, Profile: profile}, password)
	if err != nil {
		return err
	}
	return in.println(user.ULID)
}

// open acts in no company for support who are given none.
func (c *userAddCommand) open(in *invocation) (inCompany, error) {
	if c.Role != permission.Support || in.Company != "" {
		return in.openCompany()
	}
	a, err := in.open()
	return inCompany{a, permission.CommandLine(0)}, err
}

type someone struct {
	Email string `arg:"" help:"The email that they sign in with."`
}

type (
	userResetCommand      someone
	userDeactivateCommand someone
	userReactivateCommand someone
)

func (c *userResetCommand) Run(in *invocation, a *app.App) error {
	password, err := in.newPassword()
	if err != nil {
		return err
	}
	if err := a.Accounts.ResetPassword(in.ctx, c.Email, password); err != nil {
		return err
	}
	return in.println("The password is changed. They are signed out everywhere, and their two-step sign-in is off.")
}

func (c *userDeactivateCommand) Run(in *invocation, a *app.App) error {
	if err := a.Accounts.DeactivateByEmail(in.ctx, c.Email); err != nil {
		return err
	}
	return in.println("They are deactivated, and signed out everywhere.")
}

func (c *userReactivateCommand) Run(in *invocation, a *app.App) error {
	if err := a.Accounts.ReactivateByEmail(in.ctx, c.Email); err != nil {
		return err
	}
	return in.println("They can sign in again.")
}
