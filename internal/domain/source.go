package domain

import "hasp/internal/domain/fact"

// SourceType says who owns a unit's facts.
type SourceType string

// The three kinds of owner.
const (
	Standalone SourceType = "standalone" // staff
	Push       SourceType = "push"       // a partner, through the API
	Pull       SourceType = "pull"       // a PMS that Hasp reads
)

// Source is the owner of a unit's facts.
type Source struct {
	Type       SourceType `json:"type"`
	Identifier string     `json:"identifier,omitzero"`
}

// SourceCounts is how many live units each kind of source owns.
type SourceCounts struct{ Standalone, Push, Pull int }

// AlwaysSwept are the facts that every roster gives, whatever else its PMS can read.
var AlwaysSwept = fact.KindsOf(fact.Listed, fact.Name, fact.Occupancy)

// EditableFacts returns the facts of a unit that staff may write.
func (at Sources) EditableFacts(unit SourceType) fact.Kinds {
	switch unit {
	case Standalone:
		return fact.All
	case Pull:
		return fact.All &^ (at.PullFacts | AlwaysSwept)
	default:
		return 0
	}
}
