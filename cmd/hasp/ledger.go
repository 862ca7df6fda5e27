package main

import (
	"hasp/internal/app"
	"hasp/internal/app/moneysheet"
	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/journal"
	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/sheet"
)

type ledgerCommand struct {
	From   civil.Date   `placeholder:"DATE" help:"The first day, as YYYY-MM-DD. By default, the 1st of the last day's month."`
	To     civil.Date   `placeholder:"DATE" help:"The last day. By default, today."`
	Format sheet.Format `enum:"csv,xlsx" default:"csv" help:"csv or xlsx."`
}

func (c *ledgerCommand) Run(in *invocation) error {
	open := in.openLocation
	if in.Location == "" {
		open = in.openEveryLocation
	}
	a, operator, location, err := open()
	if err != nil {
		return err
	}
	moved, err := a.Ledgers.Journal(in.ctx, operator, location, journal.Span{From: c.From, To: c.To})
	if err != nil {
		return err
	}
	return moneysheet.WriteJournal(in.stdout, c.Format, moved)
}

func (in *invocation) openEveryLocation() (*app.App, permission.Actor, domain.Location, error) {
	a, operator, err := in.openCompany()
	return a, operator, domain.Location{}, err
}
