// Package location draws the pages about a company's locations.
package location

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"hasp/internal/base/contact"
	"hasp/internal/base/text"
	"hasp/views/ui"
)

var countries = sync.OnceValue(func() (options []ui.Option) {
	for _, code := range contact.Countries() {
		options = append(options, ui.Option{Value: code, Label: countryName(code)})
	}
	slices.SortFunc(options, func(a, b ui.Option) int { return strings.Compare(text.Fold(a.Label), text.Fold(b.Label)) })
	return options
})

func countryName(code string) string {
	region, err := language.ParseRegion(code)
	if err != nil {
		return code
	}
	return display.English.Regions().Name(region)
}
