package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/source/spreadsheet/sheet"
)

type importCommand struct {
	File           string   `arg:"" help:"A CSV or .xlsx rent roll, or - for standard input."`
	DryRun         bool     `help:"Print the preview, and change nothing."`
	Map            []string `sep:"none" placeholder:"HEADING=FIELD" help:"Say what a column holds, or as WORD=MEANING what a status word means. May be repeated."`
	DateOrder      string   `placeholder:"mdy|dmy|ymd" help:"How to read dates that could go either way."`
	DecimalMark    string   `placeholder:"point|comma" help:"How to read amounts that could go either way."`
	Sheet          string   `placeholder:"NAME" help:"The workbook's sheet to read."`
	ReplaceTenants bool     `help:"Confirm that units may pass from one tenant to another."`
	SameTenant     []string `sep:"none" placeholder:"UNIT" help:"Say that a unit's row names its sitting tenant. May be repeated."`
	NewTenant      []string `sep:"none" placeholder:"UNIT" help:"Say that a unit's row names someone else. May be repeated."`
	StartRent      bool     `help:"Charge the rents that the file gives, from each unit's next period."`
	ForgetMapping  bool     `help:"Ignore the corrections remembered from this location's last import."`
}

func (c *importCommand) Run(in *invocation, at atLocation) error {
	content, err := c.read(in)
	if err != nil {
		return err
	}
	req := importer.Request{Location: at.location, FileName: filepath.Base(c.File), Content: content, Answers: importer.Answers{}}
	for _, unit := range c.SameTenant {
		req.Answers.Set(unit, true)
	}
	for _, unit := range c.NewTenant {
		req.Answers.Set(unit, false)
	}
	if !c.ForgetMapping {
		if req.Mapping, err = at.Imports.RememberedMapping(in.ctx, at.location, content); err != nil {
			return err
		}
	}
	if err := c.correct(&req.Mapping, content); err != nil {
		return err
	}
	req.Mapping.StartRent = c.StartRent
	var preview *importer.Preview
	if c.DryRun {
		preview, err = at.Imports.Preview(in.ctx, at.operator, req)
	} else {
		preview, err = at.Imports.Import(in.ctx, at.operator, req, importer.Confirmation{ReplaceTenants: c.ReplaceTenants})
	}
	refusal, refused := fault.As(err)
	unconfirmed := refused && refusal.Code == importer.CodeTenantChanges
	switch {
	case preview != nil && len(preview.Problems) > 0:
		return errors.Join(preview.WriteReading(in.stdout), problemsError(preview))
	case err != nil && !unconfirmed:
		return err
	}
	if err := errors.Join(preview.WriteReading(in.stdout), preview.WriteUnits(in.stdout)); err != nil {
		return err
	}
	if unconfirmed {
		return unconfirmedError(preview)
	}
	if rents := text.Count(preview.Totals.Rents, "unit"); preview.Totals.Rents > 0 && !c.StartRent {
		err = in.println("The file gives a rent for " + rents + ". Add --start-rent to charge it.")
	} else if c.StartRent {
		err = in.println("Rent starts or changes on " + rents + ".")
	}
	return errors.Join(err, in.println(c.conclusion(preview)))
}

func (c *importCommand) read(in *invocation) ([]byte, error) {
	if c.File == "-" {
		c.File = "standard input"
		return sheet.Load(in.stdin)
	}
	file, err := os.Open(c.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return sheet.Load(file)
}

func (c *importCommand) correct(mapping *rentroll.Mapping, content []byte) (err error) {
	if c.DateOrder != "" {
		if mapping.DateOrder, err = rentroll.ParseDateOrder(c.DateOrder); err != nil {
			return err
		}
	}
	if c.DecimalMark != "" {
		if mapping.DecimalMark, err = rentroll.ParseDecimalMark(c.DecimalMark); err != nil {
			return err
		}
	}
	if c.Sheet == "" && len(c.Map) == 0 {
		return nil
	}
	file, err := sheet.Parse(content)
	if err != nil {
		return err
	}
	if c.Sheet != "" && !slices.ContainsFunc(file.Tables, func(t sheet.Table) bool { return text.Key(t.Name) == text.Key(c.Sheet) && len(t.Rows) > 0 }) {
		return fmt.Errorf("the file has no sheet named %q with anything in it", c.Sheet)
	}
	mapping.Sheet = c.Sheet
	return mapping.Correct(file, c.Map)
}

func (c *importCommand) conclusion(preview *importer.Preview) string {
	t := preview.Totals
	what := fmt.Sprintf("%s into %s: %s.", text.Count(t.Rows, "unit"), preview.Location.Name, t.Summary())
	switch {
	case !c.DryRun:
		return "Imported " + what
	case t.Replaced > 0 && !c.ReplaceTenants:
		what += " The changes of tenant need --replace-tenants."
	}
	return "Would import " + what + " This was a dry run, so nothing was changed."
}

func problemsError(preview *importer.Preview) error {
	lines := importer.Lines(preview.Problems)
	if preview.Roll.AsksSheet {
		lines = append(lines, "Use --sheet NAME.")
	} else if preview.Roll.NeedsMapping() {
		lines = append(lines, "Use --map HEADING=FIELD for a column, and --map WORD=MEANING for a status word.",
			"Fields: "+rentroll.Names(rentroll.Fields), "Meanings: "+rentroll.Names(rentroll.Meanings))
	}
	return fmt.Errorf("nothing was imported, because the file has %s:\n  %s", text.Count(len(preview.Problems), "problem"), strings.Join(lines, "\n  "))
}

func unconfirmedError(preview *importer.Preview) error {
	var changes []string
	for u := range preview.Units(importer.Replaced) {
		changes = append(changes, fmt.Sprintf("%s: %s → %s", u.Name, u.TenantBefore, u.TenantAfter))
	}
	changes = append(changes, "Use --same-tenant UNIT where it is the same person.")
	return fmt.Errorf("nothing was imported, because a change of tenant must be confirmed with --replace-tenants:\n  %s", strings.Join(changes, "\n  "))
}
