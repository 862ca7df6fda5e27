package metrics_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"hasp/internal/app/apptest"
	"hasp/internal/base/civil"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync/pmssynctest"
)

func TestAnInstallThatHasFallenBehindSaysSo(t *testing.T) {
	i := apptest.Open(t, pmssynctest.Configure)
	i.Must(i.Jobs.Start(t.Context())) // without the clock or the schedule
	t.Cleanup(i.Jobs.Wait)
	want := func(lines ...string) {
		t.Helper()
		scrape := httptest.NewRecorder()
		i.Metrics.Handler(i.Log).ServeHTTP(scrape, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		for _, line := range lines {
			if !strings.Contains(scrape.Body.String(), "\n"+line+"\n") {
				t.Errorf("the metrics lack %s:\n%s", line, scrape.Body)
			}
		}
	}
	want("hasp_syncs_connected 0", "hasp_sync_age_seconds 0")

	site := pmssynctest.NewSite(i, i.Company("Harbor"), "Wharf", 3).Connect(pmssynctest.SiteLink)
	i.Must(site.PMS.EditUnit("A1", func(u *fake.Unit) { u.MoveIn = civil.MustParse("2026-06-20") }))
	swept := site.Sweep().StartedAt
	want("hasp_decisions_overdue 0", "hasp_syncs_connected 1", `hasp_syncs_troubled{trouble="overdue"} 0`)

	i.Clock.Set(swept.Add(time.Hour))
	want("hasp_sync_age_seconds 3600", `hasp_syncs_troubled{trouble="overdue"} 1`)
	i.Clock.Advance(60 * 24 * time.Hour)
	want("hasp_decisions_overdue 1")
	i.Must(i.CatchUp(t.Context()))
	want("hasp_decisions_overdue 0")

	i.Metrics.Request("BREW", "", http.StatusMethodNotAllowed, time.Second)
	want(`hasp_request_duration_seconds_sum{method="other",route="",status="4xx"} 1`)
}
