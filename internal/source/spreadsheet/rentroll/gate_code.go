package rentroll

import (
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/source/spreadsheet/sheet"
)

// gateCode never stops an import, and its warning does not quote what may be a credential.
func (r *reader) gateCode(row sheet.Row) domain.Code {
	typed := r.cell(row, GateCode).Text
	if isBlank(typed) || noCode.MatchString(text.Fold(typed)) {
		return ""
	}
	code, err := domain.ParseCode(bareDigits(typed))
	if err != nil {
		r.Warnings = append(r.Warnings, Remark{Row: row.Number, Column: r.by[GateCode][0].Heading, Message: "This gate code was left out: " + err.Error() + "."})
	}
	return code
}
