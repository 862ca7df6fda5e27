// Package seeded makes property tests repeatable.
package seeded

import (
	"flag"
	"os"
	"strconv"
	"testing"
)

// Run runs a package's tests with rapid's seed fixed and this many cases for each property.
// To explore further, pass -rapid.seed=0 and a larger -rapid.checks.
func Run(m *testing.M, checks int) {
	for name, value := range map[string]string{"rapid.seed": "20260615", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
