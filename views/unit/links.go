// Package unit draws the unit list, the unit page and its forms.
package unit

import (
	"cmp"
	"slices"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/views/ui"
)

// NoState is how the list's URL asks for units with no state.
const NoState = "none"

// ListedStates are the list's tabs: the five states, and then no state.
var ListedStates = append(slices.Clone(access.States), access.StateNone)

// URL returns the address of a unit's page.
func URL(ulid string) string { return "/units/" + ulid }

// StateURL returns the address of the list of units in a state, at one location or, given none, at all.
func StateURL(location string, state access.State) string {
	if location == "" {
		return "/units?state=" + stateParameter(state)
	}
	return "/units?location=" + location + "&state=" + stateParameter(state)
}

func stateParameter(state access.State) string { return cmp.Or(string(state), NoState) }

// Back returns the link from a form to its unit's page.
func Back(u *domain.Unit) ui.Link { return ui.Link{Label: u.Name, Href: URL(u.ULID)} }

// TenancyURL returns the address of a former tenancy's ledger.
func TenancyURL(ulid string) string { return "/tenancies/" + ulid }
