// Package clock draws what a wrong clock did.
package clock

import "hasp/internal/domain"

// Path returns the address of a location's page about a jump of the clock.
func Path(at domain.Location) string { return "/locations/" + at.ULID + "/clock" }
