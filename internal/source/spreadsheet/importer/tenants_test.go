package importer_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestWhoIsWho(t *testing.T) {
	const headings = "Unit,Tenant,Phone,Email,Tenant ID\n"
	for _, c := range []struct {
		name, before, after string
		want                string // each unit's tenant, with a letter for each record
		replaced            int
		warning             string
	}{
		{name: "a name alone joins nothing", after: "1,Ada Sample,,,\n2,Ada Sample,,,", want: "a:Ada Sample b:Ada Sample"},
		{name: "a phone alone joins nothing", after: "1,Ada,2025550101,,\n2,Bo,2025550101,,", want: "a:Ada b:Bo"},
		{name: "name and phone", after: "1,Ada Sample,2025550101,,\n2,\"SAMPLE, Ada\",(202) 555-0101,,", want: "a:Ada Sample a:Ada Sample"},
		{name: "joined through a third row", after: "1,Ada,2025550101,,\n2,Ada,,a@example.test,\n3,Ada,2025550101,a@example.test,", want: "a:Ada a:Ada a:Ada"},
		{name: "one id", after: "1,Ada,,,7\n2,A. Sample,,,7", want: "a:Ada a:Ada", warning: "same tenant as in row 2"},
		{name: "stays by name", before: "1,Ada Sample,2025550101,,", after: "1,ada sample,2025550102,,", want: "a:ada sample"},
		{name: "stays by phone", before: "1,Ada Sample,2025550101,,", after: "1,Ada Fixture,2025550101,,", want: "a:Ada Fixture", warning: "correction of their name"},
		{name: "stays by email", before: "1,Ada,,a@example.test,", after: "1,Adah,,A@example.test,", want: "a:Adah"},
		{name: "stays by id", before: "1,Ada,,,7", after: "1,Adah,,,7", want: "a:Adah"},
		{name: "gains an id", before: "1,Ada,,,", after: "1,Ada,,,7\n2,Ada,,,7", want: "a:Ada a:Ada"},
		{name: "someone else", before: "1,Ada,2025550101,,", after: "1,Bo,2025550102,,", want: "a:Bo", replaced: 1},
		{name: "a swap", before: "1,Ada,,,7\n2,Bo,,,8", after: "1,Bo,,,8\n2,Ada,,,7", want: "a:Bo b:Ada", replaced: 2},
		{name: "namesakes with ids", before: "1,Ada,,,7\n2,Ada,,,8", after: "1,Ada,,,8", want: "a:Ada a:Ada", replaced: 1},
		{name: "a second unit in a later file", before: "1,Ada,2025550101,,", after: "2,Ada,2025550101,,", want: "a:Ada a:Ada"},
		{name: "two records prove to be one", before: "1,Ada,,,\n2,Ada,,,", after: "1,Ada,2025550101,,\n2,Ada,2025550101,,", want: "a:Ada a:Ada", warning: "merged"},
		{
			name: "someone who shares the tenant's phone", before: "1,Ada,2025550101,,\n2,Ada,2025550101,,",
			after: "1,Ada,2025550101,,\n2,Bo,2025550101,,", want: "a:Ada b:Bo", replaced: 1,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t)
			if c.before != "" {
				s.load(headings + c.before)
			}
			preview := s.load(headings + c.after)
			if got := tenantsOf(s); got != c.want || preview.Totals.Replaced != c.replaced {
				t.Errorf("got %s with %d replaced, want %s with %d", got, preview.Totals.Replaced, c.want, c.replaced)
			}
			s.wantWords(preview.Warnings, c.warning)
			if again := s.load(headings + c.after); again.Totals.Changed != 0 {
				t.Errorf("importing it again changed %d units", again.Totals.Changed)
			}
		})
	}
}

func tenantsOf(s *site) string {
	units := s.cells()
	var ids, tenants []string
	for _, name := range slices.Sorted(maps.Keys(units)) {
		id := units[name]["tenant_id"]
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		tenants = append(tenants, string(rune('a'+slices.Index(ids, id)))+":"+units[name]["tenant"])
	}
	return strings.Join(tenants, " ")
}

func TestBlankContactsKeepWhatIsOnFile(t *testing.T) {
	s := newSite(t)
	s.load("Unit,Tenant,Phone\n1,Ada,2025550101\n2,,")
	s.load("Unit,Tenant,Phone\n1,Ada,")
	s.wantWords(s.load("Unit,Email\n1,a@example.test\n2,b@example.test").Warnings, "is vacant")
	s.want("1", "phone", "+12025550101", "1", "email", "a@example.test", "1", "tenant", "Ada", "2", "occupied", "no")
}

func TestABlankNameBesideOccupiedKeepsTheTenantWithAWarning(t *testing.T) {
	s := newSite(t)
	s.load("Unit,Tenant\n1,Ada")
	for _, heading := range []string{"Tenant", "First Name", "Last Name", "Company"} {
		s.wantWords(s.load("Unit,Occupied,"+heading+"\n1,yes,").Warnings, "was not vacated")
		s.want("1", "tenant", "Ada")
	}
}

func TestAStandInForAnIDJoinsNobody(t *testing.T) {
	for _, id := range []string{"TBD", "t.b.a.", "?", "0000", "Unknown", "xxx", "n/a"} {
		s := newSite(t)
		s.load("Unit,Tenant,Account No,Lock Serial\n1,Ada," + id + "," + id + "\n2,Bo," + id + "," + id)
		s.want("1", "tenant", "Ada", "2", "tenant", "Bo", "1", "lock_serial", "")
	}
}
