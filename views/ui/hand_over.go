package ui

import (
	"net/url"
	"strings"

	"github.com/a-h/templ"

	"hasp/internal/domain"
)

// HandOver returns the link that opens a person's own mail or text program with a message ready to send.
func HandOver(channel domain.Channel, to, subject, words string) templ.SafeURL {
	// These programs do not read a plus as a space.
	escape := func(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }
	if channel == domain.ByText {
		return templ.SafeURL("sms:" + to + "?&body=" + escape(words))
	}
	return templ.SafeURL("mailto:" + strings.Replace(escape(to), "%40", "@", 1) + "?subject=" + escape(subject) + "&body=" + escape(words))
}
