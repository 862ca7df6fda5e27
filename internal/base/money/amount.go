// Package money holds amounts in whole cents. No float ever carries one.
package money

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/shopspring/decimal"
)

// Amount is a decimal with exactly two places. The zero Amount is 0.00.
// One fixed scale lets amounts be compared without allocating.
type Amount struct {
	_     [0]func() // == would compare pointers, so it must not compile
	value decimal.Decimal
}

// MaxCents bounds every amount that is read: 99,999,999.99 either side of zero.
const MaxCents = 9_999_999_999

// The exponent is kept short because the decimal package would expand 1e999999999.
var plainNumber = regexp.MustCompile(`^[+-]?(\d{1,20}(\.\d{0,99})?|\.\d{1,99})([eE][+-]?\d{1,2})?$`)

// FromCents returns that many hundredths.
func FromCents(cents int64) Amount {
	if cents == 0 {
		return Amount{}
	}
	return Amount{value: decimal.New(cents, -2)}
}

// Parse reads a plain number such as 1250.5 or -25.0000, as programs write them.
func Parse(s string) (Amount, error) { return parsePlain(s, false) }

// ParseRounded is Parse for sources that keep finer fractions; it rounds to the cent.
func ParseRounded(s string) (Amount, error) { return parsePlain(s, true) }

func parsePlain(s string, round bool) (Amount, error) {
	if !plainNumber.MatchString(s) {
		return Amount{}, fmt.Errorf("%q is not an amount of money", s)
	}
	d, err := decimal.NewFromString(s)
	if err != nil {
		return Amount{}, fmt.Errorf("%q is not an amount of money", s)
	}
	cents := d.Shift(2)
	if round {
		cents = cents.Round(0)
	}
	switch {
	case !cents.IsInteger():
		return Amount{}, fmt.Errorf("%q has more than two decimal places", s)
	case cents.Abs().GreaterThan(decimal.NewFromInt(MaxCents)):
		return Amount{}, fmt.Errorf("%q is beyond the limit of 99,999,999.99", s)
	}
	return FromCents(cents.IntPart()), nil
}

// MustParse is Parse for amounts written in the source.
func MustParse(s string) Amount {
	a, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return a
}

// Cents returns the amount in hundredths.
func (a Amount) Cents() int64 {
	if a.value.Sign() == 0 {
		return 0
	}
	return a.value.CoefficientInt64()
}

// Add returns a + b.
func (a Amount) Add(b Amount) Amount { return FromCents(a.Cents() + b.Cents()) }

// Sub returns a - b.
func (a Amount) Sub(b Amount) Amount { return FromCents(a.Cents() - b.Cents()) }

// Neg returns -a.
func (a Amount) Neg() Amount { return FromCents(-a.Cents()) }

// Equal reports whether a and b are the same amount.
func (a Amount) Equal(b Amount) bool { return a.Cents() == b.Cents() }

// GreaterThan reports whether a is strictly more than b.
func (a Amount) GreaterThan(b Amount) bool { return a.Cents() > b.Cents() }

// IsZero reports whether a is 0.00.
func (a Amount) IsZero() bool { return a.value.Sign() == 0 }

// IsPositive reports whether a is more than 0.00.
func (a Amount) IsPositive() bool { return a.value.Sign() > 0 }

// IsNegative reports whether a is less than 0.00.
func (a Amount) IsNegative() bool { return a.value.Sign() < 0 }

// String writes the plain form, such as -1250.50.
func (a Amount) String() string { return a.value.StringFixed(2) }

// MarshalJSON writes a number with two decimals.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON reads a number or a numeric string; null is 0.00.
func (a *Amount) UnmarshalJSON(data []byte) (err error) {
	s := string(data)
	if s == "null" {
		*a = Amount{}
		return nil
	}
	if len(s) > 0 && s[0] == '"' {
		if err := json.Unmarshal(data, &s); err != nil {
			return err
		}
	}
	*a, err = Parse(s)
	return err
}

// Value stores whole cents.
func (a Amount) Value() (driver.Value, error) { return a.Cents(), nil }

// Scan reads what Value stored; NULL is 0.00.
func (a *Amount) Scan(src any) error {
	cents, ok := src.(int64)
	if !ok && src != nil {
		return fmt.Errorf("money is stored as whole cents, not %T", src)
	}
	*a = FromCents(cents)
	return nil
}
