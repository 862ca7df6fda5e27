package dashboard

import (
	"strings"
	"testing"
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

func TestAPreviewSaysWhenALaterDenialBegins(t *testing.T) {
	open := domain.Unit{}
	open.Occupied, open.TenantID, open.Decision.Outcome = true, 1, access.SystemExempt
	midnight := time.Date(2026, 6, 16, 0, 0, 0, 0, time.UTC)
	for at, want := range map[time.Time]string{midnight: "Denied from tomorrow", midnight.Add(-10 * time.Hour): "2:00 pm UTC"} {
		change := domain.UnitChange{Before: &open, After: open, TenantBefore: new(domain.Tenant)}
		change.After.Outlook.ChangesAt = at
		if note := describeMove(&change, domain.Place{Country: "US", Zone: time.UTC}).Note; !strings.HasSuffix(note, want) {
			t.Errorf("a denial at %s is previewed as %q", at, note)
		}
	}
}
