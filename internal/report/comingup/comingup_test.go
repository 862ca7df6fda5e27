package comingup_test

import (
	"slices"
	"testing"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/demo"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/comingup"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func seed(t testing.TB, size demo.Size) (*apptest.Install, permission.Actor, []domain.Location) {
	clock := &demo.Clock{Real: storetest.NewClock().Now}
	i := apptest.Open(t, func(c *app.Config) { c.Clock = clock.Now })
	i.Must(demo.Seed(t.Context(), i.App, clock, size, apptest.Password))
	locations, err := store.Reading(t.Context(), i.DB, func(tx *store.Tx) ([]domain.Location, error) { return tx.Locations(domain.Everything, domain.Page{}) })
	i.Must(err)
	return i, permission.CommandLine(locations[0].CompanyID), locations
}

func TestACompanyIsTheSumOfItsLocations(t *testing.T) {
	i, admin, locations := seed(t, demo.Size{Locations: 3, Units: 20})
	ask := func(actor permission.Actor, q comingup.Query) *comingup.Outlook {
		o, err := i.ComingUp.Outlook(t.Context(), actor, q)
		i.Must(err)
		return o
	}
	// walk reads a list four rows at a time.
	walk := func(actor permission.Actor, q comingup.Query) (rows []string) {
		for q.Page = (domain.Page{Number: 1, Size: 4}); ; q.Page.Number++ {
			o := ask(actor, q)
			for _, turn := range o.Turns {
				rows = append(rows, turn.Unit.ULID+turn.Sentence)
			}
			for _, change := range o.Changes {
				rows = append(rows, change.UnitULID+change.After.Outcome.String())
			}
			if len(o.Turns) == 0 && !o.MoreChanges {
				if q.List != comingup.Changed && o.Total != len(rows) {
					t.Errorf("%s counts %d and lists %d", q.List, o.Total, len(rows))
				}
				return slices.Sorted(slices.Values(rows))
			}
		}
	}
	everyCompany := permission.Actor{Role: permission.Support, Scope: domain.Everything}
	for _, list := range []comingup.List{comingup.Losing, comingup.Gaining, comingup.Changed} {
		var parts []string
		for _, at := range locations {
			parts = append(parts, walk(admin, comingup.Query{List: list, Location: at})...)
		}
		slices.Sort(parts)
		for _, actor := range []permission.Actor{admin, everyCompany} {
			if whole := walk(actor, comingup.Query{List: list}); len(whole) == 0 || !slices.Equal(whole, parts) {
				t.Errorf("%s lists\n%v\nfor %s, but its locations list\n%v", list, whole, actor.Role, parts)
			}
		}
		if rows := walk(permission.CommandLine(i.Company("Rival "+string(list)).ID), comingup.Query{List: list}); len(rows) > 0 {
			t.Errorf("another company sees %v", rows)
		}
	}

	i.Must(i.ComingUp.CloseDays(t.Context()))
	first := comingup.Query{Page: domain.Page{Number: 1, Size: 1}}
	sum := make([]comingup.Level, comingup.DaysBack)
	for _, at := range locations {
		for day, level := range ask(admin, comingup.Query{Location: at, Page: first.Page}).Trend {
			sum[day] = comingup.Level{Date: level.Date, Denied: sum[day].Denied + level.Denied}
		}
	}
	if whole := ask(admin, first).Trend; !slices.Equal(whole, sum) || sum[0].Denied == sum[comingup.DaysBack-1].Denied {
		t.Errorf("the trend is\n%v\nbut its locations sum to\n%v", whole, sum)
	}
}
