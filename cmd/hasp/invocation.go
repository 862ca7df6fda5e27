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

// openCompany opens the install, and returns the operator acting in the company that --company names.
func (in *invocation) openCompany(options ...func(*app.Config)) (*app.App, permission.Actor, error) {
	a, err := in.openExisting(options...)
	if err != nil {
		return nil, permission.Actor{}, err
	}
	company, err := a.Locations.FindCompany(in.ctx, in.Company)
	return a, permission.CommandLine(company.ID), err
}

// openLocation is openCompany that also finds --location. A location that is unique needs no --company.
func (in *invocation) openLocation() (*app.App, permission.Actor, domain.Location, error) {
	a, err := in.openExisting()
	if err != nil {
		return nil, permission.Actor{}, domain.Location{}, err
	}
	scope := domain.Everything
	if in.Company != "" {
		company, err := a.Locations.FindCompany(in.ctx, in.Company)
		if err != nil {
			return nil, permission.Actor{}, domain.Location{}, err
		}
		scope = domain.Scope{Company: company.ID}
	}
	location, err := a.Locations.FindLocation(in.ctx, scope, in.Location)
	return a, permission.CommandLine(location.CompanyID), location, err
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
