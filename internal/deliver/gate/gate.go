// Package gate is the contract between Hasp and gate systems. A driver only translates:
// it knows nothing of the engine or the database, and decides nothing.
package gate

import (
	"context"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/domain"
)

// Peer is how gate systems are named in errors.
var Peer = outbound.Peer{Noun: "gate system", Flag: "--allow-private-gates"}

// Driver describes one gate system and how to call it.
type Driver struct {
	Key           domain.KeypadLink // stable: it is stored with each keypad
	Name, Summary string
	TestedAgainst string
	Experimental  bool
	Notes         []string // what an admin should know before connecting
	Fields        outbound.Fields
	Target        string              // the field that says which gate it is
	Limit         outbound.Limit      // on all calls about one gate
	PerMinute     map[domain.Step]int // on each kind of change. The reconciler keeps to these, so that it can choose who goes first.
	Open          func(Link) Gate
}

// Verification says how far the driver can be trusted.
func (d *Driver) Verification() string {
	return "Tested against " + d.TestedAgainst + ". It has not been tried on a real gate."
}

// Link is a driver's way to its gate for as long as its settings stand. Each request must be Once, since the reconciler does the retrying.
type Link struct {
	*outbound.Caller
	Settings outbound.Settings
	Mark     string // tells this keypad's entries from anyone else's, where the gate has room for it
}

// Gate is one gate system. It fails with an *outbound.Error or the context's error, and is not for concurrent use.
// It may remember things from one call to the next, but other servers call the same gate meanwhile.
type Gate interface {
	// Inspect proves the settings, and says what the gate demands and offers.
	Inspect(ctx context.Context) (Profile, error)
	// Entries returns everything on the gate, whoever put it there.
	Entries(ctx context.Context) ([]Entry, error)
	// Find returns one entry, which is zero if it has gone.
	Find(ctx context.Context, id string) (Entry, error)
	// Label returns the label that an entry made for this want will have.
	Label(want *domain.Want) string
	// Send takes a placement's next step, and returns its entry's id. Only Find or Entries confirms it.
	Send(ctx context.Context, p *domain.Placement) (id string, err error)
}

// Profile is what a gate demands and offers.
type Profile struct {
	Rules          domain.CodeRules
	Hours, Keypads []Group // from which each zone may choose
}

// Group is a set of hours or keypads that was made in the gate system's own console.
type Group struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

// Entry is one code on a gate.
type Entry struct {
	ID, Label string
	Code      domain.Code
	State     domain.EntryState
	Unit      string // that it is tied to, if any
	Problem   string // why the keypad does not have it, or has not given it up
	Marked    bool   // it bears the link's Mark
	Protected bool   // it is never Hasp's, whatever it looks like
	Fixed     bool   // a change only removes it, and it shows no sign of that until it has gone
}

// Reporter is a Gate that says who came.
type Reporter interface {
	Openings(ctx context.Context, since time.Time) ([]Opening, error)
}

// Opening is one code typed at the keypad.
type Opening struct {
	EntryID string // blank if the gate did not know the code
	At      time.Time
	Refused bool
}
