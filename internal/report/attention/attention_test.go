package attention_test

import (
	"fmt"
	"slices"
	"testing"

	"hasp/internal/app/apptest"
	"hasp/internal/apply"
	"hasp/internal/base/money"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/report/attention"
)

func TestItemsComeByUrgencyAndGoWithTheirCauseOrASnooze(t *testing.T) {
	i := apptest.Open(t)
	company := i.Company("Maple Storage")
	at, admin := i.Location(company, "Maple Road"), permission.CommandLine(company.ID)
	expect := func(want ...attention.Kind) []attention.Item {
		t.Helper()
		list, err := i.Attention.List(t.Context(), admin, at.ULID, attention.Query{})
		i.Must(err)
		open := itemsOf(list)
		if !slices.EqualFunc(open, want, func(item attention.Item, kind attention.Kind) bool { return item.Kind == kind }) {
			t.Fatalf("got %+v, want %v", open, want)
		}
		return open
	}
	i.Let(at, "A1", "Ada", "+12025550141", fact.Update{})
	expect()

	i.Let(at, "A2", "Bo", "", fact.Update{Balance: fact.Set(money.MustParse("84"))})
	sold := i.Let(at, "A3", "Cy", "+12025550143", fact.Update{Auction: fact.Set(true)})
	items := expect(attention.PaidInAuction, attention.NoPaidThrough, attention.NoPhone)

	_, err := i.Attention.Snooze(t.Context(), admin, attention.SnoozeLength, attention.Ref{Location: at.ULID, Key: items[2].Key()})
	i.Must(err)
	i.Apply(at, apply.Batch{Changes: []apply.Change{{Unit: sold.ID, Update: fact.Update{Auction: fact.Set(false)}}}})
	expect(attention.NoPaidThrough)

	i.Clock.Advance(attention.SnoozeLength)
	expect(attention.NoPaidThrough, attention.NoPhone)
}

func TestWhoIsALikelyDuplicate(t *testing.T) {
	for about, c := range map[string]struct {
		people [][2]string
		want   int
	}{
		"one phone, two spellings":  {[][2]string{{"Ed Sample", "+12025550141"}, {"Edward Sample", "+12025550141"}}, 1},
		"one name, one phone known": {[][2]string{{"Ada Sample", "+12025550141"}, {"Sample, Ada", ""}}, 1},
		"one name, two phones":      {[][2]string{{"Ada Sample", "+12025550141"}, {"Ada Sample", "+12025550142"}}, 0},
		"the office's phone":        {[][2]string{{"Ada", "+12025550100"}, {"Bo", "+12025550100"}, {"Cy", "+12025550100"}}, 0},
		"a stand-in":                {[][2]string{{"Ada", "+10000000000"}, {"Bo", "+10000000000"}}, 0},
	} {
		t.Run(about, func(t *testing.T) {
			i := apptest.Open(t)
			company := i.Company("Maple Storage")
			at := i.Location(company, "Maple Road")
			for n, p := range c.people {
				i.Let(at, fmt.Sprint("A", n), p[0], p[1], fact.Update{})
			}
			list, err := i.Attention.List(t.Context(), permission.CommandLine(company.ID), at.ULID, attention.Query{})
			i.Must(err)
			if found := slices.DeleteFunc(itemsOf(list), func(item attention.Item) bool { return item.Kind != attention.Duplicate }); len(found) != c.want {
				t.Errorf("got %+v", found)
			}
		})
	}
}
func itemsOf(list *attention.List) (items []attention.Item) {
	for _, group := range list.Groups {
		items = append(items, group.Items...)
	}
	return items
}
