package rent

import "hasp/internal/base/civil"

// Method is how a payment was made. The zero Method is unknown.
type Method string

// The methods.
const (
	Cash     Method = "cash"
	Cheque   Method = "cheque"
	Card     Method = "card"
	Transfer Method = "transfer"
	Other    Method = "other"
)

// Methods lists every method.
var Methods = []Method{Cash, Cheque, Card, Transfer, Other}

// Receipt is how and when a payment came in. Any part may be unknown.
type Receipt struct {
	Method     Method     `json:"method,omitzero"`
	Reference  string     `json:"reference,omitzero"`
	ReceivedOn civil.Date `json:"received_on,omitzero"`
}
