// Package ssmfake serves a fake facility as Self Storage Manager is thought to.
// Its sign-in and its UnitNumber field are guesses, and prove nothing about the real service.
package ssmfake

import (
	"encoding/json"
	"net/http"
	"strconv"

	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

const (
	user       = "apiuser"
	facilityID = 100417
)

// New returns a fake Self Storage Manager. The lease number stands in for a tenant's id.
func New() fake.Protocol {
	return fake.Protocol{
		Settings: settings, Answer: answer, Fail: fail,
		UnitID:   func(u fake.Unit) string { return strconv.Itoa(u.ID) },
		TenantID: func(u fake.Unit) string { return strconv.Itoa(u.LedgerID) },
	}
}

func settings(address string) map[string]string {
	return map[string]string{"base_url": address, "user": user, "password": fake.Password, "facility_code": "012", "unit_name_field": "UnitNumber"}
}

func answer(r *http.Request, body []byte, state *fake.State) fake.Reply {
	var login struct{ UserName, Password string }
	switch {
	case r.URL.Path == "/api/Auth" && json.Unmarshal(body, &login) == nil && login.UserName == user && login.Password == fake.Password:
		return fakewire.JSON(http.StatusOK, fakewire.Object{"token": fake.Token})
	case r.Header.Get("Authorization") != "Bearer "+fake.Token:
		return fail(http.StatusUnauthorized, state)
	case r.URL.Path == "/api/OnlineReservation/GetLocationList":
		return fakewire.JSON(http.StatusOK, fakewire.Object{"Locations": []fakewire.Object{{"Id": facilityID, "Code": "012"}, {"Id": 100418, "Code": "12"}}})
	case r.URL.Path == "/api/OnlineRental/GetUnitsList" && fakewire.Number(r, "facilityId", 0) == facilityID:
		return fakewire.JSON(http.StatusOK, fakewire.Object{"UnitDetailLists": fake.Each(state.Units, func(u fake.Unit) fakewire.Object { return unit(u, state) })})
	}
	return fail(http.StatusNotFound, state)
}

func unit(u fake.Unit, state *fake.State) fakewire.Object {
	row := fakewire.Object{"UnitId": u.ID, "UnitNumber": u.Name + " ", "UnitStatus": "Vacant", "LeaseNumber": nil, "TenantName": nil}
	switch {
	case u.Rented():
		row["UnitStatus"], row["LeaseNumber"], row["LeaseStatus"], row["Balance"] = "Rented", u.LedgerID, nil, u.Balance
		row["GateStatus"], row["GateAccessCode"] = fakewire.OrNull(u.Overlocked, "Delinquent"), fake.GateCode
	case u.Unrentable:
		row["UnitStatus"] = "Unavailable"
	}
	if t, ok := state.Listed(u.TenantID); ok {
		row["TenantName"], row["TenantFirstName"], row["TenantLastName"] = t.First+" "+t.Last, t.First, t.Last
		row["TenantEmail"], row["TenantCellPhone"], row["TenantHomePhone"] = t.Email, t.Phone, nil
		row["TenantSSN"], row["TenantLicense"] = fake.SSN, fake.Licence
	}
	return row
}

func fail(status int, _ *fake.State) fake.Reply {
	return fakewire.JSON(status, fakewire.Object{"Message": fake.ErrorText})
}
