package main

import (
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/exporter"
	"hasp/internal/source/spreadsheet/sheet"
)

type exportCommand struct {
	Format sheet.Format `enum:"csv,xlsx" default:"csv" help:"csv or xlsx."`
	State  string       `enum:",none,tenant_permitted,tenant_denied,vacant,auction,unrentable" default:"" help:"Only the units in this state."`
	Search string       `placeholder:"WORDS" help:"Only the units whose name or tenant has these words."`
}

func (c *exportCommand) Run(in *invocation, at atLocation) error {
	filter := domain.UnitFilter{Search: c.Search}
	if c.State == "none" {
		filter.State = fact.Set(access.StateNone)
	} else if c.State != "" {
		filter.State = fact.Set(access.State(c.State))
	}
	export, err := exporter.Prepare(in.ctx, at.DB, at.operator, at.location, filter, domain.ByName)
	if err != nil {
		return err
	}
	return export.Write(in.ctx, in.stdout, c.Format)
}
