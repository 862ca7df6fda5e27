package partner

import (
	"hasp/internal/base/fault"
	"hasp/internal/store"
)

// Place is how a request names a location: by our id, by the partner's code, or not at all.
type Place struct {
	ULID, Code string
	Field      string // the one that named it
}

// Named reports whether the request said where.
func (p Place) Named() bool { return p.ULID != "" || p.Code != "" }

// Locations finds the locations that a token reaches, each at most once in a transaction.
type Locations struct {
	tx      *store.Tx
	reach   store.Scope
	byPlace map[Place]store.Location // the zero Location is none
	byID    map[store.LocationID]store.Location
}

// NewLocations returns a finder for one transaction.
func NewLocations(tx *store.Tx, reach store.Scope) *Locations {
	return &Locations{tx: tx, reach: reach, byPlace: map[Place]store.Location{}, byID: map[store.LocationID]store.Location{}}
}

// ByID returns the location that a row in hand refers to.
func (l *Locations) ByID(id store.LocationID) (location store.Location, err error) {
	if location = l.byID[id]; location.ID == 0 {
		location, err = l.tx.LocationByID(id)
		l.byID[id] = location
	}
	return location, err
}

// Find returns the location that a body names, or the token's only one if it names none.
func (l *Locations) Find(place Place) (location store.Location, err error) {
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
