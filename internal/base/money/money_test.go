package money_test

import (
	"testing"

	"hasp/internal/base/money"
)

func TestParseTyped(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		typed string
		mark  money.DecimalMark
		want  string
	}{
		{"$1,250.00", money.Point, "1250.00"},
		{" 980 ", money.Point, "980.00"},
		{".4", money.Point, "0.40"},
		{"($25.00)", money.Point, "-25.00"},
		{"$-25", money.Point, "-25.00"},
		{"25.00 cr", money.Point, "-25.00"},
		{"25.00 DR", money.Point, "25.00"},
		{"25 dollars", money.Point, "25.00"},
		{"１５０．５", money.Point, "150.50"},
		{"142.5000", money.Point, "142.50"},
		{"1.250,50 €", money.Comma, "1250.50"},
		{"1\u00a0250,50", money.Comma, "1250.50"},
		{"12,50", money.Point, refused},
		{"0,125", money.Point, refused},
		{"1.005", money.Point, refused},
		{"--5", money.Point, refused},
		{"1$2", money.Point, refused},
		{"1e3", money.Point, refused},
		{"100000000", money.Point, refused},
		{"$", money.Point, refused},
	} {
		got, err := money.ParseTyped(c.typed, c.mark)
		if (err != nil) != (c.want == refused) || err == nil && got.String() != c.want {
			t.Errorf("ParseTyped(%q) = %s, %v; want %q", c.typed, got, err, c.want)
		}
	}
}

func TestParseRefusesAbsurdNumbers(t *testing.T) {
	for _, s := range []string{"1e999999999", "1e12", "0.001", "NaN", "", "1,000"} {
		if a, err := money.Parse(s); err == nil {
			t.Errorf("Parse(%q) = %s, want an error", s, a)
		}
	}
}

func TestParseRoundedKeepsTheNearestCent(t *testing.T) {
	if got, err := money.ParseRounded("0.30000000000000004"); err != nil || got.Cents() != 30 {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFormatUsesTheCountrysCurrency(t *testing.T) {
	for country, want := range map[string]string{"US": "-$1,234,567.05", "GB": "-£1,234,567.05", "CH": "-CHF\u00a01,234,567.05"} {
		if got := money.CurrencyOf(country).Format(money.MustParse("-1234567.05")); got != want {
			t.Errorf("%s: got %s, want %s", country, got, want)
		}
	}
}
