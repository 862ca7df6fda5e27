package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"hasp/internal/app"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// globals are the flags that every command takes, before or after its name.
type globals struct {
	Data     string `placeholder:"DIR" help:"The folder that holds the database and secret key (default: ./data)."`
	Database string `placeholder:"URL" help:"A postgres:// database, in place of SQLite in the data folder."`
	Company  string `placeholder:"NAME" help:"A company's name or ULID, if there is more than one."`
	Location string `placeholder:"NAME" help:"A location's name or ULID, if there is more than one."`
}

// invocation is one run of a command.
type invocation struct {
	ctx context.Context
	console
	globals

	opened     *app.App
	afterwards func() error // once the install is closed
}

func (in *invocation) dataDir() string { return cmp.Or(in.Data, "data") }

func (in *invocation) config() app.Config {
	return app.Config{
		DataDir: in.dataDir(), Database: in.Database, SecretKey: in.env("HASP_SECRET_KEY"),
		Logger: slog.New(slog.NewTextHandler(in.stderr, nil)),
	}
}

func (in *invocation) requireDatabase() error {
	if _, err := os.Stat(filepath.Join(in.dataDir(), store.FileName)); err != nil && in.Database == "" {
		return fmt.Errorf("there is no database in %s: name the data folder with --data, or start one with hasp company add", in.dataDir())
	}
	return nil
}

// openExisting is open for a command that must not make an empty install by mistake.
func (in *invocation) openExisting(options ...func(*app.Config)) (*app.App, error) {
	if err := in.requireDatabase(); err != nil {
		return nil, err
	}
	return in.open(options...)
}

// open opens the install, which is closed when the command returns.
func (in *invocation) open(options ...func(*app.Config)) (_ *app.App, err error) {
	config := in.config()
	for _, option := range options {
		option(&config)
	}
	in.opened, err = app.Open(in.ctx, config)
	return in.opened, err
}

// inCompany is the operator, acting in the company that --company names.
type inCompany struct {
	*app.App
	operator permission.Actor
}

func (in *invocation) openCompany(options ...func(*app.Config)) (c inCompany, err error) {
	if c.App, err = in.openExisting(options...); err != nil {
		return c, err
	}
	company, err := c.Locations.FindCompany(in.ctx, in.Company)
	c.operator = permission.CommandLine(company.ID)
	return c, err
}

// atLocation is the operator at --location. A location that is unique needs no --company.
type atLocation struct {
	inCompany
	location domain.Location
}

func (in *invocation) openLocation() (at atLocation, err error) {
	if in.Company != "" {
		at.inCompany, err = in.openCompany()
	} else {
		at.App, err = in.openExisting()
		at.operator.Scope = domain.Everything
	}
	if err != nil {
		return at, err
	}
	at.location, err = at.Locations.FindLocation(in.ctx, at.operator.Scope, in.Location)
	at.operator = permission.CommandLine(at.location.CompanyID)
	return at, err
}

// within is atLocation if --location is given. Otherwise it is the whole company, and its location is zero.
type within struct{ atLocation }

func (in *invocation) openWithin() (w within, err error) {
	if in.Location != "" {
		w.atLocation, err = in.openLocation()
	} else {
		w.inCompany, err = in.openCompany()
	}
	return w, err
}

// println prints a result.
func (in *invocation) println(values ...any) error {
	_, err := fmt.Fprintln(in.stdout, values...)
	return err
}

func (in *invocation) finish(err error) error {
	if in.opened != nil {
		err = errors.Join(err, in.opened.Close())
	}
	if in.afterwards != nil {
		err = errors.Join(err, in.afterwards())
	}
	return err
}
