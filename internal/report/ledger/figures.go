package ledger

import (
	"strings"

	"hasp/internal/base/money"
	"hasp/internal/domain/journal"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
)

// Figure is one line of a report.
type Figure struct {
	Label  string
	Amount money.Amount
}

// AgeLabels name the bands of an ageing.
var AgeLabels = [len(journal.Bands) + 1]string{"Under 30 days", "30 to 59 days", "60 to 89 days", "90 days or more"}

// Figures leads from the opening balance to the closing one, which is the sum of those before it.
func (b *Book) Figures() []Figure {
	figures := []Figure{{"Opening balance", b.Opening}, {"Rent", b.Moved[rent.Due]}, {"Late fees", b.Moved[rent.Fee]}, {"Other charges", b.Moved[rent.Charge]}}
	ifAny := func(label string, amount money.Amount) {
		if !amount.IsZero() {
			figures = append(figures, Figure{label, amount})
		}
	}
	ifAny("Balances typed or imported", b.Moved[journal.Adjustment])
	for _, method := range rent.Methods {
		ifAny("Payments: "+strings.ToLower(explain.Method(method, b.Locations[0].Country)), b.Paid[method])
	}
	ifAny("Payments: method not stated", b.Paid[""])
	ifAny("Payments reversed", b.Returned)
	return append(figures, Figure{"Credits", b.Moved[rent.Credit]}, Figure{"Write-offs", b.Moved[rent.WriteOff]}, Figure{"Closing balance", b.Closing})
}

// Aged divides the closing balance by age.
func (b *Book) Aged() (figures []Figure) {
	for band, owed := range b.Ageing.Owed {
		figures = append(figures, Figure{AgeLabels[band], owed})
	}
	return append(figures, Figure{"Paid ahead", b.Ageing.Credit})
}

// Name returns the location's name, or the country of several.
func (b *Book) Name() string {
	if len(b.Locations) == 1 {
		return b.Locations[0].Name
	}
	return "All locations in " + b.Locations[0].Country
}
