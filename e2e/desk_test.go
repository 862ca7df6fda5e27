package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/notes"
)

func init() {
	guard(routes{
		"/units/{unit}/notes":         everyRole,
		"/units/{unit}/notes/new":     everyRole,
		"/units/{unit}/call":          everyRole,
		"/units/{unit}/let-in":        everyRole,
		"/tenants/{tenant}/notes":     everyRole,
		"/tenants/{tenant}/notes/new": everyRole,
		"/notes/{note}/answer":        managers,
		"/team/let-in/allow":          admins,
		"/team/let-in/stop":           admins,
	}, fixtures{
		"note": func(w *world) string {
			h := helpdesk{Site: w.Site, company: w.company, place: w.location}
			unit := h.let("N1", newcomer("Nell Park", ""), fact.Update{}).After
			w.Must(w.Notes.Write(w.T.Context(), w.admin, notes.Draft{Unit: unit.ULID, Kind: domain.RequestNote, Body: "Wants a word"}))
			list, err := w.Notes.On(w.T.Context(), unit.ID, 0, domain.Page{Number: 1, Size: 1})
			w.Must(err)
			return list.Notes[0].ULID
		},
	})
}

func pathOf(u *domain.UnitChange) string { return "/units/" + u.After.ULID }

func TestSupportHandsANoteToAManagerInABrowser(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	unit := h.let("B204", newcomer("Ana Ruiz", "+12025550143"), h.owing(150, 34))
	support := h.support.Browser().Visit(pathOf(unit)).Wait(watching)
	support.Press("Add a note").Type("body", "Says that the cheque was posted on Monday.").Press("Needs a manager").Press("Save note").See("until a manager answers")

	manager := h.manager.Browser().Visit("/attention").See("B204 needs a manager").See("the cheque was posted")
	manager.Press("Answer").Type("answer", "It came today. I will record it.").Inspect("note-answer").Press("Answer").See("Answered.")
	manager.Wait(`!document.querySelector("[data-kind=needs_manager]")`)

	support.See("It came today. I will record it.").See("Answered by Marta Lindqvist")
	manager.Visit(pathOf(unit)).Inspect("unit-with-note").Visit(tenantPath(unit)).Inspect("tenant-with-note")
}

func TestNotesFollowTheTenantAndAreAnsweredOnce(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	first := h.let("A1", newcomer("Ana Ruiz", ""), fact.Update{})
	second := h.let("A2", newcomer("Ana Ruiz", ""), fact.Update{})
	staff := h.As(h.company, permission.Staff)
	if staff.Get(pathOf(first)).Find("#notes").Length() > 0 {
		t.Error("an empty card of notes is drawn")
	}
	form := staff.Get(pathOf(first)).Follow("Add a note")
	form.Submit("Save note", "body", " \n").Rejects("body", "Write the note").
		Submit("Save note", "body", strings.Repeat("x", domain.MaxNoteBody+1)).Rejects("body", "the limit is 2000").
		Submit("Save note", "body", "Door <b>sticks</b>").Within("#notes").Says("Door <b>sticks</b>", "Sam Whitlock", "1:00 pm CDT")
	staff.Get(tenantPath(first)).Follow("Add a note").Submit("Save note", "body", "Disputes the fee", "needs_manager", "true").Within("#notes").Lacks("Answer")

	h.run(apply.Batch{Tenants: []apply.TenantChange{{Tenant: first.After.TenantID, MergeInto: second.After.TenantID}}})
	staff.Get(pathOf(second)).Within("#notes").Says("Disputes the fee", "Needs a manager", "sticks", "A1")

	answer := h.manager.Get("/attention").Within(`[data-kind="needs_manager"]`).Follow("Answer")
	answer.Submit("Answer").Rejects("answer", "Say what was decided").Submit("Answer", "answer", "Waived").Says("Answered.")
	answer.Submit("Answer", "answer", "It stands").Expect(http.StatusConflict).Says("has already answered: “Waived”", "It stands")
	h.manager.Get("/attention").Lacks("needs a manager")

	late := staff.Get(pathOf(first)).Follow("Add a note")
	h.manager.Post(pathOf(first) + "/move-out")
	h.manager.Post(pathOf(first)+"/move-in", "first_name", "Bo", "last_name", "Chen")
	page := late.Submit("Save note", "body", "Owes for a padlock")
	page.Within("#notes").Says("about Ana Ruiz, who has left").Lacks("Disputes")
	page.Follow("Bo Chen").Lacks("Owes for", "sticks")
}

