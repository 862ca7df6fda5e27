package person

import (
	"slices"

	"hasp/internal/domain"
)

// crowd is how many differently named people make a phone or email an office's, and nobody's own.
const crowd = 3

// Census knows who at a location gives each phone and email. The zero Census has counted nobody.
type Census struct{ names map[string][]string }

// Add counts a person. Counting someone twice does no harm.
func (c *Census) Add(p domain.Person) {
	name := p.FullName()
	if c.names == nil {
		c.names = map[string][]string{}
	}
	for _, contact := range []string{p.Phone, p.Email} {
		known := c.names[contact]
		if contact != "" && name != "" && len(known) < crowd && !slices.ContainsFunc(known, func(other string) bool { return NamesAgree(name, other) }) {
			c.names[contact] = append(known, name)
		}
	}
}

func (c *Census) shared(contact string) bool { return c != nil && len(c.names[contact]) >= crowd }
