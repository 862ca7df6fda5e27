package pms

import (
	"encoding/json"
	"testing"

	"hasp/internal/base/outbound"
)

const testKey = "key-8d21c0"

func testLink() *Link {
	return newLink(outbound.NewClient(Peer, outbound.Options{}), form, Connection{Settings: outbound.Settings{"key": testKey}, Country: "US"})
}

func TestPhonesAreReadInTheFacilitysCountry(t *testing.T) {
	l := testLink()
	l.Country = "GB"
	details := l.Details("A1", Person{Phones: []Scalar{ScalarOf(""), ScalarOf("none"), ScalarOf("07700 900123")}})
	if got := details.Phone.Or(""); got != "+447700900123" || l.warnings != nil {
		t.Errorf("got %q with warnings %q", got, l.warnings)
	}
}

func TestWarningsAreFewAndDistinct(t *testing.T) {
	l := testLink()
	for i := range 100 {
		l.Warn("%d %s", i/2, testKey)
	}
	if len(l.warnings) != maxWarnings+1 || l.warnings[1] != "1 [hidden]" {
		t.Errorf("got %q", l.warnings)
	}
}

// FuzzScalar checks that both ways of reading a JSON value agree, and that what is read from it can be stored.
func FuzzScalar(f *testing.F) {
	for _, seed := range []string{`null`, `" a  b "`, `1e99`, `true`, `{"a":[1]}`, `"2031-03-09T00:00:00-04:00"`, `"(202) 555-0142"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var scalar Scalar
		var tree Tree
		if json.Unmarshal(data, &scalar) != nil || json.Unmarshal(data, &tree) != nil {
			return
		}
		if scalar != tree.Scalar() {
			t.Errorf("%s is %#v as a scalar and %#v in a tree", data, scalar, tree.Scalar())
		}
		phone := testLink().Details("A1", Person{Whole: scalar, Phones: []Scalar{scalar}}).Phone.Or("")
		if phone != "" && phone[0] != '+' {
			t.Errorf("%s gave the phone %q", data, phone)
		}
	})
}
