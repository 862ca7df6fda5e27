package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"hasp/internal/store/storetest"
)

// timeout bounds each step. It is long because a busy machine is slow, and costs nothing when all is well.
const timeout = 45 * time.Second

// Browser is a tab in Chromium. Errors in its console, which include breaches of the content policy, fail the test.
type Browser struct {
	site *Site
	ctx  context.Context

	mu     sync.Mutex
	errors []string
}

// Browser starts Chromium with the client's cookies. Without Chromium it skips the test, unless CI is true.
func (c *Client) Browser() *Browser {
	t := c.site.T
	t.Helper()
	if storetest.OnPostgres() {
		t.Skip("a browser shows the same pages on either engine, so this runs on SQLite")
	}
	path, err := findChromium()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("browser tests may not be skipped in CI: %v", err)
	} else if err != nil {
		t.Skipf("skipping a browser test: install Chromium, or set HASP_CHROMIUM to its path (%v)", err)
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(wide.width, wide.height),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it will not start otherwise
	})
	allocator, stopChromium := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopChromium)
	b := c.site.openTab(allocator)
	for _, cookie := range c.Cookies() {
		_, err := chromedp.Call(b.ctx, network.SetCookie, network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: c.site.URL})
		c.site.Must(err)
	}
	return b
}

func findChromium() (path string, err error) {
	if chosen := os.Getenv("HASP_CHROMIUM"); chosen != "" {
		return exec.LookPath(chosen)
	}
	// The headless shell draws no window of its own, and takes about half the time.
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err = exec.LookPath(name); err == nil {
			break
		}
	}
	return path, err
}

func (s *Site) openTab(parent context.Context) *Browser {
	s.T.Helper()
	ctx, closeTab := chromedp.NewContext(parent)
	b := &Browser{site: s, ctx: ctx}
	s.T.Cleanup(func() {
		closeTab()
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, message := range b.errors {
			s.T.Errorf("browser console: %s", message)
		}
	})
	s.Must(chromedp.Listen(ctx, b.noteError))
	b.view(wide, light)
	return b
}

func (b *Browser) noteError(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.errors = append(b.errors, cmp.Or(e.ExceptionDetails.Exception, &runtime.RemoteObject{}).Description)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" && len(e.Args) > 0 {
			b.errors = append(b.errors, cmp.Or(e.Args[0].Description, string(e.Args[0].Value)))
		}
	case *log.EventEntryAdded:
		// A refused form is a 4xx, which Chromium logs as a network error.
		if e.Entry.Level == "error" && e.Entry.Source != "network" {
			b.errors = append(b.errors, e.Entry.Text)
		}
	}
}

// Do runs chromedp actions.
func (b *Browser) Do(actions ...chromedp.Action[chromedp.Void]) *Browser {
	b.site.T.Helper()
	run(b, chromedp.Steps(actions...))
	return b
}

// Visit goes to a path, and waits for the page to load.
func (b *Browser) Visit(path string) *Browser {
	b.site.T.Helper()
	return b.Do(chromedp.Navigate(b.site.URL + path))
}

// Click clicks the element that a CSS selector matches, once it is visible.
func (b *Browser) Click(selector string) *Browser {
	b.site.T.Helper()
	return b.click(fmt.Sprintf(`[...document.querySelectorAll(%s)].find(e => e.checkVisibility())`, quote(selector)))
}

// Press clicks the visible button, link or label with that text, within the dialog if one is open.
func (b *Browser) Press(label string) *Browser {
	b.site.T.Helper()
	return b.click(fmt.Sprintf(`[...(document.querySelector("dialog[open]") ?? document).querySelectorAll("a, button, summary, label")]
		.find(e => e.checkVisibility() && [e.ariaLabel, e.innerText.trim().split("\n")[0]].includes(%s))`, quote(label)))
}

// click uses the mouse, so it fails on an element that something else covers.
func (b *Browser) click(element string) *Browser {
	b.site.T.Helper()
	b.Wait(`(e => {
		if (!e || document.readyState !== "complete") return false;
		e.scrollIntoView({block: "center"});
		const box = e.getClientRects()[0];
		window.clickAt = [box.x + box.width / 2, box.y + box.height / 2];
		return e.contains(document.elementFromPoint(...clickAt));
	})(` + element + `)`)
	at := Eval[[2]float64](b, "clickAt")
	return b.Do(chromedp.MouseClickXY(at[0], at[1]))
}

// Type replaces what the field with that name holds, key by key. A field in the dialog or page comes before the side bar's.
func (b *Browser) Type(name, typed string) *Browser {
	b.site.T.Helper()
	b.Wait(`(e => e && (e.focus(), e.select(), document.activeElement === e))(` + field(name) + `)`)
	return b.Do(chromedp.KeyEvent(cmp.Or(typed, "\b")))
}

// Set gives a value to a field that is picked and not typed, such as a select or a date.
func (b *Browser) Set(name, value string) *Browser {
	b.site.T.Helper()
	return b.Wait(`(e => e && (e.value = ` + quote(value) + `, ["input", "change"].every(t => e.dispatchEvent(new Event(t, {bubbles: true})))))(` + field(name) + `)`)
}

// See waits until the page shows a phrase.
func (b *Browser) See(phrase string) *Browser {
	b.site.T.Helper()
	return b.Wait(`document.body.innerText.replace(/\s+/g, " ").includes(` + quote(phrase) + `)`)
}

// Wait waits until a JavaScript expression is true, across any navigation.
func (b *Browser) Wait(expression string) *Browser {
	b.site.T.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, timeout)
	defer cancel()
	poll := time.NewTicker(20 * time.Millisecond)
	defer poll.Stop()
	for {
		met, err := chromedp.Run(ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+`)`))
		if met {
			return b
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
			b.site.T.Fatalf("never true: %s (%v)\n%s", expression, err, Eval[string](b, `location.href + "\n" + document.body.innerText`))
		}
	}
}

// Eval returns the value of a JavaScript expression, awaiting it if it is a promise.
func Eval[T any](b *Browser, expression string) T {
	b.site.T.Helper()
	return run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

func run[T any](b *Browser, action chromedp.Action[T]) T {
	b.site.T.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, timeout)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	b.site.Must(err)
	return value
}

func field(name string) string {
	return fmt.Sprintf(`["dialog[open]", "main", "body"].map(root => document.querySelector(root + ' [name=%s]')).find(Boolean)`, quote(name))
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}
