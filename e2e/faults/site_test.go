//go:build unix

// Package faults_test does to the real binary what years of running will: it is killed, starved of disk, and given the wrong files.
package faults_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/internal/app/apptest"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pmssync"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func TestMain(m *testing.M) { binary.Main(m) }

const (
	batchUnits = 200 // in each push and import
	pmsUnits   = 30
)

// site is an install with a location for each way in. A batch gives every unit at its location the
// same credit, its number in dollars, so the balances show which batch is stored and whether it is whole.
type site struct {
	*binary.Install
	server   *binary.Server
	address  string // of the database
	token    string
	pushed   domain.Location
	imported domain.Location
	swept    connected
	hooked   connected
}

// connected is a location that syncs from a fake storEDGE.
type connected struct {
	*pmssynctest.Site
	pmssync.Setup
}

// newSite returns a site whose server has not been started.
func newSite(t *testing.T) *site {
	t.Parallel()
	i := apptest.Open(t, pmssynctest.Configure)
	i.Clock.Set(time.Now().Add(-time.Minute))
	i.Must(i.Start(t.Context()))
	company := i.Company("Harbor Storage")
	connect := func(name string) connected {
		s := pmssynctest.NewSite(i, company, name, pmsUnits).Connect(pmssynctest.StorEdge)
		setup, err := i.Sync.SetupOf(t.Context(), s.Admin, s.Place.ULID)
		i.Must(err)
		return connected{s, setup}
	}
	s := &site{
		Install: &binary.Install{T: t, Dir: i.Config.DataDir, Env: []string{"HASP_DATABASE=" + i.Config.Database, "HASP_ALLOW_PRIVATE_PMS=true"}},
		address: i.Config.Database,
		pushed:  i.Location(company, "Pushed"), imported: i.Location(company, "Imported"), swept: connect("Swept"), hooked: connect("Hooked"),
	}
	if s.address == "" {
		s.address = filepath.Join(s.Dir, store.FileName)
	}
	i.Must(i.Close()) // or this process would keep SQLite's shared memory alive, and spare the server its recovery
	s.token = s.Run("token", "add", "Partner", "--scopes", "units:read,units:write")
	return s
}

// newSQLiteSite is newSite for a test that is about the database's files.
func newSQLiteSite(t *testing.T) *site {
	if storetest.OnPostgres() {
		t.Skip("this is about SQLite's files")
	}
	return newSite(t)
}

func (s *site) must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// refusal is an answer other than 200.
type refusal struct {
	status int
	body   string
}

func (r *refusal) Error() string { return fmt.Sprint(r.status, " ", r.body) }

func send(r *http.Request, unmade error) (string, error) {
	if unmade != nil {
		return "", unmade
	}
	answer, err := http.DefaultClient.Do(r)
	if err != nil {
		return "", err
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	if answer.StatusCode != http.StatusOK {
		err = &refusal{answer.StatusCode, string(body)}
	}
	return string(body), err
}

func (s *site) apiRequest(ctx context.Context, method, path string, body io.Reader) (*http.Request, error) {
	r, err := http.NewRequestWithContext(ctx, method, s.server.URL+"/api/v2"+path, body)
	if err == nil {
		r.Header = http.Header{"Authorization": {"Bearer " + s.token}, "Content-Type": {"application/json"}, "Idempotency-Key": {rand.Text()}}
	}
	return r, err
}

// scrape needs a server that was started with --metrics-listen.
func (s *site) scrape() string {
	s.T.Helper()
	metrics, err := send(http.NewRequest(http.MethodGet, s.server.Await(regexp.MustCompile(`url=(\S+/metrics)`))[1], nil))
	s.must(err)
	return metrics
}

func (s *site) pushBody(batch int) string {
	units := make([]string, batchUnits)
	for n := range units {
		units[n] = fmt.Sprintf(`{"crm_unit_id": "u%d", "occupied": true, "pms_tenant_id": "t%[1]d", "balance_due": -%d}`, n, batch)
	}
	return fmt.Sprintf(`{"location_id": %q, "units": [%s]}`, s.pushed.ULID, strings.Join(units, ","))
}

func (s *site) push(ctx context.Context, batch int) error {
	_, err := send(s.apiRequest(ctx, http.MethodPatch, "/units", strings.NewReader(s.pushBody(batch))))
	return err
}

// askForSweep changes the PMS, and sends the webhook that makes Hasp read all of it.
func (s *site) askForSweep(batch int) error {
	for _, unit := range s.swept.PMS.Units() {
		if err := s.swept.PMS.EditUnit(unit.Name, func(u *fake.Unit) { u.Balance = credit(batch) }); err != nil {
			return err
		}
	}
	r, _, err := fakewire.Post(s.server.URL+s.swept.WebhookPath, fakewire.Object{"id": rand.Text(), "type": "unit.deleted", "time": time.Now().UTC()})
	if err == nil {
		r.Header.Set("Authorization", "Bearer "+s.swept.WebhookSecret)
	}
	_, err = send(r, err)
	return err
}

// stallSweep starts a sweep, and returns while it is waiting for the PMS.
func (s *site) stallSweep(batch int) (release func()) {
	stalled, stall := context.WithCancel(s.T.Context())
	released, release := context.WithCancel(s.T.Context())
	s.swept.PMS.OnReply(func(*http.Request) {
		stall()
		<-released.Done()
	})
	s.must(s.askForSweep(batch))
	binary.Eventually(s.T, "the sweep calls the PMS", func() bool { return stalled.Err() != nil })
	return release
}

func credit(batch int) money.Amount { return money.FromCents(int64(-100 * batch)) }

func (s *site) units(at domain.Location) []domain.Unit {
	s.T.Helper()
	db, err := store.Open(s.T.Context(), s.address, time.Now)
	s.must(err)
	defer db.Close()
	units, err := store.Reading(s.T.Context(), db, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(at.ID) })
	s.must(err)
	return units
}

// batchAt returns the batch that a location holds, and fails if it holds part of one.
func (s *site) batchAt(at domain.Location) int {
	s.T.Helper()
	units := s.units(at)
	if len(units) != batchUnits && len(units) != pmsUnits {
		s.T.Fatalf("%s has %d units", at.Name, len(units))
	}
	for _, u := range units {
		if !u.Balance.Equal(units[0].Balance) {
			s.T.Fatalf("%s holds half a batch: %s owes %s, and %s owes %s", at.Name, units[0].Name, units[0].Balance, u.Name, u.Balance)
		}
	}
	return int(units[0].Balance.Cents() / -100)
}

func (s *site) wantBatch(at domain.Location, least, most int) {
	s.T.Helper()
	if got := s.batchAt(at); got < least || got > most {
		s.T.Fatalf("%s holds batch %d, want one from %d to %d", at.Name, got, least, most)
	}
}

func (s *site) awaitSweep(batch int) {
	s.T.Helper()
	binary.Eventually(s.T, fmt.Sprint("sweep ", batch, " is stored"), func() bool { return s.batchAt(s.swept.Place) >= batch })
}
