package fact

// Kind names one fact about a unit. Stored sets of kinds depend on this order, so only append.
type Kind uint8

// The facts that are ordered in time, each on its own.
const (
	Listed    Kind = iota // whether the unit exists at its source, or is archived
	Name                  // the unit's name
	Occupancy             // whether it is occupied, and by whom
	Ledger
	MoveIn
	Balance
	PaidThrough
	Lockout
	LockExempt
	Auction
	Unrentable
	Status // the source's raw label

	KindCount = iota
)

var kindLabels = [KindCount]string{
	"listing", "name", "tenant", "ledger", "move-in date", "balance", "paid-through date",
	"lockout flag", "exempt flag", "auction flag", "unrentable flag", "PMS status",
}

// String returns the fact's name in plain words.
func (k Kind) String() string { return kindLabels[k] }

// Kinds is a set of facts.
type Kinds uint16

// All holds every fact.
const All Kinds = 1<<KindCount - 1

// KindsOf returns the set of the given facts.
func KindsOf(kinds ...Kind) Kinds {
	var set Kinds
	for _, k := range kinds {
		set |= 1 << k
	}
	return set
}

// Has reports whether k is in the set.
func (s Kinds) Has(k Kind) bool { return s&(1<<k) != 0 }

// Without returns the set less the given facts.
func (s Kinds) Without(kinds ...Kind) Kinds { return s &^ KindsOf(kinds...) }

// List returns the facts in the set, in their declared order.
func (s Kinds) List() []Kind {
	var kinds []Kind
	for k := range Kind(KindCount) {
		if s.Has(k) {
			kinds = append(kinds, k)
		}
	}
	return kinds
}
