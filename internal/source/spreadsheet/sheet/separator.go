package sheet

import (
	"slices"
	"unicode"
)

// How much of a file is tried with each separator.
const (
	sampleRows  = 200
	sampleBytes = 64 << 10
)

// findSeparator picks the separator under which the text looks most like a table.
// Counting characters would not do: names, addresses and decimals are full of commas.
func findSeparator(content string) rune {
	content = content[:min(len(content), sampleBytes)]
	best, bestShape := ',', []int{0, 0, 0}
	for _, separator := range "\t;,|" {
		if shape := tableShape(content, separator); slices.Compare(shape, bestShape) > 0 {
			best, bestShape = separator, shape
		}
	}
	return best
}

// tableShape rates a separator, weightiest first: whether it yields a row of
// headings as wide as the usual row, how many rows it splits alike, and how wide they are.
func tableShape(content string, separator rune) []int {
	var split, usual, widestHeading int
	rowsOfWidth := map[int]int{}
	table, _ := readCSV(content, separator) // as far as it can be read
	for _, row := range table.Rows[:min(len(table.Rows), sampleRows)] {
		cells, fields := row.Cells, row.Fields
		if fields < 2 {
			continue
		}
		split++
		if rowsOfWidth[fields]++; rowsOfWidth[fields] > rowsOfWidth[usual] {
			usual = fields
		}
		if couldBeHeadings(cells) {
			widestHeading = max(widestHeading, fields)
		}
	}
	headed := 0
	if split > 1 && widestHeading >= usual {
		headed = 1
	}
	return []int{headed, split + rowsOfWidth[usual], usual}
}

// couldBeHeadings allows for the odd digit, as in "Address 2".
func couldBeHeadings(cells []Cell) bool {
	digits := 0
	for _, cell := range cells {
		for _, r := range cell.Text {
			if unicode.IsDigit(r) {
				digits++
			}
		}
	}
	return digits < Row{Cells: cells}.Filled()-1
}
