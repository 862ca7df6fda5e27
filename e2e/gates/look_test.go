package gates

import (
	"testing"
	"time"

	"hasp/internal/deliver/gate/fake"
)

func TestAKeypadIsKeptByHandAndThenConnectedInABrowser(t *testing.T) {
	s := newSite(t).install(viaOpenTech)
	s.addTenants(2)
	s.lockOut("A2")
	s.gate.Edit(func(g *fake.State) { g.Add(fake.Entry{Name: "Bo Fenn", Unit: "A2", Code: boCode, Tenant: true}) })

	b := s.admin.Browser().Visit(s.path()).Phone().Press("Show codes").See(boCode).Inspect("gate-by-hand")
	b.Phone().Press("Done").See("3 to do").Press("Change link").See("learn its codes")
	b.Press("OpenTech INSOMNIAC CIA (experimental)").Press("Continue").See("What to know")
	settings := s.settings()
	for i := 0; i < len(settings); i += 2 {
		b.Set(settings[i], settings[i+1])
	}
	b.Press("Test and preview").See("These codes would stop working").Inspect("gate-preview").Press("Connect").See("Connected to OpenTech")

	s.gate.Fail(fake.Outage, 0)
	s.reconcile()
	b.Visit(s.path()).See("cannot be reached").Inspect("gate-failing")
	b.Visit(s.unitPath("A2")).See("the gate still has their code")
	s.gate.Fail(0, 0)
	s.Advance(time.Minute)
	s.reconcile()
	b.Visit(s.path()).See("In step")
}

func TestCodesAndPassesAreHandedOverInABrowser(t *testing.T) {
	s := newSite(t)
	s.post("A1", "/passes", "kind", "guest", "name", "Cy Quill")
	s.post("A1", "/passes", "kind", "guest", "name", "Eli Quill", "from", "2027-03-13 09:00", "until", "2027-03-13 17:00")
	s.post("A2", "/auction")
	s.post("A2", "/sale", "sale_date", "2027-03-20")

	b := s.admin.Browser().Visit(s.unitPath("A3")).Press("Move in").See("Move a tenant into A3").Type("first_name", "Gil").Type("phone", "202-555-0149")
	b.Press("Move in").See("enters it at the keypad").Inspect("gate-move-in")
	b.Visit(s.unitPath("A2")).Press("Buyer's pass").See("The debtor stays locked out").Type("name", "Dee Marsh")
	b.Press("Give pass").See("Gate code of Dee Marsh").Visit(s.unitPath("A2")).Inspect("gate-auction")
	b.Visit("/tenants/" + s.tenant("A1").ULID).See("Cy Quill")
	b.Visit(s.passesPath()).Inspect("passes").Press("Contractor's pass").See("Zones whose gates").Inspect("pass-contractor")
}
