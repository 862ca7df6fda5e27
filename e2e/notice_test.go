package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/money"
	"hasp/internal/deliver/message"
	"hasp/internal/deliver/twilio"
	"hasp/internal/deliver/twilio/twiliofake"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

func init() {
	guard(routes{
		"/locations/{location}/notices": managers, "/locations/{location}/notices/...": managers,
		"/outbox": everyRole, "/outbox/...": everyRole, "/messaging": admins, "/messaging/...": admins,
		"/hooks/twilio/...": tokenHolders, "/unsubscribe/{token}": tokenHolders,
	}, fixtures{
		"notice": func(*world) string { return string(domain.NoticeEnding) },
		"message": func(w *world) string {
			unit := w.Let(w.location, "M1", "Mina", "+12025550170", fact.Update{})
			m := domain.Message{CompanyID: unit.CompanyID, LocationID: unit.LocationID, TenantID: unit.TenantID, Kind: domain.NoticeWelcome, Channel: domain.ByText}
			w.Must(w.DB.Write(w.T.Context(), func(tx *store.Tx) error { return message.Queue(tx, &m) }))
			return m.ULID
		},
	})
}

// warnAndLockOut takes a PMS's tenant as far as being told that they are locked out, and returns the link that they were sent.
func warnAndLockOut(s *telling) string {
	s.Must(s.PMS.EditUnit("A1", func(u *fake.Unit) { u.Balance, u.PaidThrough = money.MustParse("90"), s.today().AddDays(4) }))
	s.Connect(pmssynctest.SiteLink)
	s.connectTwilio().turnOn(domain.NoticeKinds...)
	s.until(1, 12, 0)
	s.expectTexts()

	s.until(1, 0, 5) // three days ahead
	s.until(0, 8, 30)
	s.expectTexts()
	s.until(0, 9, 0)
	s.expectTexts(phoneOf(1) + " Wharf Street: Your access to unit A1 will end at the start of Jun 20, 2026. Pay $90.00")
	s.site.Restart()
	s.until(1, 10, 0)
	s.until(1, 19, 0)
	s.expectTexts()

	s.until(1, 0, 5)
	s.expectTexts()
	s.until(0, 9, 0)
	return s.linkIn(s.expectTexts("You are locked out of unit A1. Pay $90.00")[0].Body, "/my/")
}

func TestATenantIsWarnedLockedOutAndLetBackIn(t *testing.T) {
	s := newTelling(t, 3).withKeypad()
	tenant, link := s.site.Visitor(), warnAndLockOut(s)
	code := s.gateCodeOf(s.Unit("A1"))
	page := tenant.Get(link).Says("You cannot get in", "Paying $90.00 opens it").Lacks("delinquent", code)

	s.Must(s.PMS.Pay("A1", s.today().AddDays(30)))
	asked, release := make(chan struct{}, 1), make(chan struct{})
	s.PMS.OnReply(func(*http.Request) {
		select {
		case asked <- struct{}{}:
		default:
		}
		<-release
	})
	checking := page.Submit("I have just paid").Says("Checking for your payment")
	if <-asked; checking.Header.Get("Refresh") == "" {
		t.Error("the page will not reload by itself")
	}
	close(release)
	s.site.Deliver()
	tenant.Get(checking.URL.String()).Says("You can get in", code).Lacks("Checking")
	if told := s.expectTexts("Your access is back")[0].Body; strings.Contains(told, code) {
		t.Errorf("a notice holds the gate code: %s", told)
	}
	s.messagesOf(s.Unit("A1")).Says("Access will end, by text Sent", "Locked out, by text Sent", "Access is back, by text Sent").Lacks(link)
	s.admin.Get(s.tenantPath(s.Unit("A1")) + "/timeline").Says("Access will end, by text Sent")
	s.admin.Get("/units/" + s.Unit("A1").ULID + "/timeline").Expect(http.StatusOK).Lacks("by text")
}

