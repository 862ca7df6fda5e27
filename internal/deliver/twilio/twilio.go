// Package twilio speaks Twilio's messaging API: it sends a text, and reads the callbacks that Twilio signs.
package twilio

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"hasp/internal/base/outbound"
)

// Peer is what Twilio is called in failures.
var Peer = outbound.Peer{Noun: "text service", Flag: "--allow-private-texts"}

// The keys of an account's settings.
const (
	AccountSID = "account_sid"
	AuthToken  = "auth_token"
	Sender     = "sender"
)

// Fields are an account's settings.
var Fields = outbound.Fields{
	{Key: AccountSID, Label: "Account SID", Help: "On the first page of the Twilio console. It starts with AC.", Required: true},
	{Key: AuthToken, Label: "Auth token", Secret: true, Required: true},
	{Key: Sender, Label: "Send from", Help: "A Twilio number, such as +12025550100, or the SID of a messaging service.", Required: true},
	outbound.AddressField("https://api.twilio.com"),
}

var (
	accountSID = regexp.MustCompile(`^AC[0-9A-Za-z]{32}$`)
	sender     = regexp.MustCompile(`^(MG[0-9A-Za-z]{32}|\+[0-9]{6,15})$`)
	separators = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "", ".", "")
)

// Check tidies an account's settings, and names each that is unfit.
func Check(typed outbound.Settings, guard outbound.Guard) (outbound.Settings, error) {
	settings := Fields.Complete(typed)
	settings[Sender] = separators.Replace(settings[Sender])
	problems := Fields.Check(settings, guard)
	if sid := settings[AccountSID]; sid != "" && !accountSID.MatchString(sid) {
		problems.Add(AccountSID, "An account SID is AC and 32 more characters.")
	}
	if from := settings[Sender]; from != "" && !sender.MatchString(from) {
		problems.Add(Sender, "Enter a number with its country code, such as +12025550100, or a SID that starts with MG.")
	}
	return settings, problems.Err()
}

// limitOf keeps texts waiting here, where an urgent one can pass the rest and each is checked as it leaves,
// and not in Twilio's own queue. A number sends about one a second, and a messaging service has several.
func limitOf(sender string) outbound.Limit {
	if isService(sender) {
		return outbound.Limit{PerMinute: 600}
	}
	return outbound.Limit{PerMinute: 60}
}

func isService(sender string) bool { return strings.HasPrefix(sender, "MG") }

// Text is one text to send.
type Text struct{ To, Body, StatusCallback string }

// Rejection is Twilio's refusal of one text. Others may still go.
type Rejection struct{ Code int }

// The codes that say more than that one text failed.
const (
	OptedOut     = 21610
	Unregistered = 30034 // every text will fail, though Twilio accepts each
)

var aboutOneText = map[int]string{
	OptedOut:     "The tenant has replied STOP",
	21211:        "The phone number is not a real one",
	21612:        "The number cannot be texted from this sender",
	21614:        "The number is not a mobile",
	21617:        "The text is too long",
	21408:        "Texts to that country are not enabled in Twilio",
	30003:        "The phone could not be reached",
	30005:        "The number is not in use",
	30006:        "The number is a landline",
	30007:        "The carrier filtered it out",
	Unregistered: "The sender is not registered for A2P 10DLC",
}

func (r Rejection) Error() string {
	if r.Code == 0 {
		return "The carrier did not deliver it."
	}
	return fmt.Sprintf("%s (Twilio error %d).", cmp.Or(aboutOneText[r.Code], "It was not delivered"), r.Code)
}

// Send makes one attempt, and returns Twilio's id for the text. record hears of it, without the number or the words.
// Twilio cannot tell a repeat, so never retry after an *outbound.Error that is Unanswered: the text may have gone.
func Send(ctx context.Context, client *outbound.Client, settings outbound.Settings, t Text, record func(outbound.Call)) (sid string, err error) {
	from := "From"
	if isService(settings[Sender]) {
		from = "MessagingServiceSid"
	}
	form := url.Values{"To": {t.To}, "Body": {t.Body}, from: {settings[Sender]}}
	if t.StatusCallback != "" {
		form.Set("StatusCallback", t.StatusCallback)
	}
	caller := client.Caller(settings[AccountSID]+" "+settings[Sender], limitOf(settings[Sender]), record)
	return outbound.Fetch(ctx, caller, outbound.Request{
		Endpoint: "POST Messages.json", URL: settings.URL("/2010-04-01/Accounts/" + settings[AccountSID] + "/Messages.json"), Body: []byte(form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		Sign:   func(r *http.Request) { r.SetBasicAuth(settings[AccountSID], settings[AuthToken]) },
		Once:   true, NoRedirect: true,
	}, readReply)
}

func readReply(reply outbound.Reply) (string, error) {
	var body struct {
		SID  string `json:"sid"`
		Code int    `json:"code"`
	}
	_ = json.Unmarshal(reply.Body, &body) // the status speaks for a reply that is not Twilio's JSON
	switch status := reply.Status; {
	case status == http.StatusCreated:
		return body.SID, nil
	case aboutOneText[body.Code] != "":
		return "", Rejection{body.Code}
	case status == http.StatusBadRequest && body.Code != 0:
		return "", outbound.Errorf(outbound.Refused, "Twilio refused to send (error %d). Check the sender, and the account in Twilio's console.", body.Code)
	case status < 300, status >= 500 && status != http.StatusServiceUnavailable:
		failure := Peer.Errorf(outbound.Unreadable, "The {peer} did not say whether it took the text (status %d).", status)
		failure.Unanswered = true
		return "", failure
	default:
		return "", Peer.StatusError(status)
	}
}
