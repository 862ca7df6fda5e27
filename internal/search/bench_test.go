package search_test

import (
	"flag"
	"fmt"
	"testing"

	"hasp/internal/app/apptest"
	"hasp/internal/auth"
	"hasp/internal/search"
	"hasp/internal/store"
)

var locations = flag.Int("locations", 10, "how many locations of 1,000 rented units to search")

func BenchmarkFind(b *testing.B) {
	install := apptest.Open(b)
	company := install.Company("Harbor Storage")
	var last store.Location
	for l := range *locations {
		last = install.Location(company, fmt.Sprint("Site ", l))
		install.Must(install.DB.WriteBulk(b.Context(), func(tx *store.Tx) error { return fill(tx, last, l*1000) }))
	}
	for who, scope := range map[string]store.Scope{"company": {Company: company.ID}, "one location": last.Scope(), "every company": store.Everything} {
		for _, typed := range []string{"+12020000417", "t417@example.test", "T-417", "sm", "smith jo"} {
			b.Run(who+"/"+typed, func(b *testing.B) {
				for b.Loop() {
					_, err := install.Search.Find(b.Context(), auth.Actor{Role: auth.Support, Scope: scope}, search.Query{Typed: typed, Page: store.Page{Number: 1, Size: 50}})
					install.Must(err)
				}
			})
		}
	}
}

// fill writes past the apply line, for speed. A tenth of the tenants share each name.
func fill(tx *store.Tx, at store.Location, first int) error {
	given := []string{"John", "Ana", "Bea", "Cal", "Dee", "Eli", "Fay", "Gus", "Hal", "Ida"}
	family := []string{"Smith", "Ruiz", "Vega", "Okafor", "Brandt", "Lind", "Park", "Quill", "Tran", "Wolfe"}
	for n := first; n < first+1000; n++ {
		tenant := store.Tenant{CompanyID: at.CompanyID, LocationID: at.ID, Source: store.Standalone, ExternalID: fmt.Sprint("T-", n), ObservedAt: tx.Now}
		tenant.Person = store.Person{
			FirstName: given[n%10], LastName: family[n/10%10], Phone: fmt.Sprintf("+1202%07d", n), Email: fmt.Sprintf("t%d@example.test", n),
		}
		if err := tx.InsertTenant(&tenant); err != nil {
			return err
		}
		unit := store.Unit{CompanyID: at.CompanyID, LocationID: at.ID, CreatedAt: tx.Now, UpdatedAt: tx.Now, EvaluatedAt: tx.Now}
		unit.Name, unit.Source.Type, unit.TenantID, unit.Occupied = fmt.Sprint("B", n-first), store.Standalone, tenant.ID, true
		if err := tx.InsertUnit(&unit); err != nil {
			return err
		}
	}
	return nil
}
