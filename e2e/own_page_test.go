package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"hasp/internal/deliver/portal"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pmssync/pmssynctest"
	webportal "hasp/web/portal"
)

func init() {
	guard(routes{
		"/my/...":                tokenHolders,
		"/tenants/{tenant}/page": everyRole, "/tenants/{tenant}/texts": everyRole, "/tenants/{tenant}/link": only(permission.Admin, permission.Manager, permission.Staff), "/tenants/{tenant}/link/...": everyRole,
	}, nil)
}

func TestALinkShowsItsOwnTenantAndNothingElse(t *testing.T) {
	s := newTelling(t, 0)
	mine, theirs := s.rent(1, s.owing(2)), s.rent(2, s.owing(-9))
	s.admin.Post("/units/"+theirs.ULID+"/override", "kind", "lockout", "note", "Fuel cans found")
	link, theirLink, visitor := s.linkFor(mine), s.linkFor(theirs), s.site.Visitor()

	before := contentsOf(s.site)
	page := visitor.Get(link).Says("Wharf Street", "Tenant1", "You can get in", "will end at the start of Jun 18, 2026. Pay $90.00").Lacks("Tenant2", "B2", "Hasp")
	visitor.Get(theirLink).Says("You cannot get in", "a manager has put a hold on it").Lacks("Fuel", "system_lockout", "B1")
	token := link[strings.LastIndex(link, "/")+1:]
	for table, rows := range contentsOf(s.site) {
		if strings.Contains(rows, token) || rows != before[table] && table != "tenant_visits" && !strings.HasPrefix(table, "river_") {
			t.Errorf("%s holds the token, or changed: %s", table, rows)
		}
	}
	if len(page.Body) > 30_000 || page.Find("script").Length() > 0 || page.Header.Get("Referrer-Policy") != "no-referrer" || len(visitor.Cookies()) > 0 {
		t.Errorf("the page has %d bytes, and the headers %v", len(page.Body), page.Header)
	}
	s.site.Advance(3 * time.Hour)
	s.site.Restart()
	s.admin.Get(s.tenantPath(mine)).Within("#own-page").Says("Last opened 3 hours ago").Follow("See what they see").Says("Pay $90.00")

	// The unit passes to somebody else, of whom the old link shows nothing.
	s.set(mine, fact.Update{Occupied: fact.Set(false)})
	s.admin.Get("/units/"+mine.ULID+"/move-in").Submit("Move in", "first_name", "Newcomer").Expect(http.StatusOK)
	visitor.Get(link).Says("You have no unit here now").Lacks("Newcomer", "B1")
	s.site.Advance(portal.AfterLastTenancy)
	ended, unknown := visitor.Get(link).Expect(http.StatusNotFound), visitor.Get("/my/unknown").Expect(http.StatusNotFound)
	if ended.Body != unknown.Body {
		t.Errorf("an ended link says %q", ended.Words())
	}
	visitor.Post(link + "/refresh").Expect(http.StatusNotFound)
}

func TestLinksEnd(t *testing.T) {
	s := newTelling(t, 0)
	unit, visitor := s.rent(1, fact.Update{}), s.site.Visitor()
	path, other := s.tenantPath(unit), s.linkFor(s.rent(2, fact.Update{}))
	for name, end := range map[string]func(){
		"revoked":   func() { s.admin.Post(path + "/link/revoke") },
		"new phone": func() { s.admin.Get(path+"/edit").Submit("Save", "phone", phoneOf(9)) },
		"new email": func() { s.admin.Get(path+"/edit").Submit("Save", "email", "new@tenants.test") },
	} {
		links := []string{s.linkFor(unit), s.linkFor(unit)}
		s.admin.Get(path+"/edit").Submit("Save", "last_name", name)
		visitor.Get(links[0]).Expect(http.StatusOK)
		end()
		for _, link := range links {
			visitor.Get(link).Expect(http.StatusNotFound)
		}
	}
	visitor.Get(other).Expect(http.StatusOK)
}

func TestTheTenantsPageIsThrottled(t *testing.T) {
	s := newTelling(t, 2)
	s.fallBehind("A1")
	s.Connect(pmssynctest.SiteLink)
	visitor, link := s.site.Visitor().NoRedirects(), s.linkFor(s.Unit("A1"))
	var following string
	for range portal.ChecksAllowed {
		following = visitor.Post(link + "/refresh").Expect(http.StatusSeeOther).Header.Get("Location")
	}
	visitor.Post(s.linkFor(s.Unit("A1"))+"/refresh").Expect(http.StatusTooManyRequests).Says("You cannot get in", "Wait a few minutes")
	s.Settle()
	visitor.Get(following).Says("We have just checked")
	s.site.Advance(portal.CheckWindow)
	visitor.Post(link + "/refresh").Expect(http.StatusSeeOther)

	s.tenantOf("A1").Get("/access").Is(http.StatusOK)
	s.admin.Get(s.tenantPath(s.Unit("A1"))).Says("App fetched keys just now")

	for tries := 0; visitor.Get("/my/unknown").Status != http.StatusTooManyRequests; tries++ {
		if tries > 3*webportal.RequestsAMinute {
			t.Fatal("guessing is not throttled")
		}
	}
}
