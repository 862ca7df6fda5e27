package e2e

import (
	"net/http"
	"testing"

	"hasp/internal/apply"
	"hasp/internal/domain/fact"
)

func init() {
	guard(routes{
		"/tenants/{tenant}":         everyRole,
		"/tenants/{tenant}/history": everyRole,
		"/tenants/{tenant}/edit":    managers,
		"/tenants/{tenant}/merge":   managers,
	}, fixtures{
		"tenant": func(w *world) string {
			h := helpdesk{Site: w.Site, company: w.company, place: w.location}
			return h.let("T1", newcomer("Tess Walker", ""), fact.Update{}).TenantAfter.ULID
		},
	})
}

func TestEditTenant(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	path := tenantPath(h.let("A1", newcomer("Ana Ruiz", "+12025550143"), fact.Update{}))
	h.support.Get(path).Says("(202) 555-0143").Lacks("Merge")

	form, stale := h.manager.Get(path).Follow("Edit"), h.manager.Get(path).Follow("Edit")
	form.Submit("Save", "phone", "555").Rejects("phone", "include the area code").
		Submit("Save", "phone", "202.555.0177").At(path).Says("Saved.", "(202) 555-0143 → (202) 555-0177")

	refused := stale.Submit("Save", "last_name", "Ruiz Vega").Expect(http.StatusConflict).Says("phone (202) 555-0143 → (202) 555-0177")
	h.support.Get(path).Lacks("Vega")
	refused.Submit("Save", "phone", "202 555 0177").Within("h1").Says("Ana Ruiz Vega")
	h.support.Get("/activity").Says("Changed the record of Ana Ruiz: last name Ruiz → Ruiz Vega")
}

func TestMergeDuplicates(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t, "blanket_delinquency=true")
	kept := h.let("A1", newcomer("Ana Ruiz", ""), h.owing(150, 34))
	duplicate := h.let("A2", newcomer("Ruiz Ana", "+12025550143"), fact.Update{})

	preview := h.manager.Get(tenantPath(duplicate)).Follow("Merge").Submit("Preview", "into", kept.TenantAfter.ULID)
	preview.Says("This takes access to 1 unit away", "A2 Ruiz Ana: denied (locked out of another unit)", "Afterwards Ana Ruiz (202) 555-0143", "A1, A2")
	h.support.Get(tenantPath(duplicate)).At(tenantPath(duplicate)).Within("#units").Says("Permitted")

	h.run(apply.Batch{Changes: []apply.Change{{Unit: kept.After.ID, Update: h.owing(0, 0)}}})
	updated := preview.Submit("Merge").Expect(http.StatusConflict).Says("nothing was merged", "Nobody loses access")
	updated.Submit("Merge").At(tenantPath(kept)).Says("Merged.", "2 units at Wharf Street", "A2 · Added")

	h.support.Get(tenantPath(duplicate)).At(tenantPath(kept))
	h.manager.Post(tenantPath(duplicate)+"/edit", "first_name", "Bea").Expect(http.StatusConflict).Says("has been merged")
	h.manager.Post(tenantPath(kept)+"/merge", "into", kept.TenantAfter.ULID, "digest", "").Expect(http.StatusUnprocessableEntity)
}

func TestSomeoneWhoHasNotMovedInIsNotListedAsOpeningTheUnit(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	reserved := apply.Change{Name: fact.Set("A1"), Listed: fact.Set(true), Tenant: fact.Set(newcomer("Ana Ruiz", ""))}
	path := "/units/" + h.run(apply.Batch{Changes: []apply.Change{reserved}}).Results[0].Unit.After.ULID
	h.manager.Post(path+"/override", "kind", "exempt", "note", "Viewing").Says("Ana Ruiz", "Let in by a manager").Within("#openers").Says("Nobody")
}
