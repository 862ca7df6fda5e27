package domain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hasp/internal/base/text"
)

// The limits on a code.
const (
	MinCodeLength   = 4
	MaxCodeLength   = 10
	usualCodeLength = 6
	// CodeRest is how long a retired code is given to nobody else.
	CodeRest = 90 * 24 * time.Hour
)

// Code is what somebody types at a keypad. It is a credential, so only Digits gives it away.
type Code string

// Digits returns the code in the clear.
func (c Code) Digits() string { return string(c) }

func (Code) String() string { return "[gate code]" }

// MarshalText keeps the code out of JSON and structured logs.
func (c Code) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// ParseCode reads a code as people write it, with the keys that begin and end it at some keypads. Its errors never quote it.
func ParseCode(typed string) (Code, error) {
	digits := strings.Trim(strings.NewReplacer(" ", "", "-", "").Replace(text.Tidy(typed)), "*#")
	if strings.Trim(digits, "0123456789") != "" {
		return "", errors.New("a code holds only digits")
	}
	if len(digits) < MinCodeLength || len(digits) > MaxCodeLength {
		return "", fmt.Errorf("a code is %d to %d digits long", MinCodeLength, MaxCodeLength)
	}
	return Code(digits), nil
}

// steps reports whether each digit is the last plus one of these, counting on from 9 to 0.
func (c Code) steps(by ...int) bool {
	return slices.ContainsFunc(by, func(step int) bool {
		for i := 1; i < len(c); i++ {
			if (int(c[i])-int(c[i-1])+10)%10 != (step+10)%10 {
				return false
			}
		}
		return true
	})
}

// Guessable reports whether the code is a run, such as 345678, or a repeat, such as 777777 or 484848.
func (c Code) Guessable() bool {
	return c.steps(1, -1) || strings.Contains(string(c + c)[1:2*len(c)-1], string(c))
}

// CodeOrigin says how somebody came by their code.
type CodeOrigin string

// The origins.
const (
	Typed     CodeOrigin = "typed"
	Imported  CodeOrigin = "imported"
	Adopted   CodeOrigin = "adopted" // from the gate
	Generated CodeOrigin = "generated"
)

// Holder is whose a code is: a tenant's, or else a pass's.
type Holder struct {
	TenantID TenantID
	PassID   PassID
}

// GateCode is a code that is or was somebody's. No two at a location are the same.
type GateCode struct {
	ID         ID[GateCode]
	LocationID LocationID
	Holder
	Code      Code
	Origin    CodeOrigin
	CreatedAt time.Time
	RetiredAt time.Time
	Replaced  bool // it was retired for another, and not with its holder
}

// Resting reports whether the code is in use, or was too recently to be given to somebody else.
func (c *GateCode) Resting(now time.Time) bool {
	return c.RetiredAt.IsZero() || now.Before(c.RetiredAt.Add(CodeRest))
}

// CodeRules are what a make of keypad demands of a code. The zero CodeRules take any.
type CodeRules struct {
	Lengths     []int  `json:"lengths,omitzero"`
	BannedKeys  string `json:"banned_keys,omitzero"`
	BannedStart string `json:"banned_start,omitzero"`
	NoPatterns  bool   `json:"no_patterns,omitzero"` // runs, and one digit repeated
}

// Refusal says why the keypad will not take a code, or is "" if it will.
func (r CodeRules) Refusal(c Code) string {
	switch {
	case r.Lengths != nil && !slices.Contains(r.Lengths, len(c)):
		lengths := make([]string, len(r.Lengths))
		for i, n := range r.Lengths {
			lengths[i] = strconv.Itoa(n)
		}
		return "The keypad takes only codes of " + strings.Join(lengths, " or ") + " digits."
	case strings.ContainsAny(string(c), r.BannedKeys):
		return "The keypad takes no code with " + strings.Join(strings.Split(r.BannedKeys, ""), " or ") + " in it."
	case r.BannedStart != "" && strings.HasPrefix(string(c), r.BannedStart):
		return "The keypad takes no code that starts with " + r.BannedStart + "."
	case r.NoPatterns && c.steps(0, 1, -1):
		return "The keypad takes no code that is a run of digits, or one digit repeated."
	}
	return ""
}

// CodeRefusal says why one of the keypads will not take a code, or is "" if all will.
func CodeRefusal(keypads []Keypad, c Code) (why string) {
	for i := range keypads {
		why = cmp.Or(why, keypads[i].Rules.Refusal(c))
	}
	return why
}

// NewCode returns a code that is hard to guess, and that the keypads take if they can agree on one. digit gives random digits.
func NewCode(keypads []Keypad, digit func() int) Code {
	length := usualCodeLength
	for _, n := range []int{usualCodeLength, 7, 8, 9, 10, 5, 4} {
		if !slices.ContainsFunc(keypads, func(k Keypad) bool { return k.Rules.Lengths != nil && !slices.Contains(k.Rules.Lengths, n) }) {
			length = n
			break
		}
	}
	const patience = 5000
	for tries := 0; ; tries++ {
		digits := make([]byte, length)
		for i := range digits {
			digits[i] = byte('0' + digit())
		}
		// A spreadsheet would drop a leading zero.
		if c := Code(digits); c[0] != '0' && !c.Guessable() && (tries > patience || CodeRefusal(keypads, c) == "") {
			return c
		}
	}
}
