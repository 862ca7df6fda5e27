package cubby

import (
	"context"
	"encoding/json"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

// data holds what a search found. Expanded records come as sibling lists.
type data struct {
	Locations  []facility  `json:"facilities,omitzero"`
	Units      []unit      `json:"units,omitzero"`
	Leases     []lease     `json:"leases,omitzero"`
	Customers  []customer  `json:"customers,omitzero"`
	Ledgers    []ledger    `json:"ledgers,omitzero"`
	Auctions   []auction   `json:"auctions,omitzero"`
	Exemptions []exemption `json:"delinquencyExemptions,omitzero"`

	none bool // Cubby leaves data out when it has nothing to send
}

type facility struct {
	Timezone pms.Scalar `json:"timeZone"`
}

type unit struct {
	ID          pms.Scalar `json:"unitId"`
	Name        pms.Scalar `json:"name"`
	FacilityID  pms.Scalar `json:"facilityId"`
	LeaseID     pms.Scalar `json:"leaseId"`
	Overlocked  pms.Scalar `json:"overlocked"`
	Rentability struct {
		Rentable pms.Scalar `json:"rentable"`
		Reason   pms.Scalar `json:"unrentableReason"`
	} `json:"rentability"`
}

type lease struct {
	ID             pms.Scalar `json:"leaseId"`
	CustomerID     pms.Scalar `json:"customerId"`
	UnitID         pms.Scalar `json:"unitId"`
	FacilityID     pms.Scalar `json:"facilityId"`
	MoveIn         pms.Scalar `json:"moveInDate"`
	MoveOut        pms.Scalar `json:"moveOutDate"`
	PaidThrough    pms.Scalar `json:"paidThroughDate"`
	OverlockNeeded pms.Scalar `json:"overlockNeeded"`
}

type customer struct {
	ID      pms.Scalar `json:"customerId"`
	Name    pms.Scalar `json:"name"`
	First   pms.Scalar `json:"firstName"`
	Last    pms.Scalar `json:"lastName"`
	Contact struct {
		Email pms.Scalar `json:"email"`
		Phone pms.Scalar `json:"phone"`
	} `json:"contact"`
}

type ledger struct {
	LeaseID  pms.Scalar `json:"leaseId"`
	Balances struct {
		TotalDue pms.Scalar `json:"totalDue"`
	} `json:"balances"`
}

type auction struct {
	Time   pms.Scalar `json:"auctionTime"`
	Leases []struct {
		LeaseID pms.Scalar `json:"leaseId"`
		Status  pms.Scalar `json:"status"`
	} `json:"auctionedLeases"`
}

type exemption struct {
	LeaseID       pms.Scalar `json:"leaseId"`
	PauseOverlock pms.Scalar `json:"pauseOverlock"`
	End           pms.Scalar `json:"endDate"`
}

// where is a search's scope and filters.
type where struct {
	FacilityID      string `json:"facilityId,omitempty"`
	UnitID          string `json:"unitId,omitempty"`
	LeaseID         string `json:"leaseId,omitempty"`
	CustomerID      string `json:"customerId,omitempty"`
	ActiveOnOrAfter string `json:"activeOnOrAfter,omitempty"`
}

func (s source) facility() where { return where{FacilityID: s.Settings[facilityID]} }

func (s source) isHere(facility pms.Scalar) bool {
	return pms.SameID(facility.String(), s.Settings[facilityID])
}

func (s source) search(ctx context.Context, what string, scope where, expansions ...string) (data, error) {
	body, err := json.Marshal(struct {
		Where      where    `json:"where"`
		Expansions []string `json:"expansions,omitempty"`
	}{scope, expansions})
	if err != nil {
		return data{}, err
	}
	path := "/" + what + "/search"
	return outbound.Fetch(ctx, s.Caller, outbound.Request{
		Endpoint: "POST " + path, Params: string(body),
		URL: s.Settings.URL(path), Header: outbound.Bearer(s.Settings[apiKey]), Body: body,
	}, func(raw outbound.Reply) (data, error) {
		reply, err := outbound.DecodeJSON[struct {
			Status int   `json:"status"`
			Code   int   `json:"code"` // a failure's name for its status
			Data   *data `json:"data"`
		}](raw)
		switch {
		case err != nil:
			return data{}, err
		case reply.Code == 0 && reply.Status == 0:
			return data{}, pms.Peer.Lacks("status")
		case reply.Data == nil:
			reply.Data = &data{none: true}
		}
		return *reply.Data, pms.Peer.StatusError(max(reply.Code, reply.Status))
	})
}
