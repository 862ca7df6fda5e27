package ui_test

import (
	"testing"
	"time"

	"hasp/views/ui"
)

func TestAgo(t *testing.T) {
	const day = 24 * time.Hour
	now := time.Date(2026, 6, 15, 18, 0, 0, 0, time.UTC)
	for offset, want := range map[time.Duration]string{
		-59 * time.Second: "just now", time.Second: "in under a minute", -time.Minute: "1 minute ago", -47 * time.Hour: "47 hours ago",
		2 * day: "in 2 days", -100 * day: "3 months ago", -800 * day: "2 years ago",
	} {
		if got := ui.Ago(now, now.Add(offset)); got != want {
			t.Errorf("%v reads %q, want %q", offset, got, want)
		}
	}
	if got := ui.Ago(now, time.Time{}); got != "never" {
		t.Errorf("no time reads %q", got)
	}
}
