package ui

import (
	"context"
	"sync"

	"github.com/a-h/templ"

	"hasp/internal/domain/access"
)

// Standing is StateChip and then Reason. Lists draw it on every row, so each outcome's is rendered only once.
func Standing(o access.Outcome) templ.Component { return standings()[o] }

var standings = sync.OnceValue(func() (drawn [access.OutcomeCount]templ.Component) {
	for o := range access.Outcome(access.OutcomeCount) {
		html, err := templ.ToGoHTML(context.Background(), standing(o))
		drawn[o] = templ.Raw(html, err)
	}
	return drawn
})
