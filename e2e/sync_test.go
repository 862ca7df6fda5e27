package e2e

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

func TestJustPaidAndStillLockedOut(t *testing.T) {
	s := newSynced(t, 2)
	s.fallBehind("A1")
	s.Connect(pmssynctest.SiteLink)
	tenant := s.tenantOf("A1")
	s.Must(s.PMS.Pay("A1", s.today().AddDays(30)))

	s.unitPage("A1").Submit("Re-evaluate").Says("Nothing changed")
	reached, release := s.Stall("")
	tenant.Send("POST /sync", "").Is(http.StatusAccepted, "data.queued", "true")
	<-reached // the PMS has not answered, and the app is not kept waiting
	tenant.Get("/access").Is(http.StatusOK, "data.units.0.access_reason", "delinquent", "data.entry_points.#", "0")

	release()
	s.Settle()
	keys := tenant.Get("/access").Is(http.StatusOK, "data.units.0.access_reason", "active", "data.entry_points.#", "1")
	_, err := tenant.Open(keys.At("data.entry_points.0.key"))
	s.Must(err)
}

func TestAStorEdgeOverlockOutlastsSweepsAndOlderNews(t *testing.T) {
	s := newSynced(t, 2)
	s.Connect(pmssynctest.StorEdge)
	s.Clock.Advance(time.Minute)
	s.Must(s.PMS.Overlock("A1", true))
	applied := fake.Event{Kind: fake.OverlockApplied, ID: "event-2", At: s.Clock.Now(), Unit: s.PMS.Unit("A1")}
	s.notify(applied)
	s.expect("A1", access.PMSLockout)
	version := s.Unit("A1").Version

	s.fallBehind("A2")
	s.Clock.Set(s.today().AddDays(1).Start(s.Place.Policy.Zone).Add(-time.Minute))
	s.Must(s.Sync.Schedule(t.Context()))
	s.Settle()
	s.expect("A2", access.Delinquent) // so the nightly sweep ran
	s.admin = s.site.As(s.company, permission.Admin)

	s.notify(applied)
	s.notify(fake.Event{Kind: fake.OverlockRemoved, ID: "event-1", At: applied.At.Add(-time.Second), Unit: applied.Unit})
	s.expect("A1", access.PMSLockout)
	if now := s.Unit("A1").Version; now != version {
		t.Errorf("A1 went from version %d to %d", version, now)
	}

	s.notify(fake.Event{Kind: fake.OverlockRemoved, ID: "event-3", At: s.Clock.Now(), Unit: applied.Unit})
	s.notify(applied)
	s.expect("A1", access.Active)
}

func TestASweepFromBeforeAPaymentDoesNotUndoIt(t *testing.T) {
	s := newSynced(t, 2)
	s.fallBehind("A1")
	s.Connect(pmssynctest.StorEdge)
	s.fallBehind("A2")
	reached, release := s.Stall("/ledgers")
	s.admin.Get("/sync").Submit("Sync now")
	<-reached // the sweep's reply says that A1 is behind

	s.Clock.Advance(time.Second)
	s.Must(s.PMS.Pay("A1", s.today().AddDays(30)))
	run, err := s.Sync.FetchUnit(t.Context(), s.Admin, s.Unit("A1").ULID)
	s.Must(err)
	s.Must(s.Sync.ReadNext(t.Context(), run.LocationID, run.Mechanism, run.Subject))
	s.expect("A1", access.Active)
	s.expect("A2", access.Active)

	release()
	s.Settle()
	s.expect("A2", access.Delinquent) // so the sweep was applied
	s.expect("A1", access.Active)
}

func TestAShrunkenRosterWaitsForAManager(t *testing.T) {
	s := newSynced(t, 12)
	s.Connect(pmssynctest.Cubby)
	s.push(`"crm_unit_id": "P1", "occupied": true, "pms_tenant_id": "T1"`).Is(http.StatusOK)
	manager, units := s.site.As(s.company, permission.Manager), s.PMS.Units()

	s.PMS.RemoveUnits(func(fake.Unit) bool { return true })
	s.syncNow().Says("A sync is held")
	s.expectOpening(13)
	manager.Get("/").Says("held for a manager").Follow("See sync health").Follow("Review it").
		Says("listed no units at all", "Approve and shut out 12 tenants").Submit("Dismiss").Says("Nobody's access changed")
	s.expectOpening(13)

	for _, unit := range units[:6] {
		s.PMS.AddUnit(unit) // under new ids, which must not be adopted either
	}
	s.syncNow().Says("A sync is held")
	s.expectOpening(13)
	review := manager.Get(s.path("review"))
	review.Within("#losing").Says("A7", "A12", "Archived").Lacks("A6", "P1")
	review.Submit("Approve and shut out 6 tenants").Says("6 tenants lost access").Lacks("A sync is held")
	s.expectOpening(7)
	s.syncNow()
	s.expect("P1", access.Active)
}

