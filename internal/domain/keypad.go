package domain

import "time"

// KeypadLink says how a keypad learns its codes. Any but these two is the key of a driver.
type KeypadLink string

// The links over which Hasp makes no call.
const (
	ByHand KeypadLink = "hand"
	ByList KeypadLink = "list"
)

// Keypad is the keypad of an entry point, and how its link stands. Lock the location before changing one.
type Keypad struct {
	ID         EntryPointID
	LocationID LocationID
	Link       KeypadLink
	Generation int64 // moves when the link is changed, which ends any work over the old one
	WatchOnly  bool  // differences are reported, and nothing is sent

	SealedSettings []byte
	Rules          CodeRules
	Groups         map[ZoneID]Groups

	CheckedAt  time.Time            // when the gate was last read in full, collected its list, or had a task ticked
	CompareAt  time.Time            // when it is next read in full
	OpeningsAt time.Time            // up to when its openings have been read
	DueAt      time.Time            // when the reconciler next has work
	Sends      map[Step][]time.Time // in the last minute, which is what vendors limit

	Failures int // rounds in a row
	Rejected bool
	Error    string
	RetryAt  time.Time

	Foreign int // entries on the gate that are not Hasp's
	Drift   int // entries that were found changed at the gate
	DriftAt time.Time

	// Derived: its entry point's.
	ULID, Name string
}

// Groups are a gate system's own ids for when and where a code works. Zero is its default.
type Groups struct {
	Hours   int64 `json:"hours,omitzero"`
	Keypads int64 `json:"keypads,omitzero"`
}

// Called reports whether Hasp calls the gate.
func (k *Keypad) Called() bool { return k.Link != ByHand && k.Link != ByList }

// CallLog names the calls made to the gate.
func (k *Keypad) CallLog() CallLog { return CallLogOf("keypad", k.ID) }

// Patience is how long a difference may last before it needs attention.
func (k *Keypad) Patience() time.Duration {
	if k.Link == ByHand {
		return 24 * time.Hour
	}
	return 5 * time.Minute
}

// KeypadStatus is a keypad, with how far it is from what is wanted.
type KeypadStatus struct {
	Keypad
	Waiting  int       // differences
	Oldest   time.Time // since when the first has lasted
	Problems int       // of those, how many the gate has refused or failed at
}

// GateTrouble is why a keypad needs attention. The zero GateTrouble is none.
type GateTrouble string

// The causes, the most pressing first.
const (
	GateRejected GateTrouble = "credentials_refused"
	GateFailing  GateTrouble = "link_failing"
	GateRefusing GateTrouble = "codes_refused"
	GateBehind   GateTrouble = "out_of_step"
)

// Trouble returns the most pressing thing that is wrong.
func (s *KeypadStatus) Trouble(now time.Time) GateTrouble {
	switch {
	case s.Rejected:
		return GateRejected
	case s.Failures > 0:
		return GateFailing
	case s.Problems > 0:
		return GateRefusing
	case s.Waiting > 0 && now.Sub(s.Oldest) >= s.Patience():
		return GateBehind
	}
	return ""
}
