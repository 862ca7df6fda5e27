package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/demo"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

var fetchers = only(permission.Admin, permission.Manager, permission.Support)

func init() {
	guard(routes{
		"/hooks/...":                               tokenHolders,
		"/sync":                                    everyRole,
		"/sync/runs/...":                           everyRole,
		"/units/{unit}/fetch":                      fetchers,
		"/tenants/{tenant}/fetch":                  fetchers,
		"/locations/{location}/sync/...":           managers,
		"/locations/{location}/sync/webhooks":      everyRole,
		"/locations/{location}/sync/connect":       admins,
		"/locations/{location}/sync/abandon":       admins,
		"/locations/{location}/sync/switch":        admins,
		"/locations/{location}/sync/partner":       admins,
		"/locations/{location}/sync/partner/pairs": admins,
	}, fixtures{
		"webhook": func(w *world) string { return store.NewULID(w.Clock.Now()) },
		"run": func(w *world) string {
			run := domain.SyncRun{LocationID: w.location.ID, Mechanism: domain.MechanismSweep, Status: domain.RunQueued, StartedAt: w.Clock.Now()}
			w.Must(w.DB.Write(w.T.Context(), func(tx *store.Tx) error { return tx.InsertSyncRun(&run) }))
			return run.ULID
		},
	})
}

func TestConnectingExplainsEachSetback(t *testing.T) {
	s := newSynced(t, 2)
	fields := s.serve(pmssynctest.SiteLink)
	with := func(name, value string) []string {
		changed := slices.Clone(fields)
		changed[slices.Index(changed, name)+1] = value
		return changed
	}
	form := s.admin.Get(s.path("connect?pms=sitelink")).Says("does not give the auction flag", "not been tried against a live account")
	form.Submit("Test and preview", with("corp_code", " ")...).Rejects("corp_code", "required")
	refused := form.Submit("Test and preview", with("password", "wrong")...).Expect(http.StatusUnprocessableEntity)
	if refused.Value("user") != s.Settings["user"] {
		t.Error("the refused form lost what was typed")
	}
	refused = form.Submit("Test and preview", with("user", "nobody")...).Expect(http.StatusUnprocessableEntity)
	if strings.Contains(refused.Body, s.Settings["password"]) {
		t.Error("the refused form shows the password")
	}
	refused.Submit("Test and preview", "user", s.Settings["user"]).Expect(http.StatusOK) // which need not be typed again
	s.Settle()
	s.admin.Get(s.path("review")).Submit("Do not connect")

	s.PMS.Inject(fakewire.Fault{Kind: fakewire.Outage, After: 1})
	failed := s.preview(pmssynctest.SiteLink).Says("The units could not be read")
	failed.Follow("See the calls").Says("Attempt 4", "HTTP 503")
	s.site.As(s.company, permission.Manager).Get(s.path("review")).Expect(http.StatusForbidden)
	s.PMS.Heal()
	failed.Submit("Read again")
	s.Settle()
	s.admin.Get("/sync").Follow("Carry on").Says("2 units created").Submit("Do not connect").Says("credentials are deleted", "Connect a PMS")
	s.expectOpening(0)
}

func TestThePreviewNamesWhoLosesAccessAndWhatIsKept(t *testing.T) {
	s := newSynced(t, 3)
	s.Must(s.PMS.EditUnit("A3", func(u *fake.Unit) { u.Auction = true }))
	s.Connect(pmssynctest.Cubby)
	s.admin.Post(s.path("switch"), "from", "pull", "to", "pull")
	s.Settle()
	s.fallBehind("A1")
	preview := s.preview(pmssynctest.SiteLink).Says("3 units adopted", "A3 (auction flag)")
	preview.Within("#losing").Says("A1", "Pat Example1", "delinquent").Lacks("A2")

	s.admin.Post("/units/"+s.Unit("A2").ULID+"/override", "kind", "lockout", "note", "Meanwhile")
	preview.Submit("Connect and shut out 1 tenant").Expect(http.StatusConflict).Says("no longer what you were shown").
		Submit("Connect and shut out 1 tenant").Says("SiteLink is connected")
	s.expect("A3", access.Auction)
}

func TestAStaleSyncIsFlaggedWhereItsFactsAreShown(t *testing.T) {
	s := newSynced(t, 1)
	s.Connect(pmssynctest.Cubby)
	pages := func() []*harness.Page {
		return []*harness.Page{s.admin.Get("/"), s.admin.Get("/units"), s.unitPage("A1"), s.unitPage("A1").Follow("Pat Example1")}
	}
	s.admin.Get("/sync").Says("Up to date").Submit("Pause").Says("Syncing is paused")
	for _, page := range pages() {
		page.Lacks("overdue at")
	}
	s.Clock.Advance(40 * time.Minute)
	for _, page := range pages() {
		page.Says("overdue at Wharf Street", "The last good sync was 40 minutes ago, and")
	}
	s.unitPage("A1").Submit("Fetch latest from the PMS").Expect(http.StatusConflict).Says("is paused")

	s.PMS.Inject(fakewire.Fault{Kind: fakewire.Reject})
	s.admin.Get("/sync").Submit("Resume")
	s.Settle()
	s.PMS.Heal()
	s.admin.Get("/").Says("refused the credentials").Follow("See sync health").Follow("Correct the credentials").Submit("Test and save")
	s.Settle()
	s.admin.Get("/").Lacks("overdue", "refused").Says("Last good sync just now")

	s.fallBehind("A1")
	following := s.unitPage("A1").Follow("Pat Example1").Submit("Fetch latest from the PMS")
	s.Settle()
	s.admin.Get(following.URL.Path).Says("updated 1 unit")
	s.expect("A1", access.Delinquent)

	staff := s.site.As(s.company, permission.Staff)
	staff.Get("/sync").Says("Up to date").Lacks("Sync now", "Edit settings", "URL and secret")
	staff.Get("/units/" + s.Unit("A1").ULID).Lacks("Fetch latest")
}

