package domain

import (
	"slices"
	"time"
)

// AlertChoices are the emails that one person wants.
type AlertChoices struct {
	UserID      UserID
	Trouble     bool // a sync or gate in trouble, and its recovery
	Requests    bool // from support
	Limited     bool // to Locations, among those that they may see
	Locations   []LocationID
	DigestDueAt time.Time // zero for no digest
}

// Scope returns the locations that a person hears about.
func (c AlertChoices) Scope(u User) Scope {
	scope := u.Scope()
	if c.Limited {
		scope.Limited = true
		scope.Locations = slices.DeleteFunc(slices.Clone(c.Locations), func(id LocationID) bool { return u.Limited && !slices.Contains(u.Locations, id) })
	}
	return scope
}

// TroubledSystem is the kind of link that is in trouble. It begins the type of its webhook events.
type TroubledSystem string

// The systems.
const (
	TroubledSync TroubledSystem = "sync"
	TroubledGate TroubledSystem = "gate"
)

// Trouble is a sync or a gate that is not keeping up.
type Trouble struct {
	LocationID LocationID
	System     TroubledSystem
	Subject    string // the ULID of a gate's entry point
	Name       string // as a sentence begins with it: "The PMS sync"
	Cause      string // a stable code
	Since      time.Time
}
