package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pmssync/pmssynctest"
)

func TestTroubleIsShownWhereverSyncIs(t *testing.T) {
	s := newSynced(t, 6)
	s.Connect(pmssynctest.Feed)
	s.PMS.RemoveUnits(func(u fake.Unit) bool { return u.Name == "A6" })
	s.syncNow().Says("Rented units missing").Lacks("Up to date").Within("#vanished").Says("A6", "Pat Example6")
	s.admin.Get("/attention").Says("archived rented units")
	s.admin.Get("/").Says("stopped listing rented units at Wharf Street")
	s.admin.Browser().Visit("/sync").See("no longer lists 1 rented unit").Inspect("sync-vanished")
	s.admin.Get("/sync").Submit("That is right").Says("Up to date")

	s.PMS.RemoveUnits(func(fake.Unit) bool { return true })
	s.syncNow().Follow("Review it").Submit("Dismiss").Says("Still disputed").Lacks("Up to date", "Review it").Submit("Pause")
	s.admin.Get("/attention").Says("is still disputed", "is paused")
}

func TestFetchLatestSaysWhatIsKnown(t *testing.T) {
	s := newSynced(t, 2)
	s.fallBehind("A1")
	s.Connect(pmssynctest.Cubby)
	s.PMS.RemoveUnits(func(u fake.Unit) bool { return u.Name == "A2" })
	following := s.unitPage("A2").Submit("Fetch latest from the PMS")
	s.Settle()
	s.admin.Get(following.URL.Path).Says("did not list unit A2").Lacks("what Hasp already had")

	reached, release := s.Stall("")
	b := s.admin.Browser().Visit("/units/" + s.Unit("A1").ULID).Press("Fetch latest from the PMS").See("Reading the PMS")
	<-reached
	s.Clock.Advance(10 * time.Second)
	b.See("The PMS has not answered").See("Balance $90.00").Inspect("sync-fetch-late")
	release()
	b.See("Nothing new")
}

func TestAFailedConnectionTestKeepsWhatWasTyped(t *testing.T) {
	s := newSynced(t, 1)
	fields := s.serve(pmssynctest.Feed)
	s.PMS.Inject(fakewire.Fault{Kind: fakewire.Reject})
	form := s.admin.Get(s.path("connect?pms=feed")).Says("Your settings decide").Lacks("does not give", "With no paid-through date")
	refused := form.Submit("Test and preview", s.known(form, fields)...).Expect(http.StatusUnprocessableEntity)
	if above, _, found := strings.Cut(refused.Words(), "Feed address"); !found || !strings.Contains(above, "Nothing was saved") {
		t.Error("the refusal is not above the first field")
	}
	s.PMS.Heal()
	refused.Submit("Test and preview").At(s.path("review"))
	s.Settle()
	if saved := s.admin.Get(s.path("connect?pms=feed")); saved.Value("secret")+saved.Value("base_url") != "" {
		t.Error("a saved secret is shown")
	}
}

// known leaves out the settings that a form has no field for.
func (*synced) known(form *harness.Page, fields []string) (kept []string) {
	for pair := range slices.Chunk(fields, 2) {
		if form.Find(`[name="`+pair[0]+`"]`).Length() > 0 {
			kept = append(kept, pair...)
		}
	}
	return kept
}

func TestSettingsThatClearDatesArePreviewed(t *testing.T) {
	s := newSynced(t, 2)
	s.fallBehind("A1")
	s.Connect(pmssynctest.Feed)
	warned := s.admin.Get(s.path("connect?pms=feed")).Submit("Test and save", "paid_through_field", "").
		Says("clear the paid-through date of 2 units", "1 unit would open", "Pat Example1")
	s.expect("A1", access.Delinquent)
	warned.Submit("Test and save").Says("they are saved", "These settings do not read the paid-through date")
	s.expect("A1", access.Active)
}

func TestAPartnersFirstPushIsPairedInAdvance(t *testing.T) {
	s := newSynced(t, 0)
	first, second := s.Let(s.Place, "A1", "Ada", "+12025550143", fact.Update{}), s.Let(s.Place, "A2", "Ben", "+12025550177", fact.Update{})
	page := s.admin.Get(s.path("partner"))
	page.Submit("Save the pairs", "pairs", "A1 = 0001\nB9 = 0002").Rejects("pairs", "Line 2")
	page.Submit("Save the pairs", "pairs", "A1 = 0001\nA2 = 0001").Rejects("pairs", "already paired")
	page.Submit("Save the pairs", "pairs", "a1 = 0001\r\n\r\nA2\tu-2\r\n").Says("2 units paired", "A2 = u-2")
	s.admin.Browser().Visit(s.path("partner")).Inspect("sync-partner-pairs")

	s.push(`"crm_unit_id": "u-1", "unit_name": "0001"`).Is(200, "data.results.0.unit_id", first.ULID)
	s.push(`"crm_unit_id": "u-2", "unit_name": "0002"`).Is(200, "data.results.0.unit_id", second.ULID)
	s.push(`"crm_unit_id": "u-3", "unit_name": "0001"`).Is(200, "data.created", "1")
}
