package comingup

import (
	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// addCalls gives each turn the last call to its tenant. An old call was about an earlier debt,
// so it counts only while it, or the promise made in it, is within the days that the list spans.
func (o *Outlook) addCalls(tx *store.Tx) error {
	tenants := make([]domain.TenantID, len(o.Turns))
	for i := range o.Turns {
		tenants[i] = o.Turns[i].Unit.TenantID
	}
	calls, err := tx.LastCallsTo(tenants, tx.Now.AddDate(0, 0, -DaysBack-DaysAhead))
	for i := range o.Turns {
		t := &o.Turns[i]
		call, oldest := calls[t.Unit.TenantID], civil.Of(tx.Now, t.Unit.Place.Zone).AddDays(-DaysAhead)
		if call.ID != 0 && (civil.Of(call.WrittenAt, t.Unit.Place.Zone).After(oldest) || call.PromisedBy.After(oldest)) {
			t.Call = call
		}
	}
	return err
}
