package rentroll

import (
	"slices"

	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/views/ui"
)

const leftToHasp = "As the file or the country suggests"

var (
	dateOrderOptions = []ui.Option{
		{Label: leftToHasp},
		{Value: string(rentroll.MonthFirst), Label: "4 March 2026 (month first)"},
		{Value: string(rentroll.DayFirst), Label: "3 April 2026 (day first)"},
		{Value: string(rentroll.YearFirst), Label: "26 April 2003 (year first)"},
	}
	decimalMarkOptions = []ui.Option{{Label: leftToHasp}, {Value: ".", Label: "1,250.00"}, {Value: ",", Label: "1.250,00"}}
)

func optionsOf[T ~string](choices []rentroll.Option[T]) []ui.Option {
	options := make([]ui.Option, len(choices))
	for i, c := range choices {
		options[i] = ui.Option{Value: string(c.Value), Label: c.Label}
	}
	return options
}

func sheetOptions(roll *rentroll.Roll) (options []ui.Option) {
	if roll.AsksSheet {
		options = append(options, ui.Option{Label: "Choose a sheet…"})
	}
	for _, name := range roll.Sheets {
		options = append(options, ui.Option{Value: name, Label: name})
	}
	return options
}

// meaningOptions starts with a blank choice where no one meaning is the word's now.
func meaningOptions(word rentroll.StatusWord) (options []ui.Option, chosen string) {
	options = optionsOf(rentroll.Meanings)
	switch len(word.Meanings) {
	case 0:
		return slices.Insert(options, 0, ui.Option{Label: "Choose a meaning…"}), ""
	case 1:
		return options, string(word.Meanings[0])
	}
	return slices.Insert(options, 0, ui.Option{Label: word.Explained()}), ""
}

func unknownWords(roll *rentroll.Roll) []rentroll.StatusWord {
	return slices.DeleteFunc(slices.Clone(roll.Statuses), func(s rentroll.StatusWord) bool { return s.Meanings != nil })
}

func unknownFirst(words []rentroll.StatusWord) []rentroll.StatusWord {
	return slices.SortedStableFunc(slices.Values(words), func(a, b rentroll.StatusWord) int {
		return min(len(a.Meanings), 1) - min(len(b.Meanings), 1)
	})
}

// mappingProblems puts the questions about columns, and one for all the unknown status words.
func mappingProblems(roll *rentroll.Roll) (questions []string) {
	for _, p := range roll.Problems {
		if p.Mapping && p.Value == "" {
			questions = append(questions, p.Message)
		}
	}
	if unknown := unknownWords(roll); len(unknown) > 0 {
		questions = append(questions, "Choose a meaning for "+text.Count(len(unknown), "status word")+" below.")
	}
	return questions
}
