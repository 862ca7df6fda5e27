package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	"hasp/internal/ops/integrity"
	"hasp/internal/store"
	"hasp/web/api/apitest"
)

// pair is an office whose requests can reach either of two servers on one database.
type pair struct {
	office
	servers  [2]*harness.Site
	managers [2]*harness.Client
	partners [2]apitest.Client
}

func pairOf(o office) pair {
	other := o.site.Beside()
	partner := partnerOf(o.site, o.company)
	return pair{
		office: o, servers: [2]*harness.Site{o.site, other}, managers: [2]*harness.Client{o.Client, o.On(other)},
		partners: [2]apitest.Client{partner, {T: partner.T, URL: other.URL, Token: partner.Token}},
	}
}

// race makes some calls at once, half of them for each server.
func race(calls int, call func(server, n int)) {
	var all sync.WaitGroup
	for n := range calls {
		all.Go(func() { call(n%2, n) })
	}
	all.Wait()
}

func (p pair) expectSound() {
	p.site.T.Helper()
	if report, err := integrity.Check(p.site.T.Context(), p.site.DB); err != nil || len(report.Problems) > 0 {
		p.site.T.Errorf("the check found %q, %v", report.Problems, err)
	}
}

func TestTwoServersShareASession(t *testing.T) {
	p := pairOf(openOffice(t))
	p.managers[1].Get("/account").At("/account")
	cookie := p.Cookies()[0].String()
	kept := p.site.Visitor().With("Cookie", cookie)
	kept.Get("/account").At("/account")
	p.managers[1].Post("/logout")
	kept.NoRedirects().Get("/account").Expect(http.StatusSeeOther)
}

func TestTwoServersShareTheLimitOnGuesses(t *testing.T) {
	p := pairOf(openOffice(t))
	user := p.site.User(p.company, permission.Staff)
	var checked atomic.Int64
	race(3*account.AttemptsPerAccount, func(server, _ int) {
		_, err := p.servers[server].Accounts.SignIn(t.Context(), account.Credentials{Email: user.Email, Password: "a wrong guess"})
		if fault.Is(err, fault.Unauthenticated) {
			checked.Add(1)
		} else if !fault.Is(err, fault.Throttled) {
			t.Error(err)
		}
	})
	if got := checked.Load(); got != account.AttemptsPerAccount {
		t.Errorf("%d guesses were checked", got)
	}
}

func TestTwoServersMakeARetriedWriteOnce(t *testing.T) {
	p := pairOf(openOffice(t))
	replies := make([]apitest.Reply, 12)
	race(len(replies), func(server, n int) {
		replies[n] = p.partners[server].Send("PATCH /units", `{"units": [{"crm_unit_id": "U1"}]}`, "Idempotency-Key", "the same")
	})
	fresh := 0
	for _, reply := range replies {
		if reply.Is(http.StatusOK, "data.created", "1").Header.Get("Idempotent-Replayed") == "" {
			fresh++
		}
	}
	if fresh != 1 {
		t.Errorf("the write was made %d times", fresh)
	}
}

func TestTwoServersActOnADoubleClickOnce(t *testing.T) {
	p := pairOf(openOffice(t))
	admin := p.site.As(p.company, permission.Admin)
	fields := []string{"once", admin.Get("/team/invite").Value("once"), "email", "noor@example.test", "role", "staff"}
	var answers [6]*harness.Page
	race(len(answers), func(server, n int) { answers[n] = admin.On(p.servers[server]).Post("/team/invite", fields...) })
	for _, answer := range answers {
		answer.Expect(http.StatusOK).Says(shownLink(answers[0]))
	}
}

func TestTwoServersTellOfEachOthersChanges(t *testing.T) {
	p := pairOf(openOffice(t))
	stream := p.managers[1].Get(p.managers[1].Get("/units?location="+p.location().ULID).Find("#live").AttrOr("data-stream", "/live")).Lacks("data:")
	resumed := p.managers[0].With("Last-Event-ID", regexp.MustCompile(`id: (\d+)`).FindStringSubmatch(stream.Body)[1])
	resumed.Get("/live").Says("id:").Lacks("data:")

	p.site.Clock.Advance(-time.Second) // as for a write that began before the stream did
	p.partners[1].Send("PATCH /units", `{"units": [{"crm_unit_id": "U1"}]}`).Is(http.StatusOK)
	resumed.Get("/live").Says("data: changed")
}

func (p pair) location() domain.Location {
	at, err := p.site.Locations.FindLocation(p.site.T.Context(), domain.Everything, "Wharf Street")
	p.site.Must(err)
	return at
}

func TestTwoServersKeepOneFeedWithNoGaps(t *testing.T) {
	p := pairOf(openOffice(t))
	const writers, each = 4, 8
	var places [writers]string
	for n := range places {
		places[n] = p.site.Location(p.company, fmt.Sprint("Yard ", n)).ULID
	}
	var mu sync.Mutex
	cursor, seen := "0", map[string]bool{}
	follow := func(server int) {
		mu.Lock()
		defer mu.Unlock()
		page := p.partners[server].Get("/events?per_page=100&after=" + cursor)
		for i := 0; page.At(fmt.Sprintf("data.%d", i)) != ""; i++ {
			seen[page.At(fmt.Sprintf("data.%d.crm_unit_id", i))] = true
			if got := page.At(fmt.Sprintf("data.%d.cursor", i)); got != fmt.Sprint(len(seen)) {
				t.Errorf("event %d has the cursor %s", len(seen), got)
			}
		}
		cursor = page.At("meta.next_cursor")
	}
	race(writers, func(server, writer int) {
		for n := range each {
			p.partners[server].Send("PATCH /units", fmt.Sprintf(`{"units": [{"crm_unit_id": "%d-%d", "location_id": %q}]}`, writer, n, places[writer]))
			p.partners[server].Get("/events?per_page=100") // another reader, numbering at the same time
			follow(1 - server)
		}
	})
	if len(seen) != writers*each {
		t.Errorf("the feed gave %d of %d events", len(seen), writers*each)
	}
}

