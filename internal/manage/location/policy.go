package location

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain/access"
)

// PolicyText is policy settings as they are typed, keyed by their public names, such as grace_period_days.
type PolicyText map[string]string

// setting is one of a policy's fields, as text.
type setting struct {
	name  string
	text  string
	parse func(typed string) error
}

func settingsOf(p *access.Policy) []setting {
	return []setting{
		bind("balance_threshold", &p.BalanceThreshold, parseThreshold),
		bind("grace_period_days", &p.GraceDays, daysFrom(0)),
		bind("respect_pms_lockout", &p.RespectLockout, parseSwitch),
		bind("respect_pms_lock_exempt", &p.RespectLockExempt, parseSwitch),
		bind("blanket_delinquency", &p.BlanketDelinquency, parseSwitch),
		bind("timezone", &p.Zone, civil.LoadZone),
		bind("pms_lockout_move_in_grace_days", &p.MoveInGraceDays, daysFrom(-access.MaxPolicyDays)), // zero or less forgives nothing
	}
}

func bind[T any](name string, field *T, parse func(string) (T, error)) setting {
	return setting{name, fmt.Sprint(*field), func(typed string) (err error) {
		*field, err = parse(strings.TrimSpace(typed))
		return err
	}}
}

// FormatPolicy returns all seven settings as ParsePolicy reads them.
func FormatPolicy(p access.Policy) PolicyText {
	typed := PolicyText{}
	for _, s := range settingsOf(&p) {
		typed[s.name] = s.text
	}
	return typed
}

// ParsePolicy returns the policy with the typed settings changed, and the problems with them by name.
// A blank switch is off, as an unticked box is.
func ParsePolicy(policy access.Policy, typed PolicyText) (access.Policy, fault.Fields) {
	var problems fault.Fields
	var names []string
	for _, s := range settingsOf(&policy) {
		names = append(names, s.name)
		if value, given := typed[s.name]; given {
			problems.Check(s.name, s.parse(value))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		if !slices.Contains(names, name) {
			problems.Add(name, "%q is not a policy setting: use one of %s", name, strings.Join(names, ", "))
		}
	}
	return policy, problems
}

func parseThreshold(typed string) (money.Amount, error) {
	amount, err := money.ParseTyped(typed, money.Point)
	if err == nil && amount.IsNegative() {
		err = fmt.Errorf("%q is below zero, which would lock out tenants who owe nothing", typed)
	}
	return amount, err
}

func daysFrom(least int) func(typed string) (int, error) {
	return func(typed string) (int, error) {
		days, err := strconv.Atoi(typed)
		if err != nil || days < least || days > access.MaxPolicyDays {
			return 0, fmt.Errorf("%q is not a number of days from 0 to %d", typed, access.MaxPolicyDays)
		}
		return days, nil
	}
}

func parseSwitch(typed string) (bool, error) {
	switch strings.ToLower(typed) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0", "":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false", typed)
}
