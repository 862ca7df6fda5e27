package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
)

func init() {
	guard(routes{"/overrides": everyRole, "/activity/export": everyRole}, nil)
}

func TestOverridesInForceAndWhoSetThem(t *testing.T) {
	r := openRegion(t)
	a1, b1 := r.Let(r.alder, "A1", "Ada", "", fact.Update{}), r.Let(r.birch, "B1", "Bo", "", fact.Update{})
	r.admin.Post("/units/"+a1.ULID+"/override", "kind", "lockout", "note", "Fuel cans")
	r.Advance(24 * time.Hour)
	manager := r.As(r.company, permission.Manager)
	manager.Post("/units/"+a1.ULID+"/override", "kind", "exempt", "note", "To clear them out", "until", "2026-06-16T15:00")
	manager.Post("/units/"+b1.ULID+"/override", "kind", "exempt", "note", "A promise")

	page := r.admin.Get("/overrides")
	page.Within("#in-force").Says("In force: 2", "To clear them out", "A promise").Lacks("Fuel cans")
	page.Within("#by-person tbody tr:first-child").Says("2 0 1")
	page.Within("#by-person tbody tr:last-child").Says("0 1 1")
	r.admin.Get("/overrides?from=2026-06-16").Within("#by-person").Lacks("0 1 1")
	r.As(r.company, permission.Staff, r.birch).Get("/overrides").Says("In force: 1").Lacks("Alder", "Remove")

	r.Advance(3 * time.Hour)
	r.admin.Get("/overrides?kind=lockout").Says("In force: 1", "Fuel cans")
}

func TestActivityByEachLocationsOwnDays(t *testing.T) {
	r := openRegion(t)
	london := r.Location(r.company, "Canal Wharf", "timezone=Europe/London")
	here, there := r.Let(r.alder, "A1", "Ada", "", fact.Update{}), r.Let(london, "L1", "Bo", "", fact.Update{})
	r.Advance(7 * time.Hour) // 8 pm on the 15th in Chicago, and the 16th in London
	r.admin.Post("/units/"+here.ULID+"/override", "kind", "lockout", "note", "=Fuel cans")
	r.admin.Post("/units/"+there.ULID+"/override", "kind", "lockout", "note", "Sleeping there")

	r.admin.Get("/activity?to=2026-06-15").Says("Fuel cans").Lacks("Sleeping there")
	r.admin.Get("/activity?from=2026-06-16").Says("Sleeping there").Lacks("Fuel cans")
	r.admin.Get("/activity?from=2026-06-16&to=2026-06-15").Expect(http.StatusUnprocessableEntity).Says("ends before it begins")
	r.admin.Get("/activity?from=soon").Expect(http.StatusUnprocessableEntity)
	r.admin.Get("/activity?topic=team").Says("CDT").Lacks("UTC")

	file := r.admin.Get("/activity?topic=overrides&to=2026-06-15").Follow("CSV").Body
	if lines := strings.Split(strings.TrimSpace(file), "\n"); len(lines) != 2 ||
		!strings.HasPrefix(lines[1], "2026-06-15 20:00:00,America/Chicago,Alder,") || !strings.HasSuffix(lines[1], ",'=Fuel cans") {
		t.Errorf("the export is %q", file)
	}
}
