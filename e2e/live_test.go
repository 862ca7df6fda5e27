package e2e

import (
	"testing"

	"hasp/internal/identity/permission"
)

func init() {
	guard(routes{"/live": everyRole}, nil)
}

const watching = `document.body.hasAttribute("data-watching")`

func TestARowChangesInOneWindowAfterAnActionInAnother(t *testing.T) {
	o := openFilledOffice(t)
	path := o.unit("A2").URL.Path
	watcher := o.Browser().Visit("/units").Wait(watching)
	watcher.Press("Add units").See("They start out vacant").Type("name", "half typed")

	o.Browser().Visit(path).Press("Let in").See("Override A2").Type("note", "At the gate").Press("Set override").See("A2 is now permitted")
	watcher.Wait(`document.querySelector('tr[data-reason="system_exempt"]')?.textContent.includes("A2")`).See("Denied 2")
	watcher.Wait(`document.querySelector("dialog[open] [name=name]").value === "half typed"`)
}

func TestAStreamTellsOnlyOfWhatThePersonMaySee(t *testing.T) {
	o := openFilledOffice(t)
	elsewhere := o.site.As(o.company, permission.Staff, o.site.Location(o.company, "Hill Road"))
	rival := o.site.As(o.site.Company("Rival Storage"), permission.Admin)

	o.Get("/live?since=0").Says("data: changed")
	o.Get(o.Get("/units").Find("#live").AttrOr("data-stream", "")).Says("id:").Lacks("data:")
	elsewhere.Get("/live?since=0").Says("id:").Lacks("data:")
	rival.Get("/live?since=0").Says("id:").Lacks("data:")
}

func TestAChangeJustAfterAPageIsDrawnIsNewsToItsStream(t *testing.T) {
	o := openFilledOffice(t)
	o.site.Location(o.company, "Hill Road")
	unit := o.unit("A2").URL.Path
	for _, path := range []string{"/", "/units", "/attention", unit} {
		stream := o.Get(path).Find("#live").AttrOr("data-stream", "")
		o.Get(stream).Says("id:").Lacks("data:")
		o.Post(unit+"/override", "kind", "lockout", "note", "While "+path+" was open") // the clock has not moved
		o.Get(stream).Says("data: changed")
	}
}
