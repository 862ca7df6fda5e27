package twilio

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/twilio/twilio-go/client"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// SignatureHeader carries the signature of a callback.
const SignatureHeader = "X-Twilio-Signature"

// Callback is a request that claims to be from Twilio.
type Callback struct {
	URL       string // as Twilio called it
	Form      url.Values
	Signature string
}

// SignedBy reports whether the holder of an auth token sent it.
func (c Callback) SignedBy(authToken string) bool {
	values := make(map[string]string, len(c.Form))
	for name := range c.Form {
		values[name] = c.Form.Get(name)
	}
	validator := client.NewRequestValidator(authToken)
	return validator.Validate(c.URL, values, c.Signature)
}

// Fate reads a status callback. A text that is still on its way counts as sent.
func (c Callback) Fate() (status domain.MessageStatus, why Rejection) {
	switch c.Form.Get("MessageStatus") {
	case "delivered", "read":
		return domain.MessageDelivered, why
	case "failed", "undelivered", "canceled":
		why.Code, _ = strconv.Atoi(c.Form.Get("ErrorCode")) // there may be none
		return domain.MessageFailed, why
	default:
		return domain.MessageSent, why
	}
}

// Wish reads an incoming text as a wish to stop texts or to start them again. Any other text is neither.
func Wish(body string) (stop, start bool) {
	switch strings.ToUpper(text.Fold(body)) {
	case "STOP", "STOPALL", "CANCEL", "UNSUBSCRIBE", "END", "QUIT", "REVOKE", "OPTOUT":
		return true, false
	case "START", "UNSTOP":
		return false, true
	default:
		return false, false
	}
}
