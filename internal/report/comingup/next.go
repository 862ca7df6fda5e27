package comingup

import (
	"hasp/internal/domain"
	"hasp/internal/store"
)

// NextLosses returns the first few losses of access on some days, inside the caller's read.
func NextLosses(tx *store.Tx, scope domain.Scope, days store.Days, most int) ([]Turn, error) {
	o := &Outlook{Query: Query{List: Losing, Page: domain.Page{Number: 1, Size: most}}, Days: []Day{{Date: days.First}, {Date: days.Last}}}
	err := o.listTurns(tx, scope)
	return o.Turns, err
}
