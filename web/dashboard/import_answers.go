package dashboard

import (
	"maps"
	"strings"

	"hasp/internal/domain/person"
	"hasp/internal/source/spreadsheet/importer"
	rentrollview "hasp/views/rentroll"
)

// takeAnswers saves what a preview's form says of who is who. It reports whether
// the preview must be shown again, since nobody may confirm what they have not seen.
func (d *Dashboard) takeAnswers(v *visit, f *form, upload importer.Upload) (again bool, err error) {
	given := importer.Answers{}
	for name := range f.Values {
		if unit, ok := strings.CutPrefix(name, rentrollview.AnswerPrefix); ok {
			given.Set(unit, f.Get(name) == "true")
		}
	}
	if len(given) == 0 {
		return false, nil
	}
	preview, err := d.Imports.Preview(v.ctx, v.actor, upload.Request)
	if err != nil {
		return false, err
	}
	again = f.Has(rentrollview.UpdateField)
	for _, q := range preview.Questions {
		if q.Verdict == person.Unsure && f.Has(rentrollview.UnsureField) {
			given.Set(q.Unit.Name, true)
		}
		if same, answered := given.For(q.Unit.Name); answered && same != q.Same {
			again = true
		}
	}
	if !again {
		return false, nil
	}
	answers := importer.Answers{}
	maps.Copy(answers, upload.Answers)
	maps.Copy(answers, given)
	return true, d.Imports.Answer(v.ctx, upload, answers)
}
