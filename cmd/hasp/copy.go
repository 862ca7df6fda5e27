package main

import (
	"fmt"
	"path/filepath"

	"hasp/internal/app"
	"hasp/internal/base/text"
)

type copyCommand struct {
	To string `required:"" placeholder:"URL" help:"An empty postgres:// database."`
}

func (c *copyCommand) Run(in *invocation, a *app.App) error {
	copied, err := a.CopyTo(in.ctx, c.To)
	if err != nil {
		return err
	}
	said := fmt.Sprintf("Copied %s in %s, and %s.\nThe counts match, and so do the decisions of %s at %s.\n",
		text.Count(copied.Rows, "row"), text.Count(copied.Tables, "table"), text.Count(copied.Jobs, "waiting job"),
		text.Count(copied.Units, "unit"), text.Count(copied.Locations, "location"))
	if n := len(copied.Problems); n > 0 {
		said += fmt.Sprintf("Both have the same %s, which hasp check lists. Changes that only fell due are made when a server starts.\n", text.Count(n, "problem"))
	}
	key := "the same HASP_SECRET_KEY"
	if a.Config.SecretKey == "" {
		key = "HASP_SECRET_KEY set to what is in " + filepath.Join(in.dataDir(), app.KeyFileName)
	}
	return in.println(said + "Start each server with --database, and with " + key + ".")
}