func TestATenantWatchesTheirPageTurnInABrowser(t *testing.T) {
	s := newTelling(t, 3).withKeypad()
	phone := s.site.Visitor().Browser()
	s.admin.Get(s.noticesPath()+"/page").Submit("Save", "office_phone", "(202) 555-0100", "pay_url", "https://pay.example/wharf")
	link := strings.TrimPrefix(warnAndLockOut(s), s.site.URL)
	phone.Visit(link).See("You cannot get in").Inspect("own-locked")
	s.Must(s.PMS.Pay("A1", s.today().AddDays(30)))
	phone.Phone().Press("I have just paid: check again").See("You can get in").See(s.gateCodeOf(s.Unit("A1"))).
		Visit(link).Inspect("own-open") // which, unlike the page that follows the keypad, holds still
}

func TestNobodyWhoHasPaidOrSaidStopIsTold(t *testing.T) {
	s := newTelling(t, 0, withoutEmail).connectTwilio()
	pays, stops, flagged, stays := s.rent(1, s.owing(0)), s.rent(2, s.owing(0)), s.rent(3, s.owing(0)), s.rent(4, s.owing(0))
	s.turnOn(domain.NoticeLockedOut, domain.NoticeBack)
	s.until(1, 0, 5)
	s.messagesOf(pays).Says("Queued", "waits for the morning")

	incoming := s.admin.Get("/messaging").Within("#texts .secret code").Words()
	for range 2 { // Twilio may repeat itself
		if status := s.twilio.Reply(incoming, "SM1", phoneOf(2), "Stop"); status != http.StatusOK {
			t.Fatalf("the reply was answered with %d", status)
		}
	}
	s.set(pays, s.paid())
	paidButFlagged := s.paid()
	paidButFlagged.Lockout = fact.Set(true)
	s.set(flagged, paidButFlagged)
	s.until(0, 9, 0)
	s.expectTexts(phoneOf(4) + " Wharf Street: You are locked out of unit B4")
	s.messagesOf(pays).Says("Not sent", "It was no longer true").Lacks("Access is back")
	s.messagesOf(stops).Says("They replied STOP")

	s.twilio.Reply(incoming, "SM2", phoneOf(2), "START")
	s.twilio.Reply(incoming, "SM3", phoneOf(4), "I will <b>pay</b> Friday")
	s.admin.Get("/outbox?tray=replies").Says("Replies 3", "Tenant4", "I will <b>pay</b> Friday")
	s.until(1, 23, 0)
	s.set(stops, s.paid())
	s.set(stays, s.paid())
	s.expectTexts(phoneOf(2)+" Wharf Street: Your access is back", phoneOf(4)+" Wharf Street: Your access is back")
}

func TestNothingIsSentAboutThePast(t *testing.T) {
	s := newTelling(t, 5).connectTwilio()
	for n := 1; n <= 58; n++ {
		s.rent(n, s.owing(-40))
	}
	s.rent(59, s.owing(1))
	s.admin.Get(s.noticesPath()+"/locked_out/on").Says("You are locked out of unit A12", "Nobody would get it today")
	s.admin.Get(s.noticesPath()+"/access_ending/on").Says("will end at the start of Jun 18, 2026", "1 tenant would get it today")
	s.turnOn(domain.NoticeKinds...)
	s.expectTexts(phoneOf(59) + " Wharf Street: Your access to unit B59 will end")
	s.expectEmails(tenantsDomain, "tenant59")

	// Nor do a first import and a first sync say anything, though one takes a unit over and locks it.
	s.rent(60, s.owing(-40))
	s.Let(s.Place, "A2", "Pat", phoneOf(2), fact.Update{})
	s.fallBehind("A2")
	s.Connect(pmssynctest.SiteLink)
	s.until(1, 12, 0)
	s.expectTexts()
	s.expectEmails(tenantsDomain)
}

