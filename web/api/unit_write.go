package api

import (
	"net/http"
	"slices"

	"hasp/internal/source/partner"
	"hasp/internal/store"
)

// tenancyFields are refused on a unit itself, since ignoring one would look like a move that never happened.
var tenancyFields = slices.Concat([]string{"occupied", "tenant_id", "move_in_date"}, tenantIDField)

func createUnit(c *call, body *object) work {
	name := body.required("Give the unit a name.", "name", "unit_name")
	id, place := body.text(unitIDField...).Or(""), body.place()
	return c.writeUnit(http.StatusCreated, "Unit created.", func(p *partner.Partner) (partner.Outcome, error) { return p.Create(name, id, place) })
}

func updateUnit(c *call, body *object) work {
	for _, name := range tenancyFields {
		if take(body, asIs, name).Mentioned() {
			body.problem(name, "This is part of the tenancy. Use PUT or DELETE /units/{unit_id}/tenancy.")
		}
	}
	facts := body.standing()
	return c.writeUnit(http.StatusOK, "Unit updated.", func(p *partner.Partner) (partner.Outcome, error) { return p.Update(c.id("unit_id"), facts) })
}

func moveIn(c *call, body *object) work {
	id, person := body.tenant()
	in := partner.MoveIn{TenantID: id.Or(""), TenantULID: body.ulid("tenant_id"), Tenant: person}
	body.need(in.TenantID != "" || in.TenantULID != "", "pms_tenant_id", "Name the tenant with pms_tenant_id or tenant_id.")
	in.ExternalID, in.Name = body.text(unitIDField...).Or(""), body.text("unit_name")
	in.MoveInAt, in.LedgerID, in.LockExempt, in.Status = body.date("move_in_date"), body.text("ledger_id"), body.flag("lock_exempt"), body.status()
	body.money(&in.Facts)
	return c.writeUnit(http.StatusOK, "Tenant moved in.", func(p *partner.Partner) (partner.Outcome, error) { return p.MoveIn(c.id("unit_id"), in) })
}

func moveOut(c *call, _ *object) work {
	return c.writeUnit(http.StatusOK, "Unit vacated.", func(p *partner.Partner) (partner.Outcome, error) { return p.MoveOut(c.id("unit_id")) })
}

// writeUnit answers a push about one unit with that unit as it then stands.
func (c *call) writeUnit(status int, message string, send func(*partner.Partner) (partner.Outcome, error)) work {
	return func(tx *store.Tx) (reply, error) {
		pusher := partner.As(tx, c.bearer)
		outcome, err := send(pusher)
		if err != nil {
			return reply{}, err
		}
		if outcome.Refusal != nil {
			return refused(outcome.Refusal), nil //nolint:nilerr // a refusal is a reply, and its sync run must still be committed
		}
		r, err := unitReply(c, tx, outcome.UnitULID, message)
		r.status, r.locations = status, pusher.Touched()
		return r, err
	}
}
