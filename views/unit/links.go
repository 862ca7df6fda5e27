// Package unit draws the unit list, the unit page and its forms.
package unit

import (
	"cmp"
	"fmt"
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

// LedgerField names the ledger that a reversal is meant for. Entries are numbered afresh for each tenant, so a number alone could hit another's.
const LedgerField = "ledger"

// LedgerToken is the LedgerField of a unit's present ledger.
func LedgerToken(u *domain.Unit) string {
	key := u.LedgerKey()
	return fmt.Sprint(key.Unit, "-", key.Number)
}

// reversals returns the address that reverses each entry of a unit's ledger.
func reversals(u *domain.Unit) func(domain.LedgerEntry) string {
	return func(e domain.LedgerEntry) string {
		return fmt.Sprintf("%s/ledger/%d/reverse?%s=%s", URL(u.ULID), e.Number, LedgerField, LedgerToken(u))
	}
}
