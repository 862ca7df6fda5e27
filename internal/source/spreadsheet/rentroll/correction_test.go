package rentroll_test

import (
	"strings"
	"testing"

	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/source/spreadsheet/sheet"
)

func TestTypedCorrections(t *testing.T) {
	const content = "Thing,Rent,Fees,Standing\nA1,10,2,On Hold\n"
	const mapped = "A1 occupied lockout !auction !unrentable due=12.00"
	file, err := sheet.Parse([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"Thing=unit;rent=balance_due;FEES=balance;Standing=status;on hold=lockout":     mapped,
		"unit=Thing;balance_due=Rent+Fees;status=Standing;status:On Hold=Overlocked":   mapped,
		"Thing=unit,Rent=balance_due,Fees=balance_due,Standing=status,On Hold=lockout": mapped,
		"Thing=unit;Rnet=balance_due": `its columns are "Thing", "Rent", "Fees" and "Standing"`,
		"Rent=money":                  `"money" is not a field`,
		"On Hold=stuck":               `"stuck" is not a meaning`,
		"Rent":                        "write a heading and a field",
	} {
		var mapping rentroll.Mapping
		var got string
		if err := mapping.Correct(file, strings.Split(typed, ";")); err != nil {
			got = err.Error()
		} else {
			got = show(read(t, content, mapping, "US"))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", typed, got, want)
		}
	}
}