func TestTheCallListRemembersCallsAndPromises(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t, "grace_period_days=10")
	unit := h.let("A1", newcomer("Ana Ruiz", "+12025550143"), h.owing(90, 2))
	call := h.support.Get("/coming-up").Follow("Called")
	call.Submit("Record the call", "promised_by", h.day(-1).String()).Rejects("promised_by", "Choose today").
		Submit("Record the call", "promised_by", h.day(2).String()).Within("#coming-up").Says("Called just now by Suki Brandt", "Promised by")

	h.Advance(24 * time.Hour)
	h.manager.Get("/coming-up").Follow("Called").Submit("Record the call", "body", "No reply").Within("#coming-up").Says("by Marta Lindqvist", "Promised by")
	h.Advance(48 * time.Hour)
	h.support.Get("/coming-up").Says("Was promised by")
	h.support.Get(tenantPath(unit)).Within("#notes").Says("Called", "No reply")
	h.support.Post("/units/" + h.vacant("B1") + "/call").Expect(http.StatusConflict).Says("no tenant to call")
}

func TestTheShortLetIn(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	path := pathOf(h.let("A1", newcomer("Ana Ruiz", ""), h.owing(150, 34)))
	h.support.Get(path).Lacks("Let in")
	h.support.Post(path+"/let-in", "minutes", "30", "note", "At the gate").Expect(http.StatusForbidden)

	admin := h.As(h.company, permission.Admin)
	admin.Get("/team").Submit("Allow let-ins")
	h.As(domain.Company{}, permission.Support).Post(path+"/let-in", "minutes", "30", "note", "At the gate").Expect(http.StatusForbidden)
	h.support.Get(path).Follow("Let in").Submit("Let in", "minutes", "61").Rejects("minutes", "up to an hour").Rejects("note", "Say why").
		Submit("Let in", "minutes", "60", "note", "At the gate").Says("A1 is now permitted").Within("#override").Says("Suki Brandt", "2:00 pm CDT")
	h.support.Post(path+"/let-in", "minutes", "60", "note", "Longer").Expect(http.StatusConflict).Says("already open")
	h.Advance(time.Hour)
	h.support.Get(path).Within(`.page-header[data-reason="delinquent"]`)

	h.support.Post(path+"/let-in", "minutes", "15", "note", "Forgot a box").Within(`.page-header[data-reason="system_exempt"]`)
	h.manager.Post(path + "/auction").Within(`.page-header[data-state="auction"]`)
	admin.Get("/team").Submit("Stop let-ins")
	h.support.Get(path + "/let-in").Expect(http.StatusForbidden)
}

func TestTheShortLetInLiftsNothingThatAManagerDecided(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t, "blanket_delinquency=true")
	h.As(h.company, permission.Admin).Post("/team/let-in/allow")
	for name, action := range map[string][]string{
		"A": {"/override", "kind", "lockout", "note", "Court order"}, "B": {"/auction"}, "C": {"/facts", "pms_lockout", "true"},
	} {
		held := h.let(name+"1", newcomer("Ana Ruiz"+name, ""), h.owing(150, 34))
		other := h.let(name+"2", holderOf(held), h.owing(20, 34))
		h.support.Get(pathOf(other)).Says("Let in")
		h.manager.Post(pathOf(held)+action[0], action[1:]...).Expect(http.StatusOK)
		for _, path := range []string{pathOf(held), pathOf(other)} {
			h.support.Get(path).Within(".page-header").Lacks("Let in")
			h.support.Post(path+"/let-in", "minutes", "15", "note", "At the gate").Expect(http.StatusConflict).Says("Only a manager")
		}
	}
}