func TestTwoServersChargeRentAndTurnTheDayOnce(t *testing.T) {
	p := pairOf(openRentedOffice(t))
	p.site.Clock.Advance(31 * 24 * time.Hour)
	race(8, func(server, _ int) {
		if err := p.servers[server].CatchUp(t.Context()); err != nil {
			t.Error(err)
		}
	})
	p.partners[0].Get("/units").Is(http.StatusOK, `data.#(unit_name="B204").access_reason`, "delinquent")
	p.partners[1].Get("/events").Is(http.StatusOK, `data.#(access_reason="delinquent")#|#`, "1")
	p.site.Must(p.site.DB.Read(t.Context(), func(tx *store.Tx) error {
		units, err := tx.UnitsAt(p.location().ID)
		if !slices.ContainsFunc(units, func(u domain.Unit) bool { return u.Balance.String() == "84.00" }) {
			t.Errorf("nobody owes exactly one month's rent: %+v", units)
		}
		return err
	}))
	p.expectSound()
}

func TestTwoServersShowOneImport(t *testing.T) {
	p := pairOf(openOffice(t))
	elsewhere := office{p.managers[1], p.servers[1], p.company}
	preview := p.preview(mayRoll)
	release := p.holdWrites()
	progress := preview.Submit("Import 4 units")
	shown := elsewhere.Get(progress.URL.Path)
	release()
	elsewhere.await(shown.Says("The import carries on")).Says("Imported 4 units")

	preview = p.preview("Unit,Balance\nA1,5\n")
	p.load("Unit,Balance\nA1,6\nA2,6\n", 2)
	release = p.holdWrites()
	progress = preview.Submit("Import 1 unit")
	release()
	elsewhere.await(progress).Says("something changed after that preview was made")
}

func TestTwoServersRefuseTheLaterOfTwoEditsToALocation(t *testing.T) {
	p := pairOf(openOffice(t))
	at := p.location()
	var saved atomic.Int64
	race(8, func(server, n int) {
		details := location.Details{Name: fmt.Sprint("Pier ", n)}
		if p.servers[server].Locations.EditLocation(t.Context(), permission.CommandLine(p.company.ID), at.ULID, details, location.DescribeLocation(at).Token()) == nil {
			saved.Add(1)
		}
	})
	if got := saved.Load(); got != 1 {
		t.Errorf("%d edits were saved from one page", got)
	}
}

// Two writes that took the same holds in different orders would deadlock, and PostgreSQL would refuse one.
func TestTwoServersTakeTheirHoldsInOneOrder(t *testing.T) {
	p := pairOf(openOffice(t))
	places := [2]domain.Location{p.location(), p.site.Location(p.company, "Yard")}
	// A new id takes the company's lock on ids, and a known one takes only locations.
	push := func(server, first int, id string) apitest.Reply {
		const unit = `{"crm_unit_id": "%s at %d", "location_id": %q, "occupied": true, "pms_tenant_id": "T1"}`
		return p.partners[server].Send("PATCH /units", `{"units": [`+
			fmt.Sprintf(unit, id, first, places[first].ULID)+`, `+fmt.Sprintf(unit, id, 1-first, places[1-first].ULID)+`]}`)
	}
	push(0, 0, "known").Is(http.StatusOK, "data.created", "2")
	tenants := p.partners[0].Get("/tenants").Is(http.StatusOK, "data.#", "2")
	admin := permission.CommandLine(p.company.ID)
	answered := func(reply apitest.Reply) error {
		if reply.Status != http.StatusOK {
			return fmt.Errorf("%d %s", reply.Status, reply.Body)
		}
		return nil
	}
	writes := []func(server, side int, name string) error{
		func(server, side int, _ string) error { return answered(push(server, side, "known")) },
		func(server, side int, name string) error { return answered(push(server, side, name)) },
		func(server, side int, name string) error {
			tenant := tenants.At(fmt.Sprintf("data.%d.tenant_id", side))
			return answered(p.partners[server].Send("PATCH /tenants/"+tenant, fmt.Sprintf(`{"last_name": %q}`, name)))
		},
		func(server, side int, name string) error {
			return p.servers[server].Locations.EditLocation(t.Context(), admin, places[side].ULID, location.Details{Name: name, Code: name}, "")
		},
		func(server, _ int, name string) error {
			_, err := p.servers[server].Locations.AddLocation(t.Context(), admin, location.NewLocation{Details: location.Details{Name: name}})
			return err
		},
		func(server, _ int, name string) error {
			return p.servers[server].Locations.RenameCompany(t.Context(), admin, name, "")
		},
	}
	race(2*len(writes), func(server, n int) {
		for round := range 10 {
			if err := writes[n/2](server, (server+round)%2, fmt.Sprint("Pier ", n, "-", round)); err != nil {
				t.Errorf("write %d: %v", n/2, err)
			}
		}
	})
	p.expectSound()
}
