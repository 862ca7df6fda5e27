package main

import (
	"fmt"
	"slices"

	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
	"hasp/internal/deliver/gate"
	"hasp/internal/deliver/gate/opentech"
	"hasp/internal/deliver/gate/seam"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/domain"
)

type gateFlags struct {
	AllowPrivateGates bool `help:"Let a gate system's address be http, or on a private network."`
}

// gateConfig lists every gate system that can be connected, in the order that the dashboard offers them.
func (f *gateFlags) gateConfig() gatesync.Config {
	return gatesync.Config{Drivers: []*gate.Driver{seam.Driver(), opentech.Driver()}, Client: outbound.Options{AllowPrivate: f.AllowPrivateGates}}
}

type gateCodesCommand struct {
	Gate string `placeholder:"NAME" help:"The name or ULID of a gate with a keypad, if there is more than one."`
}

func (c *gateCodesCommand) Run(in *invocation, at atLocation) error {
	// With no server running, nothing else has noticed that it is past midnight.
	if err := at.CatchUp(in.ctx); err != nil {
		return err
	}
	keypads, err := at.Gates.Statuses(in.ctx, at.operator, at.location)
	if err != nil {
		return err
	}
	if len(keypads) == 0 {
		return fmt.Errorf("no gate at %s has a keypad: give one a keypad on the Hardware page", at.location.Name)
	}
	var names []string
	keypads = slices.DeleteFunc(keypads, func(k domain.KeypadStatus) bool {
		names = append(names, k.Name)
		return c.Gate != "" && text.Key(c.Gate) != text.Key(k.Name) && c.Gate != k.ULID
	})
	if len(keypads) != 1 {
		return fmt.Errorf("name a gate with --gate: those with a keypad at %s are %s", at.location.Name, text.List(names))
	}
	codes, err := at.Gates.Collect(in.ctx, at.operator.Scope, keypads[0].ULID)
	if err != nil {
		return err
	}
	return gatesync.WriteCSV(in.stdout, codes)
}
