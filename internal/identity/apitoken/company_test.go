package apitoken_test

import (
	"slices"
	"strings"
	"testing"

	"hasp/internal/app/apptest"
	"hasp/internal/base/fault"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
)

func TestAdd(t *testing.T) {
	i := apptest.Open(t)
	company := i.Company("Harbor Storage")
	admin, foreign := permission.CommandLine(company.ID), i.Location(i.Company("Rival Storage"), "Far Side")
	spec := apitoken.Spec{Name: "Keystone", Scopes: []string{"pms:write", " PMS:read", "units:read"}}

	made, _, err := i.Tokens.Add(t.Context(), admin, spec)
	i.Must(err)
	if want := []string{"units:read", "units:write"}; !slices.Equal(made.Scopes, want) {
		t.Errorf("scopes are %v, want %v", made.Scopes, want)
	}
	if _, _, err := i.Tokens.Add(t.Context(), i.Actor(company, permission.Manager), spec); !fault.Is(err, fault.Forbidden) {
		t.Errorf("a manager got %v", err)
	}
	spec.Limited, spec.Locations = true, []string{foreign.ULID}
	if _, _, err := i.Tokens.Add(t.Context(), admin, spec); !fault.Is(err, fault.NotFound) {
		t.Errorf("another company's location got %v", err)
	}
	spec.Scopes = append(spec.Scopes, "units:delete")
	if _, _, err := i.Tokens.Add(t.Context(), admin, spec); err == nil || !strings.Contains(err.Error(), `"units:delete" is not a scope`) {
		t.Errorf("an unknown scope got %v", err)
	}
}
