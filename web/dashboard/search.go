package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	tenantview "hasp/views/tenant"
	"hasp/views/ui"

	"hasp/internal/identity/permission"
	"hasp/internal/report/search"
	searchview "hasp/views/search"
)

func (d *Dashboard) searchRoutes(r chi.Router) {
	r.Get("/search", d.allow(permission.Read, d.search))
	r.Get("/search/suggestions", d.allow(permission.Read, d.suggest))
}

func (d *Dashboard) search(v *visit) error {
	q := search.Query{Typed: v.query("q"), Page: v.page()}
	if v.query("location") != "" {
		q.Within = v.location
	}
	if v.values.Has(ui.OpenMatchField) {
		only, err := d.Search.Exact(v.ctx, v.actor, q)
		if err != nil {
			return err
		}
		if only != nil {
			return v.redirect(searchview.URL(*only))
		}
	}
	results, err := d.Search.Find(v.ctx, v.actor, q)
	if err != nil {
		return err
	}
	return v.render(searchview.Page(q, results))
}

// suggest answers the side bar's search box as it is typed in.
func (d *Dashboard) suggest(v *visit) error {
	found, err := d.Search.Suggest(v.ctx, v.actor, search.Query{Typed: v.query("q")})
	if err != nil {
		return err
	}
	return v.render(searchview.Suggestions(v.query("q"), found))
}

func (d *Dashboard) listTenants(v *visit) error {
	group := domain.TenantGroup(v.query("show"))
	if group != domain.PresentTenants && group != domain.FormerTenants && group != domain.AllTenants {
		return fault.Field("show", "%q is not a value that show can have.", group)
	}
	list, err := d.Search.Tenants(v.ctx, v.actor, search.Query{Typed: v.query("q"), Within: v.location, Page: v.page()}, group)
	if err != nil {
		return err
	}
	return v.render(tenantview.List(list, group, v.page()))
}

// tenantChoices returns what a ui.TenantPicker with that name offers at v.location, given what its form holds.
func (v *visit) tenantChoices(name string, c search.Choosing) (domain.TenantChoices, error) {
	held := v.heldOr(nil)
	c.At, c.Typed, c.Chosen = v.location, held.Get(ui.PickerSearchField(name)), held.Get(name)
	return v.d.Search.Choices(v.ctx, v.actor, c)
}
