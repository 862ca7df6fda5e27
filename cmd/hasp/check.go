package main

import (
	"errors"

	"hasp/internal/app"
	"hasp/internal/base/text"
	"hasp/internal/ops/integrity"
)

type checkCommand struct{}

func (checkCommand) Run(in *invocation, a *app.App) error {
	report, err := integrity.Check(in.ctx, a.DB)
	for _, problem := range report.Problems {
		err = errors.Join(err, in.println(problem))
	}
	if err != nil {
		return err
	}
	if n := len(report.Problems); n > 0 {
		return errors.New("found " + text.Count(n, "problem"))
	}
	return in.println("The database is sound, and every decision is current:", text.Count(report.Units, "unit"), "at", text.Count(report.Locations, "location")+".")
}
