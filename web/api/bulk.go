package api

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/source/partner"
)

const maxBulkUnits = 500

type bulkData struct {
	SyncedAt *string      `json:"synced_at"`
	Total    int          `json:"total"`
	Created  int          `json:"created"`
	Updated  int          `json:"updated"`
	Failed   int          `json:"failed"`
	Results  []bulkResult `json:"results"`
	Errors   []bulkError  `json:"errors"`
}

type bulkResult struct {
	unitIDs
	Outcome string `json:"outcome"`
}

type bulkError struct {
	unitIDs
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (a *api) pushUnits(c *call, body *object) (reply, error) {
	items := readItems(body)
	return once(a, c, body, partner.Bulk(c.bearer, items), func(outcomes []partner.Outcome) reply { return bulkReply(a.DB.Now(), items, outcomes) })
}

func readItems(body *object) (items []partner.Item) {
	usual := body.place() // for the items that name no location
	seen := map[string]string{}
	for o := range body.list("units", maxBulkUnits) {
		item := partner.Item{ExternalID: o.required("Every unit needs your id for it.", unitIDField...), Name: o.text("unit_name")}
		if first, repeated := seen[item.ExternalID]; repeated && item.ExternalID != "" {
			o.problem(unitIDField[0], "This repeats %s%s.", first, unitIDField[0])
		} else {
			seen[item.ExternalID] = o.path
		}
		if item.Place = o.place(); !item.Place.Named() {
			item.Place = usual
		}
		item.Facts = o.standing()
		item.Occupied, item.LedgerID, item.MoveInAt = take(o, asBool, "occupied"), o.text("ledger_id"), o.date("move_in_date")
		item.TenantID, item.Tenant = o.tenant()
		items = append(items, item)
	}
	return items
}

func bulkReply(now time.Time, items []partner.Item, outcomes []partner.Outcome) reply {
	data := bulkData{SyncedAt: instant(now), Total: len(items), Results: make([]bulkResult, 0, len(items)), Errors: []bulkError{}}
	var problems fault.Fields
	for i, outcome := range outcomes {
		ids := unitIDsOf(outcome.UnitULID, items[i].ExternalID)
		switch refusal := outcome.Refusal; {
		case refusal != nil:
			path, message := "units."+strconv.Itoa(i), refusal.Message
			if len(refusal.Fields) > 0 {
				path, message = path+"."+refusal.Fields[0].Field, refusal.Fields[0].Field+": "+message
			}
			problems.Add(path, "%s", refusal.Message)
			data.Failed, data.Errors = data.Failed+1, append(data.Errors, bulkError{ids, codeOf(refusal), message})
		case outcome.Created:
			data.Created, data.Results = data.Created+1, append(data.Results, bulkResult{ids, "created"})
		default:
			data.Updated, data.Results = data.Updated+1, append(data.Results, bulkResult{ids, "updated"})
		}
	}
	r := ok(fmt.Sprintf("%d created, %d updated, %d failed.", data.Created, data.Updated, data.Failed), data)
	if data.Failed == data.Total {
		r.status, r.Code = http.StatusUnprocessableEntity, "no_units_applied"
		r.name(problems)
	}
	return r
}
