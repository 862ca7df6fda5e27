package partner

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/store"
)

// Place is how a request names a location: by our id, by the partner's code, or not at all.
type Place struct {
	ULID, Code string
	Field      string // the one that named it
}

// Named reports whether the request said where.
func (p Place) Named() bool { return p.ULID != "" || p.Code != "" }

// Locate returns the location that a request names, or the token's only one if it names none.
func Locate(ctx context.Context, db *store.DB, bearer apitoken.Bearer, place Place) (domain.Location, error) {
	return store.Reading(ctx, db, func(tx *store.Tx) (domain.Location, error) { return newSession(tx, bearer).find(place) })
}

// locationByID returns the location that a row in hand refers to.
func (p *session) locationByID(id domain.LocationID) (location domain.Location, err error) {
	if location = p.byID[id]; location.ID == 0 {
		location, err = p.tx.LocationByID(id)
		p.byID[id] = location
	}
	return location, err
}

// find is Locate within the session, which asks once about each place.
func (p *session) find(place Place) (location domain.Location, err error) {
	key := Place{ULID: place.ULID, Code: place.Code}
	location, seen := p.byPlace[key]
	switch {
	case seen:
	case place.ULID != "":
		location, err = p.tx.Location(p.bearer.Reach, place.ULID)
	case place.Code != "":
		location, err = p.tx.LocationByCode(p.bearer.Reach, place.Code)
	default:
		location, err = p.tx.SoleLocation(p.bearer.Reach)
	}
	if err != nil && !fault.Is(err, fault.NotFound) {
		return location, err
	}
	p.byPlace[key] = location
	switch {
	case location.ID != 0:
		return location, nil
	case place.Named():
		return location, invalid(place.Field, "unknown_location", "This token reaches no such location.")
	}
	return location, invalid("location_id", "location_required", "Send location_id or external_location_code: this token does not reach exactly one location.")
}

// invalid refuses one field, with a code for when it is one item's error among many.
func invalid(field, code, message string) *fault.Error {
	return &fault.Error{Kind: fault.Invalid, Code: code, Message: message, Fields: fault.Fields{{Field: field, Message: message}}}
}
