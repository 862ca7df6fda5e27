package e2e

import (
	"net/http"
	"strings"
	"testing"

	"hasp/e2e/harness"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/manage/hardware"
	"hasp/internal/store"
)

func init() {
	guard(routes{
		"/locations/{location}/hardware":       everyRole,
		"/locations/{location}/hardware/locks": everyRole,
		"/locations/{location}/hardware/...":   managers,
	}, fixtures{
		"zone":        func(w *world) string { return w.hardware().Zones[0].ULID },
		"entry_point": func(w *world) string { return w.hardware().EntryPoints[0].ULID },
		"lock": func(w *world) string {
			locks, _, err := w.Hardware.Locks(w.T.Context(), w.hardware(), store.LockFilter{}, domain.Page{})
			w.Must(err)
			return locks[0].ULID
		},
	})
}

func (w *world) hardware() hardware.Site {
	site, err := w.Hardware.Site(w.T.Context(), w.admin, w.location.ULID)
	w.Must(err)
	return site
}

// hardwareRow returns the row that is headed by a name, on one of the hardware page's tabs.
func (o office) hardwareRow(tab, name string) *harness.Page {
	return o.Get("/").Follow("Hardware").Within(".tabs").Follow(tab).Within(`tr:has(th:contains("` + name + `"))`)
}

func TestZonesAndGatesDecideWhichUnitsHaveAState(t *testing.T) {
	o := openFilledOffice(t)
	form := o.Get("/").Follow("Hardware").Follow("Add a zone")
	form.Submit("Add", "name", "MAIN", "access_start", "06:00").Rejects("name", "already a zone").Rejects("access_end", "both times")
	form.Submit("Add", "name", "Yard", "access_start", "06:00", "access_end", "22:00").Says("6:00 am to 10:00 pm", "No gate with a lock")

	move := o.hardwareRow("Zones and gates", "Yard").Follow("Move units here")
	move.Submit("Move", "first", "B1", "last", "B9").Rejects("last", "no unit named B9")
	warned := move.Submit("Move", "first", "b1", "last", "B2").Says("leaves 1 unit with no hardware", "Di Example loses Front gate")
	o.expect("B1", access.PMSLockout)
	warned.Submit("Move")
	o.expect("B1", access.NoHardware)

	form = o.Get("/").Follow("Hardware").Follow("Add a gate or door")
	yard := form.Find(`label:contains("Yard") input`).AttrOr("value", "")
	form.Submit("Add", "name", "Yard door", "serial", "900001", "zones", yard).Rejects("serial", "already paired")
	form.Submit("Add", "name", "Yard door", "type", "roll_up", "serial", "Y-1", "zones", yard).Says("Roll-up door", "B1 is now denied")

	o.hardwareRow("Zones and gates", "Yard door").Follow("Remove").Says("with no hardware").Submit("Remove")
	o.expect("B1", access.NoHardware)
	o.hardwareRow("Zones and gates", "Yard").Follow("Remove").Submit("Remove")
	o.expect("B1", access.PMSLockout)
}

func TestALocksKeyIsStoredEncryptedAndNeverShown(t *testing.T) {
	const key = "00112233-a-key-typed-by-hand"
	o := openFilledOffice(t)
	form := o.Get("/").Follow("Hardware").Follow("Locks").Follow("Add a lock")
	form.Submit("Add", "serial", "900001").Rejects("serial", "already a lock")
	form.Submit("Add", "serial", "K-77", "key", key, "unit", "b1")
	o.unit("B1").Within("#hardware").Says("K-77")

	edit := o.hardwareRow("Locks", "K-77").Says("Unit B1").Follow("Edit")
	edit.Submit("Save", "name", "Blue padlock", "unit", "C2")
	o.unit("B1").Within("#hardware").Lacks("K-77")
	o.site.Must(o.site.DB.Read(t.Context(), func(tx *store.Tx) error {
		lock, err := tx.Lock(domain.Everything, edit.URL.Path[strings.LastIndex(edit.URL.Path, "/")+1:])
		if err != nil {
			return err
		}
		if opened, err := o.site.Locksmith.Key(lock); string(opened) != key || strings.Contains(string(lock.SealedKey)+edit.Body, key) {
			t.Errorf("the key reads back as %q (%v), or was in the clear", opened, err)
		}
		return nil
	}))

	o.hardwareRow("Locks", "K-77").Follow("Remove").Submit("Remove")
	o.unit("C2").Within("#hardware").Says("Lock None")
}

func TestAHardwareEditFromAStalePageIsRefusedWithWhatChanged(t *testing.T) {
	o := openFilledOffice(t)
	for _, c := range []struct {
		tab, name, change string
		fields            []string
	}{
		{"Zones and gates", "Main", "opens none → 06:00; closes none → 22:00", []string{"access_start", "06:00", "access_end", "22:00"}},
		{"Zones and gates", "gate", "type gate → roll_up", []string{"type", "roll_up"}},
		{"Locks", "900001", "name none → Brass", []string{"name", "Brass", "generate", "true"}},
	} {
		stale := o.hardwareRow(c.tab, c.name).Follow("Edit")
		o.Get(stale.URL.Path).Submit("Save", c.fields...).Expect(http.StatusOK)
		refused := stale.Submit("Save", "name", "North").Expect(http.StatusConflict).Says(c.change)
		o.Get("/activity").Says(c.change)
		refused.Submit("Save").Expect(http.StatusOK)
	}
	o.Get("/activity").Says("Changed zone Main: name Main → North", "Changed lock 900001: name none → Brass, with a new key")
}

func TestLivePagesHearOfHardwareChangesThatMoveNoDecision(t *testing.T) {
	o := openFilledOffice(t)
	for name, change := range map[string]func(){
		"a zone's hours": func() {
			o.hardwareRow("Zones and gates", "Main").Follow("Edit").Submit("Save", "access_start", "06:00", "access_end", "22:00")
		},
		"a padlock": func() { o.Post(o.unit("B1").URL.Path + "/overlock") },
	} {
		stream := o.unit("B1").Find("#live").AttrOr("data-stream", "")
		o.Get(stream).Lacks("changed")
		change()
		if !strings.Contains(o.Get(stream).Body, "data: changed") {
			t.Errorf("an open page was not told of %s", name)
		}
	}
}
