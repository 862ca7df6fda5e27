package api

import (
	"net/http"

	"hasp/internal/domain"
)

type syncData struct {
	Queued bool `json:"queued"`
}

// requestSync has something to fetch only for the tenant of a PMS. Staff and partners keep the others current.
// A PMS's tenant has one record, since its ids mean nothing at another location.
func (a *api) requestSync(c *call) (_ reply, err error) {
	var run domain.SyncRun
	if tenant := c.bearer.Records[0]; tenant.Source == domain.Pull {
		run, err = a.Sync.RefreshTenant(c.Context(), tenant, "Tenant's app")
	}
	queued := run.ID != 0
	r := reply{status: http.StatusAccepted, Message: "There is no PMS to ask, so the stored facts stand.", Data: syncData{queued}}
	if queued {
		r.Message = "A refresh is queued. Fetch access again in a moment."
	}
	return r, err
}
