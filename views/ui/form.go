package ui

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
)

// The hidden fields that the dashboard reads for itself.
const (
	OnceField  = "once"  // holds Frame.Once
	SeenField  = "seen"  // stands for the thing being edited, as it was when the form was drawn
	DrawnField = "drawn" // what the fields held then
)

// Form is what a form's fields hold, and why it was refused if it was.
type Form struct {
	Values  url.Values
	Refusal *fault.Error

	drawn       []string       // the fields that have had the chance to show their own problem
	Unconfirmed *domain.Impact // what sending it would take away, if it did not say so
}

// Stale reports whether the form was refused because its record has changed.
func (f *Form) Stale() bool { return f.Refusal != nil && f.Refusal.Code == fault.CodeStale }

// problem returns the message to show beside a field.
func (f *Form) problem(name string) string {
	if f.Refusal == nil {
		return ""
	}
	f.drawn = append(f.drawn, name)
	return Sentence(f.Refusal.Fields.For(name))
}

// otherProblems returns the messages that no field showed, so that none is lost.
func (f *Form) otherProblems() (messages []string) {
	if f.Refusal == nil {
		return nil
	}
	if len(f.Refusal.Fields) == 0 {
		return []string{f.Refusal.Message}
	}
	for _, p := range f.Refusal.Fields {
		if !slices.Contains(f.drawn, p.Field) {
			messages = append(messages, Sentence(p.Message))
		}
	}
	return messages
}

// Field describes one input.
type Field struct {
	Name         string
	Label        string
	Hint         string
	Placeholder  string
	Autocomplete string // off if blank
	Required     bool   // the browser insists; the service must still check
	Optional     bool   // says so beside the label
	Attrs        templ.Attributes
}

// Option is one choice in a list.
type Option struct{ Value, Label, Hint string }

func (field Field) id(ctx context.Context) string { return controlID(ctx, "field-"+field.Name) }

// controlID keeps the ids in a dialog apart from those of the page behind it.
func controlID(ctx context.Context, id string) string {
	if FrameOf(ctx).InDialog {
		return "dialog-" + id
	}
	return id
}

// with returns the field with one more attribute, unless it already sets it.
func (field Field) with(name string, value any) Field {
	attrs := templ.Attributes{name: value}
	maps.Copy(attrs, field.Attrs)
	field.Attrs = attrs
	return field
}

func (field Field) attributes(ctx context.Context, f *Form) templ.Attributes {
	id := field.id(ctx)
	attributes := templ.Attributes{"id": id, "name": field.Name, "required": field.Required, "autocomplete": "off"}
	if field.Autocomplete != "" {
		attributes["autocomplete"] = field.Autocomplete
	}
	if field.Placeholder != "" {
		attributes["placeholder"] = field.Placeholder
	}
	if f.problem(field.Name) != "" {
		attributes["aria-invalid"], attributes["aria-describedby"] = "true", id+"-problem"
	} else if field.Hint != "" {
		attributes["aria-describedby"] = id + "-hint"
	}
	maps.Copy(attributes, field.Attrs)
	return attributes
}

// postsInPlace sends a form with htmx, and drops a second click while the first is on its way.
func postsInPlace(action string) templ.Attributes {
	return templ.Attributes{"hx-post": action, "hx-target": "#dialog", "hx-sync": "this:drop"}
}

// LocationOptions offers locations by their ULIDs.
func LocationOptions(locations []domain.LocationName) (options []Option) {
	for _, l := range locations {
		options = append(options, Option{Value: l.ULID, Label: l.Name})
	}
	return options
}
