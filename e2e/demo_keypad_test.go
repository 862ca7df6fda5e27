package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"

	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/demo"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/source/pmssync/pmssynctest"
)

func TestTheDemosKeypadOpensOnceTheDebtIsPaidInABrowser(t *testing.T) {
	clock, fakes := &demo.Clock{}, &demo.Fakes{}
	site := harness.Start(t, pmssynctest.Configure, func(c *app.Config) {
		clock.Real, c.Clock, c.Sync.Client.AllowPrivate = c.Clock, clock.Now, false
	}, fakes.Configure)
	site.Must(demo.Seed(t.Context(), site.App, clock, demo.Size{Units: 20}, apptest.Password))
	site.Fakes = fakes
	site.Restart()
	site.Must(fakes.Open(t.Context(), site.App, true))
	site.StartWorkers()
	at := fakes.Keypad.Location
	debtor, err := fakes.Keypad.Debtor(t.Context())
	site.Must(err)

	b := site.As(domain.Company{ID: at.CompanyID}, permission.Admin).Browser().Visit("/").Press("Try the pretend keypad").See("Try it")
	b.Type("code", debtor.Code.Digits()).Press("Enter").See("Refused").Inspect("demo-keypad")
	b.Press("Read why").See("The way back in").Do(chromedp.Evaluate[chromedp.Void]("history.back()")).See("Refused")
	site.As(domain.Company{ID: at.CompanyID}, permission.Staff).Get("/demo/keypad").Says("overdue").Lacks("Record a payment")
	b.Press("Record a payment").See("This restores access").Press("Record payment").See("is now permitted")
	site.Must(jobstest.Idle(t.Context(), site.DB))
	b.Visit("/demo/keypad").Type("code", debtor.Code.Digits()).Press("Enter").See("The gate opens")
	b.Visit("/locations/" + at.ULID + "/keypads").Inspect("keypads")
}