func TestAFacilityMovesFromSiteLinkToCubbyToAPartner(t *testing.T) {
	s := newSynced(t, 3)
	s.fallBehind("A2")
	s.preview(pmssynctest.SiteLink).Submit("Connect")
	s.admin.Post("/units/"+s.Unit("A2").ULID+"/override", "kind", "exempt", "note", "Payment plan")
	s.unitPage("A2").Says("Payment plan")
	s.unitPage("A1").Follow("Pair a lock").Submit("Pair", "serial", "LK-100")
	s.Settle()

	before := []domain.Unit{s.Unit("A1"), s.Unit("A2"), s.Unit("A3")}
	historyOf := func() []string { return strings.Split(contentsOf(s.site)["unit_history"], "\n") }
	history := historyOf()
	if before[0].LockID == 0 || before[1].Decision.Outcome != access.SystemExempt {
		t.Fatal("the lock and the override were not set")
	}
	intact := func(source domain.SourceType) {
		t.Helper()
		s.expectOpening(3)
		for _, was := range before {
			u := pmssynctest.Read(s.Site, func(tx *store.Tx) (domain.Unit, error) { return tx.Unit(domain.Everything, was.ULID) })
			if u.Source.Type != source || u.LockID != was.LockID || u.TenantID != was.TenantID || u.Override != was.Override || u.Decision.Outcome != was.Decision.Outcome {
				t.Errorf("under %s, %+v\nbecame %+v", source, was, u)
			}
		}
		now := historyOf()
		if slices.ContainsFunc(history, func(entry string) bool { return !slices.Contains(now, entry) }) {
			t.Errorf("under %s, history was lost", source)
		}
		history = now
	}

	s.admin.Get("/sync").Follow("Switch source").Submit("Disconnect and continue", "to", "pull").Says("released 3 units", "Connect a PMS")
	intact(domain.Standalone)
	s.Settle()
	s.Must(s.PMS.EditUnit("A3", func(u *fake.Unit) { u.Name = "Three" }))
	s.preview(pmssynctest.Cubby).Says("2 units adopted", "1 unit created").
		Submit("Update the preview", "pair-"+before[2].ULID, "Three").Says("3 units adopted", "Three (was A3)").
		Submit("Connect").Says("0 tenants lost access")
	s.syncNow()
	intact(domain.Pull)

	const pushed = `"crm_unit_id": "P%d", "unit_name": %q, "occupied": true, "pms_tenant_id": "T%[1]d"`
	s.push(pushed, 0, "A1").Is(http.StatusUnprocessableEntity, "data.errors.0.code", "pull_owned")
	s.admin.Get("/sync").Follow("Switch source").Submit("Disconnect and continue", "to", "push").Says("accepts pushes")
	intact(domain.Standalone)
	for i, name := range []string{"A1", "A2", "Three"} {
		s.push(pushed, i, name).Is(http.StatusOK, "data.results.0.unit_id", before[i].ULID)
	}
	intact(domain.Push)
	s.tenantOf("A1").Get("/access").Is(http.StatusOK, "data.units.0.bundles.#", "1")

	s.admin.Get("/sync").Says("Partner push").Follow("Switch source").Submit("Disconnect and continue", "to", "standalone")
	s.push(pushed, 0, "A1").Is(http.StatusUnprocessableEntity, "data.errors.0.code", "source_disconnected")
	s.admin.Get("/sync").Follow("Use a partner").Submit("Let partners push again").Says("Partners may push")
	s.push(pushed, 0, "A1").Is(http.StatusOK, "data.results.0.unit_id", before[0].ULID)
}

func TestNothingSecretFromAPMSIsStoredLoggedOrShown(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { log.Close() })
	s := newSynced(t, 2, func(c *app.Config) {
		c.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	secrets, seen := fakewire.Secrets(), map[string]string{}
	look := func(vendor string) {
		seen[vendor+" rows"] = fmt.Sprint(contentsOf(s.site))
		files, err := filepath.Glob(filepath.Join(s.Config.DataDir, store.FileName+"*"))
		s.Must(err)
		for _, name := range append(files, log.Name()) {
			seen[vendor+" "+name] = readWithoutUnlocking(t, name)
		}
	}
	for _, vendor := range []string{pmssynctest.SiteLink, pmssynctest.StorEdge, pmssynctest.Cubby} {
		seen[vendor+" preview"] = s.preview(vendor).Body
		s.Approve()
		s.Finish(s.Sync.FetchUnit(t.Context(), s.Admin, s.Unit("A1").ULID))
		if s.Server.Webhook != nil {
			s.notify(fake.Event{Kind: fake.MovedIn, ID: "event-1", At: s.Clock.Now(), Unit: s.PMS.Unit("A1")})
			secrets = append(secrets, s.admin.Get("/sync").Texts("#webhook .secret code")[1])
		}
		for _, kind := range []fakewire.FaultKind{fakewire.ErrorIn200, fakewire.Outage, fakewire.Reject} {
			s.PMS.Inject(fakewire.Fault{Kind: kind})
			if s.admin.Post(s.path("resume")); s.Sweep().Status != domain.RunFailed {
				t.Fatalf("%s: fault %d did not fail the sweep", vendor, kind)
			}
			s.PMS.Heal()
		}
		seen[vendor+" settings"] = s.admin.Get(s.path("connect?pms=" + vendor)).Body
		look(vendor)
		_, err := s.Sync.Disconnect(t.Context(), s.Admin, s.Place.ULID, domain.Pull)
		s.Must(err)
	}
	if !strings.Contains(seen["cubby rows"], "Example1") || !strings.Contains(seen["cubby "+log.Name()], "/hooks/pms/") {
		t.Fatal("the search does not see the data or the log")
	}
	for place, content := range seen {
		for _, secret := range secrets {
			if strings.Contains(content, secret) {
				t.Errorf("%s holds %s", place, secret)
			}
		}
	}
}

// readWithoutUnlocking leaves the file open until the test ends, since closing it would drop SQLite's locks on it.
func readWithoutUnlocking(t *testing.T, name string) string {
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	var content bytes.Buffer
	if _, err := content.ReadFrom(file); err != nil {
		t.Fatal(err)
	}
	return content.String()
}
