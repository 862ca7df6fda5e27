package importer

import (
	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/store"
)

// planCodes has the commit give each tenant the first code that their rows hold. One that cannot be theirs is only a warning.
func (p *Preview) planCodes(tx *store.Tx) error {
	var accepted []int
	codeOf, holderOf := map[domain.TenantID]domain.Code{}, map[domain.Code]domain.TenantID{}
	for i, result := range p.plan.Results {
		row := &p.Roll.Rows[i]
		if row.GateCode == "" || result.Unit == nil || result.Unit.After.TenantID == 0 {
			continue
		}
		tenant := result.Unit.After.TenantID
		other, err := tx.FindCode(p.Location.ID, row.GateCode)
		if err != nil {
			return err
		}
		switch {
		case codeOf[tenant] == row.GateCode:
		case codeOf[tenant] != "":
			p.Warnings = append(p.Warnings, p.remark(row, rentroll.GateCode, "", "A tenant has one gate code, and an earlier row gave this one theirs."))
		case holderOf[row.GateCode] != 0 || other.ID != 0 && other.TenantID != tenant && other.Resting(tx.Now):
			p.Warnings = append(p.Warnings, p.remark(row, rentroll.GateCode, "", "This gate code is taken: somebody else has it, or had it lately. It was left out."))
		default:
			accepted, codeOf[tenant], holderOf[row.GateCode] = append(accepted, i), row.GateCode, tenant
		}
	}
	if len(accepted) == 0 {
		return nil
	}
	p.plan.SetCodes = func(g *apply.Gates) error {
		for _, i := range accepted {
			tenant := domain.Tenant{ID: p.plan.Results[i].Unit.After.TenantID}
			if _, err := g.SetCode(&tenant, p.Roll.Rows[i].GateCode, domain.Imported); err != nil && !fault.Is(err, fault.Invalid) && !fault.Is(err, fault.Conflict) {
				return err
			}
		}
		return nil
	}
	return nil
}
