package fault

import "hasp/internal/base/text"

// Line tidies a field's one line of text, and records a problem if it cannot be stored.
func (f *Fields) Line(field, typed string) string {
	line, err := text.Line(typed, text.MaxLength)
	f.Check(field, err)
	return line
}

// Required is Line for a field that may not be blank. The prompt says what to enter.
func (f *Fields) Required(field, typed, prompt string) string {
	if text.Tidy(typed) == "" {
		f.Add(field, "%s", prompt)
	}
	return f.Line(field, typed)
}
