package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"hasp/e2e/harness"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
)

func init() {
	guard(routes{
		"/attention": everyRole, "/attention/snooze": managers, "/attention/wake": managers, "/locations/{location}/attention/...": managers,
		"/locations/{location}/walk": everyRole,
	}, nil)
}

const troubledRoll = `unit,zone,occupied,tenant,phone,balance_due,paid_through_date,lockout,auction
A1,Main,yes,Ada Sample,202-555-0143,0,2026-06-30,no,yes
A2,Main,yes,Bo Fixture,202-555-0144,0,2026-06-30,yes,no
A3,Main,yes,,,0,,no,no
A4,Main,yes,Cy Placeholder,202-555-0145,80,,no,no
A5,Yard,yes,Di Example,202-555-0146,0,2026-06-30,no,no
A6,Main,yes,"Example, Di",,0,2026-06-30,no,no
A7,Main,yes,Ed Specimen,202-555-0147,90,2026-04-30,no,no
A8,Main,yes,Flo Standin,202-555-0148,0,2026-06-30,no,no
`

func (o office) expectAttention(want ...string) *harness.Page {
	o.site.T.Helper()
	page := o.Get("/attention")
	got := page.Find("#attention li").Map(func(_ int, item *goquery.Selection) string { return item.AttrOr("data-kind", "") })
	if !slices.Equal(got, want) {
		o.site.T.Fatalf("needs attention: %v, want %v", got, want)
	}
	return page
}

func TestWhatLooksWrongIsListedAndFixedInOneClick(t *testing.T) {
	o := openOffice(t)
	o.expectAttention().Says("Nothing here")
	o.load(troubledRoll, 8)
	o.unit("A8").Follow("Start rent").Submit("Start rent", "rent", "90") // so the others have been missed
	o.unit("A7").Follow("Let in").Submit("Set override", "note", "A promise to pay", "lasts", "")
	o.unit("A8").Follow("Set an override").Submit("Set override", "note", "Just in case", "lasts", "")
	o.expectAttention("paid_in_auction", "paid_but_flagged", "unmatched", "no_hardware", "no_paid_through", "no_rent", "idle_override", "duplicate", "no_phone")
	o.Get("/").Within("#attention").Says("A1 is paid up, but still in auction", "See all 9")
	o.site.As(o.company, permission.Staff).Get("/attention").Says("A1 is paid up").Lacks("Snooze ", "Clear auction")

	o.site.Advance(8 * 24 * time.Hour)
	item := func(kind string) *harness.Page { return o.Get("/attention").Within(`[data-kind="` + kind + `"]`) }
	item("paid_in_auction").Follow("Clear auction").Submit("Clear auction")
	item("paid_but_flagged").Follow("Edit the flags").Submit("Save", "pms_lockout", "")
	item("unmatched").Follow("Assign the tenant").Submit("Move in", "first_name", "Gil", "phone", "202-555-0149")
	item("no_hardware").Follow("Pair a lock").Submit("Pair", "serial", "5")
	item("no_paid_through").Says("owes $80.00").Follow("Set the date").Submit("Save", "paid_through_date", "2026-06-30")
	item("idle_override").Follow("Remove override").Submit("Remove override")
	item("old_override").Says("A7", "8 days ago").Follow("Remove override").Submit("Remove override")
	item("no_rent").Follow("Start rents").Submit("Start rents", "rent", "90")
	item("duplicate").Follow("Merge").Submit("Merge")
	o.expectAttention()
}

func TestASnoozedItemComesBackInAWeek(t *testing.T) {
	o := openFilledOffice(t)
	o.expectAttention("paid_but_flagged").Within(`[data-kind="paid_but_flagged"]`).Submit("Snooze")
	o.expectAttention()
	o.Get("/").Follow("1 snoozed").Says("Snoozed until Jun 22, 2026").Submit("Bring back")
	o.expectAttention("paid_but_flagged").Within(`[data-kind="paid_but_flagged"]`).Submit("Snooze")
	o.site.Advance(7 * 24 * time.Hour)
	o.expectAttention("paid_but_flagged")
}

func TestTheWalkThroughFollowsGateOnlyUnits(t *testing.T) {
	o := openFilledOffice(t)
	walk := func() *harness.Page { return o.Get("/").Follow("Walk-through") }
	if due := walk().Texts(".walk li > a"); !slices.Equal(due, []string{"B1"}) {
		t.Fatalf("to do: %v, want the one denied unit that has no smart lock", due)
	}
	walk().Says("Put an overlock on").Submit("It is on")
	walk().Says("No overlocks to change").Follow("Whole site 9").Within(`li:contains("B1")`).Says("Overlock on")
	o.expect("B1", access.PMSLockout)

	o.unit("B1").Follow("Edit facts").Submit("Save", "pms_lockout", "")
	walk().Says("Take the overlock off").Submit("It is off")
	walk().Says("No overlocks to change")
}

func TestTilesShowTheFilteredListByZone(t *testing.T) {
	o := openOffice(t)
	o.load(troubledRoll, 8)
	o.unit("A8").Follow("Start rent").Submit("Start rent", "rent", "90") // so the others have been missed
	tiles := o.Get("/units").Follow("Tiles")
	tiles.Within(`section.stack:has(h2:contains("Yard"))`).Says("A5 No hardware").Lacks("A4")
	if denied := tiles.Follow("Denied 2").Texts(`.tile[data-state="tenant_denied"] .truncate`); !slices.Equal(denied, []string{"A2", "A7"}) {
		t.Errorf("the denied tiles are %v", denied)
	}
}

func TestTheManagersDayInABrowser(t *testing.T) {
	o := openOffice(t)
	o.load(troubledRoll, 8)
	o.unit("A8").Follow("Start rent").Submit("Start rent", "rent", "90") // so the others have been missed
	o.Browser().Visit("/attention").Inspect("attention").Press("Walk-through").See("Put an overlock on").Inspect("walk").
		Visit("/units?view=tiles").Inspect("tiles")
}
