package partner_test

import (
	"strings"
	"testing"

	"hasp/internal/app/apptest"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/source/partner"
	"hasp/internal/store"
)

func TestEachItemOfABulkPushStandsAlone(t *testing.T) {
	i := apptest.Open(t)
	company := i.Company("Maple Storage")
	north, south := i.Location(company, "North"), i.Location(company, "South")
	_, secret, err := i.Tokens.Add(t.Context(), permission.CommandLine(company.ID), apitoken.Spec{Name: "Partner", Scopes: []string{string(apitoken.WriteUnits)}})
	i.Must(err)
	bearer, err := i.Tokens.Authenticate(t.Context(), secret)
	i.Must(err)
	push := func(want string, items ...partner.Item) {
		t.Helper()
		var got []string
		i.Must(i.DB.Write(t.Context(), func(tx *store.Tx) error {
			outcomes, _, err := partner.Bulk(bearer, items).Run(tx)
			for _, o := range outcomes {
				switch {
				case o.Refusal != nil:
					got = append(got, o.Refusal.Code)
				case o.Created:
					got = append(got, "created")
				default:
					got = append(got, "updated")
				}
			}
			return err
		}))
		if strings.Join(got, " ") != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	atNorth, atSouth := partner.Place{ULID: north.ULID}, partner.Place{ULID: south.ULID}
	i.Let(north, "A1", "Ada", "", fact.Update{})

	push("updated created location_required invalid_phone tenant_id_required",
		partner.Item{ExternalID: "1", Name: fact.Set("A1"), Place: atNorth}, // adopts the standalone unit
		partner.Item{ExternalID: "2", Place: atSouth},
		partner.Item{ExternalID: "3"},
		partner.Item{ExternalID: "4", Place: atNorth, TenantID: fact.Set("t"), Tenant: partner.Person{Phone: fact.Set("12")}},
		partner.Item{ExternalID: "5", Place: atNorth, Tenant: partner.Person{FirstName: fact.Set("Bo")}})
	// A known id needs no location, and cannot move to another.
	push("updated external_unit_id_conflict", partner.Item{ExternalID: "1"}, partner.Item{ExternalID: "2", Place: atNorth})
}
