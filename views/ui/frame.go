// Package ui holds the layout and the components that every page shares.
package ui

import (
	"context"
	"maps"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
)

// Frame is what the layout and components know of the request. It travels in the context.
type Frame struct {
	Actor        permission.Actor // zero when signed out
	CompanyName  string
	Location     domain.Location // zero when the page spans locations
	SoleLocation bool            // there is no other to switch to
	Features     domain.Features // of the location, or else of any that the person may see
	DemoKeypad   bool            // the server has the demo's pretend keypad
	Demo         bool            // the server has the demo's pretend PMS
	URL          *url.URL
	Query        url.Values // the URL's, parsed
	Route        string     // the pattern that matched, such as /units/{unit}
	Now          time.Time
	Revision     domain.Revision // no later than anything that the page shows
	InDialog     bool            // the response goes into the dialog, and is not a whole page
	Flash        string          // what the last request did
	Once         string          // lets the server see that two posts are one form sent twice
}

type frameKey struct{}

// WithFrame returns the context in which to render.
func WithFrame(ctx context.Context, f *Frame) context.Context {
	return context.WithValue(ctx, frameKey{}, f)
}

// FrameOf returns the frame being rendered in.
func FrameOf(ctx context.Context) *Frame { return ctx.Value(frameKey{}).(*Frame) }

// Can reports whether the reader has a permission. Leave out the controls that they may not use.
func Can(ctx context.Context, p permission.Permission) bool { return FrameOf(ctx).Actor.Can(p) }

// Place is for writing what belongs to no one facility: the current location's, or else the default country and UTC.
func Place(ctx context.Context) domain.Place {
	if at := &FrameOf(ctx).Location; at.ID != 0 {
		return at.Place()
	}
	return domain.Place{Country: domain.DefaultCountry, Zone: time.UTC}
}

// Query returns a parameter of the page's URL.
func Query(ctx context.Context, name string) string { return FrameOf(ctx).Query.Get(name) }

// WithQuery returns the page's URL with some parameters changed, given as names and values in turn.
// A blank value removes one. Paging starts again unless it is among them.
func WithQuery(ctx context.Context, namesAndValues ...string) string {
	u := *FrameOf(ctx).URL
	query := url.Values{}
	maps.Copy(query, FrameOf(ctx).Query)
	query.Del("page")
	query.Del("before")
	for i := 0; i+1 < len(namesAndValues); i += 2 {
		if name, value := namesAndValues[i], namesAndValues[i+1]; value == "" {
			query.Del(name)
		} else {
			query.Set(name, value)
		}
	}
	u.RawQuery = query.Encode()
	return u.RequestURI()
}

// initials returns the first letters of a name's first two words.
func initials(name string) (letters string) {
	words := strings.Fields(strings.ToUpper(name))
	for _, word := range words[:min(len(words), 2)] {
		first, _ := utf8.DecodeRuneInString(word)
		letters += string(first)
	}
	return letters
}
