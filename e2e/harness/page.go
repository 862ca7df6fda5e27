package harness

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"hasp/internal/base/text"
)

// Page is a response, or a part of one. Its checks end the test when they fail, and return the page for more.
type Page struct {
	*goquery.Selection
	Status int
	Header http.Header
	URL    *url.URL // after any redirects
	Body   string

	client *Client
}

func (p *Page) t() testing.TB { return p.client.site.T }

// Words returns the page's text as it reads, with single spaces.
func (p *Page) Words() string { return words(p.Selection) }

// Texts returns the text of each element that a selector matches.
func (p *Page) Texts(selector string) []string {
	return p.Find(selector).Map(func(_ int, s *goquery.Selection) string { return words(s) })
}

// Expect checks the status.
func (p *Page) Expect(status int) *Page {
	p.t().Helper()
	if p.Status != status {
		p.t().Fatalf("%s answered %d, want %d: %s", p.URL.RequestURI(), p.Status, status, p.Words())
	}
	return p
}

// At checks the path and query at which the client ended up.
func (p *Page) At(uri string) *Page {
	p.t().Helper()
	if p.URL.RequestURI() != uri {
		p.t().Fatalf("at %s, want %s: %s", p.URL.RequestURI(), uri, p.Words())
	}
	return p
}

// Says checks that the text holds each phrase.
func (p *Page) Says(phrases ...string) *Page {
	p.t().Helper()
	for _, phrase := range phrases {
		if !strings.Contains(p.Words(), phrase) {
			p.t().Fatalf("%s does not say %q: %s", p.URL.RequestURI(), phrase, p.Words())
		}
	}
	return p
}

// Lacks checks that the text holds none of the phrases.
func (p *Page) Lacks(phrases ...string) *Page {
	p.t().Helper()
	for _, phrase := range phrases {
		if strings.Contains(p.Words(), phrase) {
			p.t().Fatalf("%s says %q: %s", p.URL.RequestURI(), phrase, p.Words())
		}
	}
	return p
}

// Rejects checks that a form came back with that phrase beside a field.
func (p *Page) Rejects(field, phrase string) *Page {
	p.t().Helper()
	p.Expect(http.StatusUnprocessableEntity).Within(`.problem[id$="field-` + field + `-problem"]`).Says(phrase)
	return p
}

// Within narrows the page to what a selector matches, such as `tr:contains("A2")`.
func (p Page) Within(selector string) *Page {
	p.t().Helper()
	found := p.Find(selector)
	if found.Length() == 0 {
		p.t().Fatalf("%s has no %s: %s", p.URL.RequestURI(), selector, p.Words())
	}
	p.Selection = found
	return &p
}

// Follow goes to the link with that label.
func (p *Page) Follow(label string) *Page {
	p.t().Helper()
	return p.onward().Get(p.resolve(p.labelled("a[href]", label).AttrOr("href", "")))
}

// labelled returns the first element with exactly that label, or failing that, the first whose label holds it.
func (p *Page) labelled(selector, label string) *goquery.Selection {
	p.t().Helper()
	for _, matches := range []func(string, string) bool{strings.EqualFold, strings.Contains} {
		for _, candidate := range p.Find(selector).EachIter() {
			if matches(cmp.Or(words(candidate), candidate.AttrOr("aria-label", "")), label) {
				return candidate
			}
		}
	}
	p.t().Fatalf("%s has no %s labelled %q: %s", p.URL.RequestURI(), selector, label, p.Words())
	return nil
}

func (p *Page) onward() *Client { return p.client.With("Referer", p.URL.String()) }

func (p *Page) resolve(href string) string {
	to, err := p.URL.Parse(href)
	p.client.site.Must(err)
	return to.String()
}

// words puts a space around each block, and leaves out templates and what is shown only after a click.
func words(s *goquery.Selection) string {
	s = s.Clone()
	s.Find("template, .when-copied").Remove()
	s.Find("p, div, li, td, th, dt, dd, h1, h2, h3, label, option, small, button, title").PrependHtml(" ").AppendHtml(" ")
	return text.Tidy(s.Text())
}
