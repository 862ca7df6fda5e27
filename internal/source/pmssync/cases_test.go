package pmssync_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
	"hasp/internal/source/pmssync"
	"hasp/internal/store"
)

// vendorCase is a file of testdata: replies that were once misread, and the reason that each unit should get.
type vendorCase struct {
	Vendor, Timezone, Why string
	Now                   time.Time
	Settings              outbound.Settings
	Replies               map[string]json.RawMessage
	Webhooks              []json.RawMessage
	Want                  map[string]string
}

func TestVendorCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.json")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			s, c := beginCase(t, file)
			s.Approve()
			setup, err := s.Sync.SetupOf(t.Context(), s.Admin, s.Place.ULID)
			s.Must(err)
			for _, body := range c.Webhooks {
				s.Clock.Advance(time.Minute)
				s.Must(s.Sync.Receive(t.Context(), s.health().Connection.ULID, pms.Delivery{URLSecret: setup.WebhookSecret, Body: body}))
				s.Settle()
			}
			for unit, want := range c.Want {
				equal(t, c.Why, string(s.Unit(unit).Decision.Outcome.Reason()), want)
			}
		})
	}
}

func TestKeepingAnotherTimezoneThanThePMSsIsPointedOut(t *testing.T) {
	s, _ := beginCase(t, "testdata/cubby-timezone-differs.json")
	keep := pmssync.Choices{KeepZone: true}
	review, err := s.Sync.Review(t.Context(), s.Admin, s.Place.ULID, keep)
	s.Must(err)
	_, err = s.Sync.Approve(t.Context(), s.Admin, s.Place.ULID, pmssync.Choices{}, review.Digest())
	refused(t, err, fault.Conflict)
	_, err = s.Sync.Approve(t.Context(), s.Admin, s.Place.ULID, keep, review.Digest())
	s.Must(err)

	report, err := s.Sync.Report(t.Context(), s.Admin, s.Place.ULID, store.RunFilter{}, 0)
	s.Must(err)
	equal(t, "the location's zone", report.Location.Policy.Zone.String(), "UTC")
	equal(t, "the PMS's zone", report.OtherZone, "America/Los_Angeles")
}

// beginCase serves a case's replies, and waits for the first sweep's preview.
func beginCase(t *testing.T, file string) (s site, c vendorCase) {
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		t.Fatal(err)
	}
	s = newSite(t, 0, "timezone="+cmp.Or(c.Timezone, "America/Chicago"))
	s.Clock.Set(c.Now)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reply, ok := c.Replies[r.Method+" "+r.URL.Path]; ok {
			_, _ = w.Write(reply)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	c.Settings[outbound.BaseURL] = server.URL
	s.Finish(s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, c.Vendor, c.Settings))
	return s, c
}
