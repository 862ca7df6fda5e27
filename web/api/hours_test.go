package api

import (
	"fmt"
	"strings"
	"testing"

	"hasp/internal/domain"
)

func TestAGatesHoursNeverCoverATimeWhenEveryZoneIsShut(t *testing.T) {
	for hours, want := range map[string]string{
		"06:00-22:00": "&{06:00 22:00}", "22:00-06:00": "&{22:00 06:00}", "-": "<nil>", "06:00-22:00 -": "<nil>",
		"06:00-18:00 09:00-22:00": "&{06:00 22:00}", "06:00-08:00 17:00-22:00": "&{17:00 22:00}", "06:00-22:00 22:00-06:00": "<nil>",
	} {
		var zones []domain.Zone
		for span := range strings.FieldsSeq(hours) {
			var z domain.Zone
			z.AccessStart, z.AccessEnd, _ = strings.Cut(span, "-")
			zones = append(zones, z)
		}
		if got := fmt.Sprint(hoursOf(zones...)); got != want {
			t.Errorf("%s: got %s, want %s", hours, got, want)
		}
	}
}
