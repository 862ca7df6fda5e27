package rentroll

import (
	"regexp"
	"slices"
	"strings"

	"hasp/internal/base/money"
	"hasp/internal/source/spreadsheet/sheet"
)

var (
	// oneGroup matches 1,250 and 1.250, which alone cannot show whether the mark groups thousands.
	oneGroup = regexp.MustCompile(`^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*$`)
	exponent = regexp.MustCompile(`^-?\d[.,]?\d*[eE][+-]\d+$`)
	// accountingZero is how the accounting format shows nothing: "$ -".
	accountingZero = regexp.MustCompile(`^\p{Sc}[\s\p{Zs}]*[-–—]+$|^[-–—]+[\s\p{Zs}]*\p{Sc}$`)
	// binaryNoise matches what float arithmetic leaves after the cents.
	binaryNoise = regexp.MustCompile(`[.,]\d\d(?:0{6}|9{6})\d*$`)
)

// parseAmount reads one amount, and says whether a real fraction of a cent was rounded away.
func parseAmount(cell sheet.Cell, mark money.DecimalMark) (amount money.Amount, rounded, ok bool) {
	plain := cell.Text
	if cell.Kind == sheet.Text {
		if plain, ok = money.Plain(cell.Text, mark); !ok && exponent.MatchString(cell.Text) {
			plain = strings.Replace(cell.Text, ",", ".", 1)
		}
	}
	amount, err := money.Parse(plain)
	// 33.333 is as likely to be thousands under the other mark as a fraction of a cent.
	if err == nil || cell.Kind == sheet.Text && oneGroup.MatchString(cell.Text) {
		return amount, false, err == nil
	}
	amount, err = money.ParseRounded(plain)
	return amount, !binaryNoise.MatchString(plain), err == nil
}

func (r *reader) amount(row sheet.Row, c *Column, occupied bool) money.Amount {
	cell := row.At(c.Index)
	// "n/a" beside a tenant could mean unknown, and reading it as zero would open their door.
	if isDash(cell.Text) || accountingZero.MatchString(cell.Text) || !occupied && isBlank(cell.Text) {
		return money.Amount{}
	}
	amount, rounded, ok := parseAmount(cell, c.mark)
	if !ok {
		r.problem(row, c, "This is not an amount of money. Write it like 1250%c00, and under 100 million.", c.mark)
	} else if rounded {
		r.warn(row, c, "This was rounded to %s.", amount)
	}
	return amount
}

// balance sums the balance columns, less the credits.
func (r *reader) balance(row sheet.Row, occupied bool) (total money.Amount) {
	for _, c := range slices.Concat(r.by[Balance], r.by[Credit]) {
		amount := r.amount(row, c, occupied)
		// A credit lowers the balance whichever sign the file gives it.
		if c.Field == Credit && amount.IsPositive() {
			amount = amount.Neg()
		}
		total = total.Add(amount)
	}
	if cents := total.Cents(); max(cents, -cents) > money.MaxCents {
		r.problem(row, r.by[Balance][0], "The amounts in this row come to 100 million or more.")
	}
	return total
}

func markName(mark money.DecimalMark) string {
	if mark == money.Comma {
		return "comma"
	}
	return "point"
}
