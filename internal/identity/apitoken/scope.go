package apitoken

import (
	"slices"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
)

// Scope is one thing that a company token may do. None implies another.
type Scope string

// The scopes.
const (
	ReadUnits     Scope = "units:read"
	WriteUnits    Scope = "units:write"
	ReadTenants   Scope = "tenants:read"
	WriteTenants  Scope = "tenants:write"
	SignInTenants Scope = "tenants:auth"
	ReadGates     Scope = "gates:read"
	ReadLogs      Scope = "read:logs"
	ReadEvents    Scope = "read:events"
)

// Scopes lists every scope.
var Scopes = []Scope{ReadUnits, WriteUnits, ReadTenants, WriteTenants, SignInTenants, ReadLogs, ReadEvents, ReadGates}

var meanings = map[Scope]string{
	ReadUnits:     "Read units, their facts and their decisions",
	WriteUnits:    "Create units, push facts, and move tenants in and out",
	ReadTenants:   "Read tenants' names and phones",
	WriteTenants:  "Correct tenants' names, phones and ids",
	SignInTenants: "Sign in as any tenant, and so fetch their keys",
	ReadGates:     "Read gates, and every code that opens their keypads",
	ReadLogs:      "Read openings and failed attempts",
	ReadEvents:    "Follow every change of access",
}

// Meaning says what the scope allows.
func (s Scope) Meaning() string { return meanings[s] }

var otherSpellings = map[string]Scope{"pms:read": ReadUnits, "pms:write": WriteUnits}

// parseScopes returns typed scopes once each, in their usual order and spelling.
func parseScopes(typed []string, problems *fault.Fields) (names []string) {
	var chosen []Scope
	for _, name := range typed {
		name = text.Key(name)
		scope, respelled := otherSpellings[name]
		if !respelled {
			scope = Scope(name)
		}
		if scope.Meaning() == "" && name != "" {
			problems.Add("scopes", "%q is not a scope. Choose from %s.", name, ScopeNames())
		}
		chosen = append(chosen, scope)
	}
	for _, scope := range Scopes {
		if slices.Contains(chosen, scope) {
			names = append(names, string(scope))
		}
	}
	if len(names) == 0 && problems.For("scopes") == "" {
		problems.Add("scopes", "Choose at least one scope.")
	}
	return names
}

// ScopeNames lists the scopes, for a message or for help.
func ScopeNames() string {
	names := make([]string, len(Scopes))
	for i, scope := range Scopes {
		names[i] = string(scope)
	}
	return strings.Join(names, ", ")
}