func TestOneNoticeForEachCause(t *testing.T) {
	s := newTelling(t, 0).turnOn(domain.NoticeWelcome, domain.NoticeLockedOut, domain.NoticeBack)
	first := s.rent(1, fact.Update{})
	vacant := s.Apply(s.Place, apply.Batch{Changes: []apply.Change{{Name: fact.Set("C1"), Listed: fact.Set(true)}}}).Results[0].Unit.After
	s.Apply(s.Place, apply.Batch{Changes: []apply.Change{{Unit: vacant.ID, Update: fact.Update{Occupied: fact.Set(true)}, Tenant: fact.Set(apply.Tenant{ID: first.TenantID})}}})
	s.site.Deliver()
	s.site.Visitor().Get(s.linkIn(s.expectEmails(tenantsDomain, "Welcome to Wharf Street")[0].Body, "/my/")).Says("Unit B1", "Unit C1")

	s.set(first, s.owing(-9))
	s.set(vacant, s.owing(-9))
	s.expectEmails(tenantsDomain, "locked out of unit B1")

	// An hour's grace is neither access coming back, nor a new lockout.
	until := s.Clock.Now().Add(25 * time.Hour).In(s.Place.Policy.Zone).Format("2006-01-02T15:04")
	s.admin.Post("/units/"+first.ULID+"/override", "kind", "exempt", "note", "Tools", "until", until).Expect(http.StatusOK)
	s.until(1, 16, 0)
	s.expectEmails(tenantsDomain)

	s.set(first, s.paid())
	s.set(first, s.owing(-9)) // the payment bounced
	emails := s.expectEmails(tenantsDomain, "Your access is back", "locked out of units B1 and C1. Pay $180.00")

	unsubscribe := s.linkIn(emails[1].Body, "/unsubscribe/")
	s.site.Visitor().Get(unsubscribe).Says("End these emails?")
	s.admin.Get(s.tenantPath(first)).Lacks("They unsubscribed")
	s.site.Visitor().Post(strings.Trim(emails[1].Header.Get("List-Unsubscribe"), "<>"), "List-Unsubscribe", "One-Click").Says("You are unsubscribed")
	s.set(first, s.paid())
	s.expectEmails(tenantsDomain)
}

func TestNoNoticeGoesOnTheFactsOfATroubledSync(t *testing.T) {
	s := newTelling(t, 2, withoutEmail).connectTwilio()
	s.Must(s.PMS.EditUnit("A1", func(u *fake.Unit) { u.Balance, u.PaidThrough = money.MustParse("90"), s.today() }))
	s.Connect(pmssynctest.SiteLink)
	s.turnOn(domain.NoticeLockedOut)
	s.admin.Get("/sync").Submit("Pause")
	s.site.Advance(22 * time.Hour)
	s.site.Deliver()
	s.messagesOf(s.Unit("A1")).Says("It waits for the PMS sync to recover")
	s.site.Visitor().Get(s.linkFor(s.Unit("A1"))).Says("Our records are running behind").Submit("I have just paid").Says("We could not check just now")
	s.expectTexts()

	s.admin.Get("/sync").Submit("Resume")
	s.until(0, 12, 0)
	s.expectTexts("You are locked out of unit A1")
}

func TestTextsNeedAgreement(t *testing.T) {
	s := newTelling(t, 0).connectTwilio()
	unit, support := s.rent(1, fact.Update{}), s.site.As(s.company, permission.Support)
	path := s.tenantPath(unit)
	support.Post(path+"/link/send", "channel", "text").Expect(http.StatusConflict).Says("They have not agreed to texts")
	s.until(0, 22, 0)
	support.Get(path).Lacks("Text the link").Submit("They agree").Submit("Text the link").Says("queued to go by text")
	s.site.Deliver()
	s.site.Visitor().Get(s.linkIn(s.expectTexts("Reply STOP")[0].Body, "/my/")).Says("You can get in")

	s.admin.Get(path+"/edit").Submit("Save", "phone", phoneOf(2)).Says("They have not agreed to texts")
	s.turnOn()
	support.Get(path).Submit("They want none").Says("They asked for no texts").Lacks("Text the link")
}

