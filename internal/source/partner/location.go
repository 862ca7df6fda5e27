package partner

import (
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// Place is how a request names a location: by our id, by the partner's code, or not at all.
type Place struct {
	ULID, Code string
	Field      string // the one that named it
}

// Named reports whether the request said where.
func (p Place) Named() bool { return p.ULID != "" || p.Code != "" }

// locations finds the locations that a token reaches, each at most once in a transaction.
type locations struct {
	tx      *store.Tx
	reach   domain.Scope
	byPlace map[Place]domain.Location // the zero Location is none
	byID    map[domain.LocationID]domain.Location
}

func newLocations(tx *store.Tx, reach domain.Scope) *locations {
	return &locations{tx: tx, reach: reach, byPlace: map[Place]domain.Location{}, byID: map[domain.LocationID]domain.Location{}}
}

// ByID returns the location that a row in hand refers to.
func (l *locations) ByID(id domain.LocationID) (location domain.Location, err error) {
	if location = l.byID[id]; location.ID == 0 {
		location, err = l.tx.LocationByID(id)
		l.byID[id] = location
	}
	return location, err
}

// Find returns the location that a body names, or the token's only one if it names none.
func (l *locations) Find(place Place) (location domain.Location, err error) {
	key := Place{ULID: place.ULID, Code: place.Code}
	location, seen := l.byPlace[key]
	switch {
	case seen:
	case place.ULID != "":
		location, err = l.tx.Location(l.reach, place.ULID)
	case place.Code != "":
		location, err = l.tx.LocationByCode(l.reach, place.Code)
	default:
		location, err = l.tx.SoleLocation(l.reach)
	}
	if err != nil && !fault.Is(err, fault.NotFound) {
		return location, err
	}
	l.byPlace[key] = location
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
