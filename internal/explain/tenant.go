package explain

import (
	"strings"

	"hasp/internal/base/contact"
	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// MaxUnitsNamed is how many of a tenant's units are named beside them.
const MaxUnitsNamed = 3

// Holdings says which units a tenant rents, or which they left last.
func Holdings(t domain.ListedTenant) string {
	switch {
	case len(t.Units) == 0 && t.LastUnit != "":
		return "Left " + t.LastUnit
	case len(t.Units) == 0:
		return "No unit"
	}
	var names []string
	for _, u := range t.Units[:min(len(t.Units), MaxUnitsNamed)] {
		names = append(names, u.Name)
	}
	if rest := len(t.Units) - len(names); rest > 0 {
		return strings.Join(names, ", ") + " and " + text.Number(rest) + " more"
	}
	return strings.Join(names, ", ")
}

// TellApart gives a tenant's units and how to reach them, which is how namesakes differ.
func TellApart(t domain.ListedTenant) string {
	if reach := Contact(t.Person, t.Place.Country); reach != "" {
		return Holdings(t) + " · " + reach
	}
	return Holdings(t)
}

// Contact gives whichever a person has of a phone and an email.
func Contact(p domain.Person, country string) string {
	var parts []string
	if p.Phone != "" {
		parts = append(parts, contact.FormatPhone(p.Phone, country))
	}
	if p.Email != "" {
		parts = append(parts, p.Email)
	}
	return strings.Join(parts, " · ")
}

// Namesake names a tenant in a sentence that may hold another of the same name.
func Namesake(t domain.ListedTenant) string { return t.Label() + " (" + TellApart(t) + ")" }
