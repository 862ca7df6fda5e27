package twilio_test

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/twilio"
	"hasp/internal/deliver/twilio/twiliofake"
)

func TestSignature(t *testing.T) {
	form, _ := url.ParseQuery("To=%2B12025550143&MessageStatus=delivered&MessageSid=SM00000000000000000000000000000001")
	c := twilio.Callback{URL: "https://hasp.example/twilio/status?n=7", Form: form, Signature: "B2E7jzNILJQJkl3vRGbfbTyvdIE="}
	if !c.SignedBy("invented-token") || c.SignedBy("another-token") {
		t.Error("the signature does not tell the tokens apart")
	}
	if c.Form.Set("MessageStatus", "failed"); c.SignedBy("invented-token") {
		t.Error("an altered form passed")
	}
}

func TestWish(t *testing.T) {
	for body, want := range map[string][2]bool{
		"STOP": {true, false}, " stop. ": {true, false}, "Opt out": {true, false}, "revoke": {true, false}, "Start": {false, true},
		"Please do not stop my access": {}, "": {},
	} {
		if stop, start := twilio.Wish(body); [2]bool{stop, start} != want {
			t.Errorf("%q: stop %v, start %v", body, stop, start)
		}
	}
}

func TestOnlyAClearRefusalMayBeRetried(t *testing.T) {
	fake, client := twiliofake.Start(t), outbound.NewClient(twilio.Peer, outbound.Options{AllowPrivate: true})
	for _, c := range []struct {
		status, code         int
		rejected, unanswered bool
	}{{400, 21211, true, false}, {400, 21606, false, false}, {401, 20003, false, false}, {429, 20429, false, false}, {503, 0, false, false}, {500, 0, false, true}, {504, 0, false, true}} {
		fake.Refuse(c.status, c.code)
		_, err := twilio.Send(t.Context(), client, fake.Settings(), twilio.Text{To: "+12025550143", Body: "Hello"}, nil)
		_, rejected := errors.AsType[twilio.Rejection](err)
		failure, failed := errors.AsType[*outbound.Error](err)
		if err == nil || rejected != c.rejected || (failed && failure.Unanswered) != c.unanswered {
			t.Errorf("status %d with code %d gave %#v", c.status, c.code, err)
		}
	}
}

func TestTextsKeepToTheSendersPace(t *testing.T) {
	for sender, perMinute := range map[string]int{twiliofake.Number: 60, "MG" + strings.Repeat("0", 32): 600} {
		now, fake := time.Unix(1_780_000_000, 0), twiliofake.Start(t)
		client := outbound.NewClient(twilio.Peer, outbound.Options{
			AllowPrivate: true, Now: func() time.Time { return now },
			Wait: func(_ context.Context, d time.Duration) error {
				now = now.Add(d)
				return nil
			},
		})
		settings, began := fake.Settings(), now
		settings[twilio.Sender] = sender
		for range perMinute + 1 {
			if _, err := twilio.Send(t.Context(), client, settings, twilio.Text{To: "+12025550143", Body: "Hello"}, nil); err != nil {
				t.Fatal(err)
			}
		}
		if took := now.Sub(began); took < time.Minute || took > time.Minute+2*time.Second {
			t.Errorf("%d texts from %s took %v", perMinute+1, sender, took)
		}
	}
}
