package main

import (
	"hasp/internal/app/moneysheet"
	"hasp/internal/base/civil"
	"hasp/internal/domain/journal"
	"hasp/internal/source/spreadsheet/sheet"
)

type ledgerCommand struct {
	From   civil.Date   `placeholder:"DATE" help:"The first day, as YYYY-MM-DD. By default, the 1st of the last day's month."`
	To     civil.Date   `placeholder:"DATE" help:"The last day. By default, today."`
	Format sheet.Format `enum:"csv,xlsx" default:"csv" help:"csv or xlsx."`
}

func (c *ledgerCommand) Run(in *invocation, at within) error {
	moved, err := at.Ledgers.Journal(in.ctx, at.operator, at.location, journal.Span{From: c.From, To: c.To})
	if err != nil {
		return err
	}
	return moneysheet.WriteJournal(in.stdout, c.Format, moved)
}
