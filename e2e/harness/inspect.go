package harness

import (
	_ "embed"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

//go:embed testdata/axe.min.js
var axe string

type screen struct {
	name          string
	width, height int
}

var (
	wide  = screen{"wide", 1280, 800}
	phone = screen{"360", 360, 740}
)

const light, dark = "light", "dark"

// seriousViolations runs no rule whose findings are always milder. The dark scheme differs only in colour, so it gets only those rules.
const seriousViolations = `axe.run({preload: false, resultTypes: ["violations"], runOnly: axe._audit.rules
		.filter(r => r.enabled && !r.tags.some(tag => axe._audit.tagExclude.includes(tag)) && !["minor", "moderate"].includes(r.impact))
		.filter(r => r.tags.includes("cat.color") || !matchMedia("(prefers-color-scheme: dark)").matches).map(r => r.id),
	}).then(results => results.violations.flatMap(v => v.nodes.map(node => v.id + " at " + node.target + ": " + node.failureSummary)))`

const overflows = `[document.documentElement, ...document.querySelectorAll("dialog[open]")].some(e => e.scrollWidth > e.clientWidth)`

// Inspect checks the page as it stands, wide and at 360 px, light and dark: axe-core must find nothing serious,
// and nothing may scroll sideways. If HASP_SCREENSHOTS names a folder, it saves a picture of each there.
func (b *Browser) Inspect(name string) *Browser {
	t := b.site.T
	t.Helper()
	b.Wait(`!document.querySelector(".htmx-request") && document.getAnimations().length === 0`)
	if !Eval[bool](b, `"axe" in window`) {
		Eval[bool](b, axe+"\n;true")
	}
	for _, scheme := range []string{dark, light} {
		for _, screen := range []screen{phone, wide} {
			b.view(screen, scheme)
			view := name + "-" + screen.name + "-" + scheme
			if Eval[bool](b, overflows) {
				t.Errorf("%s scrolls sideways", view)
			}
			if screen == wide || scheme == light { // a phone has no colours of its own
				for _, violation := range Eval[[]string](b, seriousViolations) {
					t.Errorf("%s: %s", view, violation)
				}
			}
			b.photograph(view, screen, scheme)
		}
	}
	return b
}

// Phone narrows the window to 360 px, until the next Inspect.
func (b *Browser) Phone() *Browser {
	b.site.T.Helper()
	b.view(phone, light)
	return b
}

func (b *Browser) view(s screen, scheme string) {
	b.site.T.Helper()
	b.Do(chromedp.EmulateViewport(int64(s.width), int64(s.height)))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}},
	})
	b.site.Must(err)
}

// photograph makes the window as tall as the page, so that the fixed side bar runs its whole length.
func (b *Browser) photograph(name string, s screen, scheme string) {
	b.site.T.Helper()
	folder := os.Getenv("HASP_SCREENSHOTS")
	if folder == "" {
		return
	}
	tall := s
	tall.height = Eval[int](b, `document.querySelector("dialog[open]") ? innerHeight : document.documentElement.scrollHeight`)
	b.view(tall, scheme)
	b.site.Must(os.MkdirAll(folder, 0o755))
	b.site.Must(os.WriteFile(filepath.Join(folder, name+".png"), run(b, chromedp.CaptureScreenshot()), 0o644))
	b.view(s, scheme)
}

// InTimezone sets the browser's own timezone.
func (b *Browser) InTimezone(name string) *Browser {
	b.site.T.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name})
	b.site.Must(err)
	return b
}
