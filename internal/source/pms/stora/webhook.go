package stora

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

const freshFor = 5 * time.Minute

// verify checks X-Stora-Signature: t=<Unix seconds>,v1=<HMAC of t, a dot and the body>.
func verify(settings outbound.Settings, _ string, delivery pms.Delivery) bool {
	parts := map[string][]string{}
	for part := range strings.SplitSeq(delivery.Header.Get("X-Stora-Signature"), ",") {
		name, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		parts[name] = append(parts[name], value)
	}
	stamp := strings.Join(parts["t"], ",")
	seconds, err := strconv.ParseInt(stamp, 10, 40)
	if err != nil || settings[webhookSecret] == "" || delivery.Now.Sub(time.Unix(seconds, 0)).Abs() > freshFor {
		return false
	}
	mac := hmac.New(sha256.New, []byte(settings[webhookSecret]))
	mac.Write([]byte(stamp + "."))
	mac.Write(delivery.Body)
	want := hex.EncodeToString(mac.Sum(nil))
	return slices.ContainsFunc(parts["v1"], func(got string) bool { return pms.SameSecret(want, strings.ToLower(got)) })
}

// parseEvent gives only cues, since no event is known for a lifted overlock.
func parseEvent(settings outbound.Settings, body []byte) ([]pms.Event, error) {
	tree, err := pms.DecodeEvent[pms.Tree](body)
	if err != nil {
		return nil, err
	}
	field := func(path string) string { return tree.At("event." + path).Scalar().String() }
	event := pms.Event{ID: field("id"), Type: field("type")}
	subject, _, _ := strings.Cut(event.Type, ".")
	record := "data." + subject + "."
	switch subject {
	case "unit":
		event.Kind, event.UnitID = pms.RereadUnit, field(record+"id")
	case "unit_allocation":
		event.Kind, event.UnitID = pms.RereadUnit, field(record+"unit.id")
	case "contact":
		event.Kind, event.TenantID = pms.RereadTenant, field(record+"id")
	case "tenancy", "subscription", "invoice":
		event.Kind, event.TenantID = pms.RereadTenant, field(record+"contact.id")
	}
	if site := field(record + "site.id"); event.UnitID+event.TenantID == "" || site != "" && !pms.SameID(site, settings[siteID]) {
		return nil, nil
	}
	if event.At, err = pms.EventTime(tree.At("event.created_at").Scalar()); err != nil {
		return nil, err
	}
	return []pms.Event{event}, nil
}