func TestAProviderThatFailsLosesNoNotice(t *testing.T) {
	s := newTelling(t, 0).connectTwilio(twilio.AuthToken, "mistaken").turnOn(domain.NoticeLockedOut)
	one, two := s.rent(1, fact.Update{}), s.rent(2, fact.Update{})
	s.set(one, s.owing(-9))
	s.set(two, s.owing(-9))
	s.expectEmails(tenantsDomain, "tenant1", "tenant2")
	s.admin.Get("/messaging").Within("#texts").Says("Failing", "did not accept the credentials", "2 messages")
	s.admin.Get("/messaging/twilio/test").Submit("Send", "phone", "202 555 0150").Says("did not accept the credentials")
	s.admin.Get("/messaging/twilio").Submit("Save", "base_url", s.site.URL).Rejects(twilio.AuthToken, "is required")

	s.twilio.Refuse(http.StatusTooManyRequests, 20429)
	s.connectTwilio().site.Deliver()
	s.twilio.Refuse(0, 0)
	s.expectTexts()
	s.until(0, 13, 5)
	if texts := s.twilio.Take(); len(texts) != 2 || texts[0].To == texts[1].To {
		t.Fatalf("the texts were %q", texts)
	}
	s.admin.Get("/messaging").Lacks(twiliofake.AuthToken).Within("#texts").Says("Working")

	s.inbox.Refuse(530, "Sign in first")
	s.admin.Get(s.tenantPath(one)).Submit("Email the link")
	s.site.Deliver()
	s.admin.Get("/messaging").Within("#email").Says("Failing", "Sign in first", "1 message").Submit("Send me a test").Says("Sign in first")
	s.inbox.Refuse(0, "")
	s.admin.Get("/messaging").Submit("Send me a test").Says("accepted a test")
	s.site.Deliver()
	s.expectEmails(tenantsDomain, "Your page at Wharf Street")
}

func TestATextNeverMovesBackwardsOrGoesTwice(t *testing.T) {
	s := newTelling(t, 0, withoutEmail).connectTwilio().turnOn()
	send := func(n int) (domain.Unit, twiliofake.Text) {
		unit := s.rent(n, fact.Update{})
		s.admin.Post(s.tenantPath(unit) + "/link/send")
		s.site.Deliver()
		s.site.Advance(time.Hour)
		s.site.Deliver()
		return unit, s.expectTexts(phoneOf(n))[0]
	}
	s.twilio.BeforeReply(func(text twiliofake.Text, _ *http.Request) { s.twilio.Report(text, "delivered", 0) })
	early, text := send(1)
	s.twilio.Report(text, "sent", 0)
	s.messagesOf(early).Says("Delivered")

	s.twilio.BeforeReply(func(twiliofake.Text, *http.Request) { panic(http.ErrAbortHandler) })
	unanswered, text := send(2)
	s.messagesOf(unanswered).Says("May have been sent")
	s.site.Visitor().With(twilio.SignatureHeader, "AAAA").Post(text.StatusCallback, "MessageStatus", "delivered").Expect(http.StatusForbidden)
	s.twilio.Report(text, "undelivered", 30006)
	s.messagesOf(unanswered).Says("Failed", "The number is a landline")

	s.twilio.BeforeReply(func(text twiliofake.Text, _ *http.Request) {
		s.twilio.Report(text, "delivered", 0)
		s.twilio.Refuse(http.StatusServiceUnavailable, 0)
	})
	denied, _ := send(4)
	s.messagesOf(denied).Says("Delivered")
	s.twilio.Refuse(0, 0)
	s.admin.Get("/messaging").Follow("Calls").Within("#calls").Says("POST Messages.json", "201", "503").Lacks(phoneOf(4), "/my/")

	s.twilio.BeforeReply(nil)
	_, text = send(3)
	s.twilio.Report(text, "undelivered", twilio.Unregistered)
	s.admin.Get("/messaging").Within("#texts").Says("Failing", "not registered for A2P 10DLC")
}

