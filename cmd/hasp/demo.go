package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"hasp/internal/app"
	"hasp/internal/base/crypt"
	"hasp/internal/demo"
)

type demoCommand struct {
	serverFlags
	Locations int `placeholder:"N" help:"How many locations to invent."`
	Units     int `placeholder:"N" help:"How many units each has."`
}

func (c *demoCommand) Run(in *invocation) (err error) {
	if c.Locations < 0 || c.Units < 0 {
		return errors.New("--locations and --units cannot be negative")
	}
	if in.Database != "" {
		return errors.New("the demo keeps to a data folder of its own, so that it cannot touch real data: leave out --database")
	}
	if in.Data == "" {
		if in.Data, err = os.MkdirTemp("", "hasp-demo-"); err != nil {
			return err
		}
		in.afterwards = func() error { return os.RemoveAll(in.Data) }
	}
	seeded, err := demo.Inspect(in.Data)
	if err != nil {
		return err
	}

	c.fakes = &demo.Fakes{}
	clock := &demo.Clock{Real: time.Now}
	a, err := in.open(c.configure, func(config *app.Config) { config.Clock = clock.Now }, c.fakes.Configure)
	if err != nil {
		return err
	}
	password := cmp.Or(in.env("HASP_PASSWORD"), crypt.NewToken()[:12])
	if seeded {
		err = demo.Reopen(in.ctx, a, password)
	} else if err = demo.Seed(in.ctx, a, clock, demo.Size{Locations: c.Locations, Units: c.Units}, password); err == nil {
		err = demo.Mark(in.Data)
	}
	if err == nil {
		err = c.fakes.Open(in.ctx, a, !seeded)
	}
	if err != nil {
		return err
	}
	return c.serve(in, a, func(string) error {
		greeting := "\nEverything in it is invented. Sign in as any of these, with the password " + password + "\n"
		for _, s := range demo.SignIns {
			greeting += fmt.Sprintf("\n  %-22s %s", s.Email, s.Role)
		}
		return in.println(greeting + "\n")
	})
}
