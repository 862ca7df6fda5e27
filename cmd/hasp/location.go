package main

import (
	"maps"

	"hasp/internal/manage/location"
)

type locationAddCommand struct {
	Name     string            `arg:"" help:"The location's name."`
	Timezone string            `placeholder:"TZ" help:"Its timezone, such as America/Chicago (default: UTC)."`
	Country  string            `default:"US" help:"Its two-letter country, which sets currency and phone numbers."`
	Code     string            `help:"What a PMS or partner calls it."`
	Gate     string            `placeholder:"NAME" help:"Add a gate with a lock, leading to the default zone."`
	Keypad   string            `placeholder:"NAME" help:"Add a gate with a keypad, leading to the default zone."`
	Policy   map[string]string `placeholder:"KEY=VALUE" help:"A policy setting, such as grace_period_days=5. May be repeated."`
}

func (c *locationAddCommand) Run(in *invocation, company inCompany) error {
	policy := location.PolicyText{}
	if c.Timezone != "" {
		policy["timezone"] = c.Timezone
	}
	maps.Copy(policy, c.Policy)
	at, err := company.Locations.AddLocation(in.ctx, company.operator, location.NewLocation{
		Details: location.Details{Name: c.Name, Country: c.Country, Code: c.Code}, Gate: c.Gate, Keypad: c.Keypad, Policy: policy,
	})
	if err != nil {
		return err
	}
	return in.println(at.ULID)
}
