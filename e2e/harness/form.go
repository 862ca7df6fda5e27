package harness

import (
	"bytes"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// File is an upload.
type File struct {
	Field, Name string
	Content     []byte
}

// Submit fills in a form and presses the button with that label. Fields are names and values in turn, and the
// rest keep what the page gave them. Tick a box with its value, usually "true", and clear it with "".
func (p *Page) Submit(button string, fields ...string) *Page {
	p.t().Helper()
	method, action, values := p.fill(button, fields)
	if strings.EqualFold(method, http.MethodPost) {
		return p.onward().post(action, values)
	}
	path, _, _ := strings.Cut(action, "?")
	return p.onward().Get(path + "?" + values.Encode())
}

// Upload is Submit with a file.
func (p *Page) Upload(button string, file File, fields ...string) *Page {
	p.t().Helper()
	must := p.client.site.Must
	_, action, values := p.fill(button, fields)
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for name, list := range values {
		for _, value := range list {
			must(parts.WriteField(name, value))
		}
	}
	part, err := parts.CreateFormFile(file.Field, file.Name)
	must(err)
	_, err = io.Copy(part, bytes.NewReader(file.Content))
	must(err)
	must(parts.Close())
	return p.onward().Do(http.MethodPost, action, parts.FormDataContentType(), &body)
}

// Value returns what a field would send as the page stands.
func (p *Page) Value(field string) string { return heldBy(p.Selection).Get(field) }

func (p *Page) fill(label string, fields []string) (method, action string, values url.Values) {
	p.t().Helper()
	button := p.labelled(`form button:not([type="button"])`, label)
	form := button.Closest("form")
	values, typed := heldBy(form), valuesOf(fields)
	for name, list := range typed {
		control := form.Find(`[name="` + name + `"]`)
		if control.Length() == 0 {
			p.t().Fatalf("the %q form on %s has no field %q", label, p.URL.RequestURI(), name)
		}
		if control.Is(`[type="checkbox"]`) {
			typed[name] = slices.DeleteFunc(list, func(value string) bool { return value == "" })
		}
	}
	maps.Copy(values, typed)
	if name, named := button.Attr("name"); named {
		values.Add(name, button.AttrOr("value", ""))
	}
	return form.AttrOr("method", http.MethodGet), p.resolve(button.AttrOr("formaction", form.AttrOr("action", ""))), values
}

// heldBy returns what a browser would send from the controls within a selection.
func heldBy(s *goquery.Selection) url.Values {
	values := url.Values{}
	for _, control := range s.Find("input[name], select[name], textarea[name]").Not(`[disabled], [type="file"]`).EachIter() {
		name := control.AttrOr("name", "")
		switch {
		case control.Is("textarea"):
			values.Add(name, control.Text())
		case control.Is("select"):
			values.Add(name, control.Find("option[selected]").AttrOr("value", control.Find("option").AttrOr("value", "")))
		case !control.Is(`[type="checkbox"], [type="radio"]`):
			values.Add(name, control.AttrOr("value", ""))
		case control.Is("[checked]"):
			values.Add(name, control.AttrOr("value", "on"))
		}
	}
	return values
}
