package main

import (
	"testing"
	"time"
)

func TestSweepIntervalHasLimits(t *testing.T) {
	for typed, want := range map[string]time.Duration{"1m": time.Minute, "24h": 24 * time.Hour, "59s": 0, "25h": 0, "15": 0} {
		var interval sweepInterval
		if err := interval.UnmarshalText([]byte(typed)); (err == nil) != (want != 0) || err == nil && interval.Duration != want {
			t.Errorf("%q gave %v, %v", typed, interval.Duration, err)
		}
	}
}
