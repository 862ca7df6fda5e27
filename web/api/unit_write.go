package api

import (
	"net/http"
	"slices"

	"hasp/internal/source/partner"
)

// tenancyFields are refused on a unit itself, since ignoring one would look like a move that never happened.
var tenancyFields = slices.Concat([]string{"occupied", "tenant_id", "move_in_date"}, tenantIDField)

func (a *api) createUnit(c *call, body *object) (reply, error) {
	name := body.required("Give the unit a name.", "name", "unit_name")
	id, place := body.text(unitIDField...).Or(""), body.place()
	return once(a, c, body, partner.Create(c.bearer, name, id, place), unitReply(http.StatusCreated, "Unit created."))
}

func (a *api) updateUnit(c *call, body *object) (reply, error) {
	for _, name := range tenancyFields {
		if take(body, asIs, name).Mentioned() {
			body.problem(name, "This is part of the tenancy. Use PUT or DELETE /units/{unit_id}/tenancy.")
		}
	}
	facts := body.standing()
	return once(a, c, body, partner.Update(c.bearer, c.id("unit_id"), facts), unitReply(http.StatusOK, "Unit updated."))
}

func (a *api) moveIn(c *call, body *object) (reply, error) {
	id, person := body.tenant()
	in := partner.Tenancy{TenantID: id.Or(""), TenantULID: body.ulid("tenant_id"), Tenant: person}
	body.need(in.TenantID != "" || in.TenantULID != "" || person.Phone.Or("") != "", "pms_tenant_id", partner.NameTheTenant)
	in.ExternalID, in.Name = body.text(unitIDField...).Or(""), body.text("unit_name")
	in.MoveInAt, in.LedgerID, in.LockExempt, in.Status = body.date("move_in_date"), body.text("ledger_id"), body.flag("lock_exempt"), body.status()
	body.money(&in.Facts)
	return once(a, c, body, partner.MoveIn(c.bearer, c.id("unit_id"), in), unitReply(http.StatusOK, "Tenant moved in."))
}

func (a *api) moveOut(c *call, body *object) (reply, error) {
	return once(a, c, body, partner.MoveOut(c.bearer, c.id("unit_id")), unitReply(http.StatusOK, "Unit vacated."))
}

// unitReply answers a push about one unit. A refusal is a reply, since its sync run must still be committed.
func unitReply(status int, message string) func(partner.Pushed) reply {
	return func(pushed partner.Pushed) reply {
		if pushed.Refusal != nil {
			return refused(pushed.Refusal)
		}
		return reply{status: status, Message: message, Data: unitDataOf(pushed.Unit)}
	}
}
