package gates

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/deliver/gate/fake"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

// justBefore checks the gate a second before a time, when all that was due has been done, and then lets that time come.
func (s *site) justBefore(at time.Time, codes ...string) {
	s.T.Helper()
	s.Advance(at.Add(-time.Second).Sub(s.Clock.Now()))
	s.Must(s.Gates.Schedule(s.T.Context()))
	s.Must(jobstest.Idle(s.T.Context(), s.DB))
	s.expect(codes...)
	s.Clock.Set(at)
}

func (s *site) local(day, hour int) time.Time {
	return time.Date(2027, time.March, day, hour, 0, 0, 0, s.at.Policy.Zone)
}

// importInDashboard is importRoll as an owner does it, on a site whose workers run.
func (s *site) importInDashboard(rows, button string) {
	s.T.Helper()
	roll := harness.File{Field: "file", Name: "roll.csv", Content: []byte(rollHeadings + rows)}
	page := s.admin.Get("/units").Follow("Import").Upload("Upload", roll).Submit("Preview the import").Lacks(adaCode).Submit(button)
	for page.Header.Get("Refresh") != "" {
		page = s.admin.Get(page.URL.Path)
	}
	page.Says("Imported")
}

func TestALateTenantAndTheirGuestStopAtMidnightAndWorkAgainOncePaid(t *testing.T) {
	t.Parallel()
	for _, v := range vendors {
		t.Run(v.name, func(t *testing.T) {
			const guest = "60413599"
			s := newCompany(t)
			s.addLocation("Wharf")
			s.StartWorkers()
			s.importInDashboard(s.firstRoll(), "Import 3 units")
			s.connect(v)
			s.startRent("A2")
			s.post("A2", "/passes", "kind", "guest", "name", "Cy Fenn", "code", guest)
			s.await(adaCode, boCode, guest)
			before := s.writes()

			s.justBefore(s.local(13, 0), adaCode, boCode, guest)
			s.await(adaCode)
			s.unitPage("A2").Follow("Record payment").Submit("Record payment", "amount", "160").Says("is now permitted")
			s.await(adaCode, boCode, guest)
			if s.writes() != before+4 {
				t.Errorf("stopping and restoring two codes took %d writes", s.writes()-before)
			}
		})
	}
}

func TestABuyerGetsInAndTheDebtorDoesNot(t *testing.T) {
	eachVendor(t, func(s *site) {
		const buyer = "71524600"
		s.StartWorkers()
		s.post("A2", "/auction")
		s.await(adaCode)
		s.unitPage("A2").Within(".page-header").Follow("Buyer's pass").Submit("Give pass", "name", "Dee Marsh", "code", buyer).Says(buyer)
		s.await(adaCode, buyer)
		if !s.gate.Press(buyer) || s.gate.Press(boCode) {
			s.T.Error("the gate should open for the buyer alone")
		}
		s.unitPage("A2").Follow("Emptied").Submit("It is empty").Says("The debtor is moved out")
		s.await(adaCode)
	})
}

func TestAWeekendPassKeepsItsTimesAcrossRestartsAndDaylightSaving(t *testing.T) {
	eachVendor(t, func(s *site) {
		const weekend, sunday = "82635711", "93746822"
		s.StartWorkers()
		s.post("A1", "/passes", "kind", "guest", "name", "Eli Quill", "code", weekend, "from", "2027-03-13 09:00", "until", "2027-03-14 09:00")
		s.post("A1", "/passes", "kind", "guest", "name", "Flo Quill", "code", sunday, "from", "2027-03-14 12:00", "until", "2027-03-14 17:00")
		s.Restart()
		s.justBefore(time.Date(2027, time.March, 13, 15, 0, 0, 0, time.UTC), adaCode)
		s.await(adaCode, weekend)
		s.Restart()
		s.justBefore(time.Date(2027, time.March, 14, 14, 0, 0, 0, time.UTC), adaCode, weekend) // 23 hours on
		s.await(adaCode)

		for _, whileDown := range []struct {
			hour  int
			codes []string
		}{{13, []string{adaCode, sunday}}, {18, []string{adaCode}}} {
			s.Must(s.Close())
			s.Clock.Set(s.local(14, whileDown.hour))
			s.Restart()
			s.await(whileDown.codes...)
		}
	})
}

func (s *site) expectNoneInTheClear(where, content string, secrets ...string) {
	s.T.Helper()
	for _, secret := range append(secrets, adaCode, boCode, fireCode, fake.Secret) {
		if strings.Contains(content, secret) {
			s.T.Errorf("%s is in the clear in %s", secret, where)
		}
	}
}

func (s *site) expectNoneInFiles(pattern string, secrets ...string) (size int) {
	s.T.Helper()
	files, err := filepath.Glob(pattern)
	s.Must(err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		s.Must(err)
		s.expectNoneInTheClear(filepath.Base(file), string(content), secrets...)
		size += len(content)
	}
	return size
}

func TestNoCodeIsEverInTheClear(t *testing.T) {
	t.Parallel()
	for _, v := range vendors {
		t.Run(v.name, func(t *testing.T) {
			const guest, changed = "60413599", "13572468"
			log, err := os.Create(filepath.Join(t.TempDir(), "log"))
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { log.Close() })
			s := newSite(t, func(c *app.Config) {
				c.Logger = slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
			})
			s.page().Submit("Show codes").Says(boCode)
			s.connect(v).holds(adaCode, boCode)
			s.post("A2", "/passes", "kind", "guest", "name", "Cy Fenn", "code", guest)
			s.setCode("A1", boCode).Rejects("code", "Somebody else")
			s.setCode("A1", changed).Says(changed)
			s.unitPage("A2").Within("#gate").Submit("Show").Says(boCode)
			for _, fault := range []fake.Fault{fake.Outage, fake.Reject, fake.Throttle, fake.LoseReply} { // their replies quote what was sent
				s.gate.Fail(fault, 1)
				s.Advance(2 * time.Minute)
				s.reconcile()
			}
			s.holds(changed, boCode, guest)
			s.gate.Edit(func(g *fake.State) { g.Add(fake.Entry{Name: "Cleaner", Unit: "MOP", Code: "24681357"}) })
			s.setCode("A1", "24681357")
			s.reconcile()
			s.Advance(time.Minute)
			s.reconcile()
			if s.status().Problems != 1 {
				t.Fatalf("the gate should have refused a code that it has: %s", s.page().Words())
			}

			secrets := []string{guest, changed, "24681357"}
			s.admin.Get("/activity").Says("Was shown the gate code of Bo Fenn", "Changed the gate code of Ada Quill")
			s.admin.Get(s.path()+"/calls").Says("HTTP 200", "HTTP 503")
			for _, path := range []string{
				"/activity", "/attention", s.path(), s.path() + "/calls", s.passesPath(), s.unitPath("A1"), s.unitPath("A1") + "/history",
				s.unitPath("A2"), "/tenants/" + s.tenant("A2").ULID, "/units/export?format=csv", "/activity/export?format=csv",
			} {
				s.expectNoneInTheClear(path, s.admin.Get(path).Expect(200).Body, secrets...)
			}
			if s.expectNoneInFiles(log.Name(), secrets...) == 0 {
				t.Error("nothing was logged, so the log proves nothing")
			}
			if s.expectNoneInFiles(filepath.Join(s.Config.DataDir, store.FileName+"*"), secrets...) == 0 && !storetest.OnPostgres() {
				t.Error("no database file was read")
			}
		})
	}
}