func TestWebhooksThatAreNotThePMSsAreRefused(t *testing.T) {
	s := newSynced(t, 1)
	s.Connect(pmssynctest.StorEdge)
	url := s.admin.Get("/sync").Texts("#webhook .secret code")[0]
	send := func(url, body string) *harness.Page {
		return s.site.Visitor().Do(http.MethodPost, url, "application/json", strings.NewReader(body))
	}
	send(url+"x", `{}`).Expect(http.StatusUnauthorized)
	send("/hooks/pms/%00", `{}`).Expect(http.StatusNotFound)
	send(url, strings.Repeat(" ", 1<<20+1)).Expect(http.StatusRequestEntityTooLarge)
	send(url, `{"type": "com.storedge.lead.created.v1"}`).Expect(http.StatusOK)
	s.admin.Get("/sync").Lacks("webhook failed")

	send(url, `<html>`).Expect(http.StatusUnprocessableEntity)
	s.admin.Get("/sync").Says("1 webhook failed").Follow("See why").Says("not the JSON").Submit("Sync instead").Says("No failed webhooks")
}

func TestConnectingInABrowser(t *testing.T) {
	s := newSynced(t, 6)
	s.Connect(pmssynctest.Cubby)
	s.Must(s.PMS.EditUnit("A6", func(u *fake.Unit) { u.Name = "Six" }))
	s.fallBehind("A1")
	fields := s.serve(pmssynctest.StorEdge)

	b := s.admin.Browser().Visit("/sync").Press("Switch source").See("What happens").Inspect("sync-switch")
	b.Click(`[name=to][value=pull]`).Press("Disconnect and continue").See("Hasp only reads from it").Inspect("sync-choose")
	s.Settle()
	b.Click(`a[href$="pms=storedge"]`).See("Only a webhook brings").Click("form summary").Inspect("sync-credentials")
	for i := 0; i < len(fields); i += 2 {
		b.Set(fields[i], fields[i+1])
	}
	reached, release := s.Stall("/ledgers")
	b.Press("Test and preview")
	<-reached
	b.See("Reading the PMS").Inspect("sync-reading")
	release()
	b.See("Pair renamed units").Type("pair-"+s.Unit("A6").ULID, "Six").Press("Update the preview").See("6 units adopted").Inspect("sync-preview")
	b.Press("Connect and shut out 1 tenant").See("Up to date").Visit(s.path("partner")).Inspect("sync-partner")
}

func TestSyncHealthInABrowser(t *testing.T) {
	s := newSynced(t, 8)
	s.Connect(pmssynctest.StorEdge)
	s.PMS.Inject(fakewire.Fault{Kind: fakewire.Outage, After: 1})
	failed := s.Sweep()
	s.PMS.Heal()
	s.notify(fake.Event{Kind: fake.OverlockApplied, ID: "event-1", At: s.Clock.Now(), Unit: fake.Unit{ID: 7}})
	for n := 1; n <= 6; n++ {
		s.fallBehind(fmt.Sprint("A", n))
	}
	s.site.Location(s.company, "Hill Road")

	reached, release := s.Stall("")
	b := s.admin.Browser().Visit("/sync?location=" + s.Place.ULID).Press("Sync now").See("Reading the PMS")
	<-reached
	release()
	b.See("A sync is held").Click("#webhook summary").Inspect("sync-health")
	b.Press("Review it").See("Who loses access").Inspect("sync-held")
	b.Visit("/sync/runs/" + failed.ULID).Click("#calls summary").Inspect("sync-run")
	b.Visit(s.path("webhooks")).Inspect("sync-webhooks")
	b.Visit("/sync").See("Sync held").Inspect("sync-estate")
	b.Visit("/").See("Sync held").Inspect("sync-overview")
}

func TestTheDemosPaymentArrivesWhenFetched(t *testing.T) {
	t.Parallel()
	clock, fakes := &demo.Clock{}, &demo.Fakes{}
	site := harness.Start(t, pmssynctest.Configure, func(c *app.Config) {
		clock.Real, c.Clock, c.Sync.Client.AllowPrivate = c.Clock, clock.Now, false
	}, fakes.Configure)
	site.Must(demo.Seed(t.Context(), site.App, clock, demo.Size{Units: 20}, apptest.Password))
	site.Must(fakes.Open(t.Context(), site.App, true))

	// A restart gives the pretend PMS the same ids, so its next sweep finds nothing new.
	site.Fakes = fakes
	fakes.Configure(&site.Config)
	site.Restart()
	site.Must(fakes.Open(t.Context(), site.App, false))
	site.StartWorkers()
	s := pmssynctest.Site{Install: site.Install, Place: fakes.PMS.Location}
	s.Admin = permission.CommandLine(s.Place.CompanyID)
	if run := s.Sweep(); run.RunCounts != (domain.RunCounts{Total: 20}) {
		t.Errorf("the sweep after a restart gave %+v", run)
	}

	b := site.SignIn(domain.User{Email: "support@example.test"}).Browser()
	b.Visit("/").Press("Pretend PMS").Press("Take a payment").See("Not synced yet").Inspect("demo-pms")
	b.Click("#rented th a").Press("Re-evaluate").See("Nothing changed")
	b.Press("Fetch latest from the PMS").See("The PMS had news").Wait(`document.querySelector("[data-unit]").dataset.reason == "active"`).Inspect("sync-fetched")
}
