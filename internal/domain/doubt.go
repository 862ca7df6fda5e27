package domain

import "hasp/internal/domain/fact"

// Doubt is an open question on a unit: is its tenant the person who had it before?
// A source named someone whom the rule could not place, and nobody was there to ask.
type Doubt struct {
	Former   TenantID   `json:"former,omitzero"`
	Facts    fact.Kinds `json:"facts,omitzero"`    // kept from the former tenant, and not heard of since
	Override bool       `json:"override,omitzero"` // the lockout override is the former tenant's too
}

// IsZero reports whether there is no question.
func (d Doubt) IsZero() bool { return d == Doubt{} }
