package outlook_test

import (
	"slices"
	"testing"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/auth"
	"hasp/internal/demo"
	"hasp/internal/outlook"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func seed(t testing.TB, size demo.Size) (*apptest.Install, auth.Actor, []store.Location) {
	clock := &demo.Clock{Real: storetest.NewClock().Now}
	i := apptest.Open(t, func(c *app.Config) { c.Clock = clock.Now })
	i.Must(demo.Seed(t.Context(), i.App, clock, size, apptest.Password))
	locations, err := store.Reading(t.Context(), i.DB, func(tx *store.Tx) ([]store.Location, error) { return tx.Locations(store.Everything, store.Page{}) })
	i.Must(err)
	return i, auth.CommandLine(locations[0].CompanyID), locations
}

func TestACompanyIsTheSumOfItsLocations(t *testing.T) {
	i, admin, locations := seed(t, demo.Size{Locations: 3, Units: 20})
	ask := func(actor auth.Actor, q outlook.Query) *outlook.Outlook {
		o, err := i.Outlook.Outlook(t.Context(), actor, q)
		i.Must(err)
		return o
	}
	// walk reads a list four rows at a time.
	walk := func(actor auth.Actor, q outlook.Query) (rows []string) {
		for q.Page = (store.Page{Number: 1, Size: 4}); ; q.Page.Number++ {
			o := ask(actor, q)
			for _, turn := range o.Turns {
				rows = append(rows, turn.Unit.ULID+turn.Sentence)
			}
			for _, change := range o.Changes {
				rows = append(rows, change.UnitULID+change.After.Outcome.String())
			}
			if len(o.Turns) == 0 && !o.MoreChanges {
				if q.List != outlook.Changed && o.Total != len(rows) {
					t.Errorf("%s counts %d and lists %d", q.List, o.Total, len(rows))
				}
				return slices.Sorted(slices.Values(rows))
			}
		}
	}
	everyCompany := auth.Actor{Role: auth.Support, Scope: store.Everything}
	for _, list := range []outlook.List{outlook.Losing, outlook.Gaining, outlook.Changed} {
		var parts []string
		for _, at := range locations {
			parts = append(parts, walk(admin, outlook.Query{List: list, Location: at})...)
		}
		slices.Sort(parts)
		for _, actor := range []auth.Actor{admin, everyCompany} {
			if whole := walk(actor, outlook.Query{List: list}); len(whole) == 0 || !slices.Equal(whole, parts) {
				t.Errorf("%s lists\n%v\nfor %s, but its locations list\n%v", list, whole, actor.Role, parts)
			}
		}
		if rows := walk(auth.CommandLine(i.Company("Rival "+string(list)).ID), outlook.Query{List: list}); len(rows) > 0 {
			t.Errorf("another company sees %v", rows)
		}
	}

	i.Must(i.Outlook.CloseDays(t.Context()))
	first := outlook.Query{Page: store.Page{Number: 1, Size: 1}}
	sum := make([]outlook.Level, outlook.DaysBack)
	for _, at := range locations {
		for day, level := range ask(admin, outlook.Query{Location: at, Page: first.Page}).Trend {
			sum[day] = outlook.Level{Date: level.Date, Denied: sum[day].Denied + level.Denied}
		}
	}
	if whole := ask(admin, first).Trend; !slices.Equal(whole, sum) || sum[0].Denied == sum[outlook.DaysBack-1].Denied {
		t.Errorf("the trend is\n%v\nbut its locations sum to\n%v", whole, sum)
	}
}
