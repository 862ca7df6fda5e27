package e2e

import (
	"testing"

	"hasp/internal/domain/access"
	"hasp/internal/explain"
)

func init() {
	guard(routes{"/guide": everyRole}, nil)
}

func TestGuideHasAnEntryForEveryChip(t *testing.T) {
	t.Parallel()
	guide := openHelpdesk(t).support.Get("/").Follow("Reason guide").Says("pms_", "system_", "Re-evaluate will not help")
	for o := range access.Outcome(access.OutcomeCount) {
		words := explain.Of(o)
		guide.Within("#"+o.String()).Says(words.State, words.Title, words.Meaning, string(o.Reason()))
	}
}