func TestAgreementIsForTheNumberThatWasShown(t *testing.T) {
	s := newTelling(t, 0).connectTwilio()
	path := s.tenantPath(s.rent(1, fact.Update{}))
	leftOpen := s.site.As(s.company, permission.Support).Get(path)
	s.admin.Get(path+"/edit").Submit("Save", "phone", phoneOf(2))

	leftOpen.Submit("They agree").Expect(http.StatusConflict).Says("The phone of Tenant1 changed while this page was open")
	agreed := s.admin.Get(path).Says("They have not agreed to texts").Submit("They agree").Says("Text the link")

	s.admin.Get(path+"/edit").Submit("Save", "phone", phoneOf(3))
	agreed.Submit("They want none").Says("They asked for no texts")
}

func TestTheOutboxSpacesItsByline(t *testing.T) {
	s := newTelling(t, 0, withoutEmail).turnOn(domain.NoticeLockedOut)
	s.site.Location(s.company, "Quay Street")
	s.until(0, 22, 0)
	s.set(s.rent(1, fact.Update{}), s.owing(-9))
	s.admin.Get("/outbox").Says("(202) 555-0101 · Wharf Street · just now · best sent after 9 am there")
}

func TestNoticesWaitInTheOutbox(t *testing.T) {
	s := newTelling(t, 0, withoutEmail)
	s.admin.Get("/").Within("#sidebar").Lacks("Outbox")
	s.turnOn(domain.NoticeLockedOut)
	one, two := s.rent(1, fact.Update{}), s.rent(2, fact.Update{})
	s.set(one, s.owing(-9))
	s.set(two, s.owing(-9))
	s.set(two, s.paid())
	staff := s.site.As(s.company, permission.Staff)
	outbox := staff.Get("/").Follow("Outbox")
	outbox.Within(`li:contains("Tenant2")`).Says("It was no longer true").Lacks("Write the")
	handedOver := func() string {
		words, err := url.PathUnescape(staff.Get("/outbox").Within(`a[href^="sms:`+phoneOf(1)+`"]`).AttrOr("href", ""))
		s.Must(err)
		return s.linkIn(words, "/my/")
	}
	first := handedOver()
	s.site.Visitor().Get(first).Says("You cannot get in")
	s.admin.Post(s.tenantPath(one) + "/link/revoke")
	s.site.Deliver()
	s.site.Visitor().Get(first).Expect(http.StatusNotFound)
	s.site.Visitor().Get(handedOver()).Expect(http.StatusOK)

	outbox.Within(`li:has(a[href^="mailto:tenant1@"])`).Submit("Sent")
	s.messagesOf(one).Says("Sent by hand, by Sam Whitlock", "In the Outbox")
	s.connectTwilio().site.Deliver()
	s.expectTexts(phoneOf(1))
}

func TestMessagePagesInABrowser(t *testing.T) {
	s := newTelling(t, 0, withoutEmail)
	b := s.admin.Browser()
	unit := s.rent(1, s.owing(1))
	s.turnOn(domain.NoticeLockedOut)
	s.set(s.rent(2, fact.Update{}), s.owing(-9))
	b.Visit(s.noticesPath()).Inspect("notices").Click("#access_ending a").See("1 tenant would get it today").Inspect("notice-on").Press("Turn on").See("is on")
	s.site.Deliver()
	b.Visit("/outbox").See("Write the text").Inspect("outbox")
	s.connectTwilio().site.Deliver()
	b.Visit("/messaging").Inspect("messaging").
		Visit(s.tenantPath(unit)).Inspect("tenant-messages").Press("See what they see").See("Open for now").Inspect("own-preview").
		Press("Close").Press("Make a link").See("scan this").Inspect("tenant-link")
}
