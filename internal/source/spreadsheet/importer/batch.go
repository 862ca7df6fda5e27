package importer

import (
	"cmp"
	"fmt"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/person"
	"hasp/internal/identity/locksmith"
	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/internal/store"
)

// builder turns a roll into a batch, given the location as it stands.
type builder struct {
	*Preview
	tx        *store.Tx
	locks     locksmith.Locksmith
	mayAdd    bool // zones and locks
	startRent bool
	answers   Answers
	rule      person.Rule

	units   map[domain.UnitID]*domain.Unit
	tenants map[domain.TenantID]*domain.Tenant
	records []*domain.Tenant // the same, oldest first
	lines   []line
	batch   apply.Batch
}

// line is one row of the roll on its way to being a change.
type line struct {
	*rentroll.Row
	unit      *domain.Unit  // nil if it is new
	change    *apply.Change // in the batch
	ambiguous bool          // several units have its name, so it changes none
}

func (s *Service) plan(tx *store.Tx, actor permission.Actor, req Request, roll *rentroll.Roll, mayAdd bool) (*Preview, error) {
	p := newPreview(req, roll)
	if len(p.Problems) > 0 {
		return p, nil
	}
	// The builder is not kept, so that its copy of the location is freed before the apply line reads its own.
	batch, err := (&builder{Preview: p, tx: tx, locks: s.locks, mayAdd: mayAdd, startRent: req.Mapping.StartRent, answers: req.Answers}).build()
	if err != nil || len(p.Problems) > 0 {
		return p, err
	}
	batch.Location, batch.Author = p.Location.ID, actor.Author
	batch.Author.Via = domain.ViaSpreadsheet
	batch.Summary, batch.AlwaysLog = fmt.Sprintf("Imported %s from %s", text.Count(len(roll.Rows), "unit"), tidyFileName(req.FileName)), true
	if p.plan, err = apply.Preview(tx, batch); err != nil {
		return nil, err
	}
	for i, result := range p.plan.Results {
		if row := &roll.Rows[i]; result.Refusal != nil {
			p.Problems = append(p.Problems, p.remark(row, rentroll.Unit, row.Unit, result.Refusal.Message))
		}
	}
	if err := p.planCodes(tx); err != nil {
		return nil, err
	}
	slices.SortStableFunc(p.Warnings, func(x, y rentroll.Remark) int { return cmp.Compare(x.Row, y.Row) })
	p.sumUp(req)
	return p, nil
}

// build returns one change for each row of the roll, in its order, unless it finds problems.
func (b *builder) build() (none apply.Batch, err error) {
	if err := b.load(); err != nil {
		return none, err
	}
	b.rule = b.newRule()
	b.matchUnits()
	b.checkAnswers()
	if err := b.matchHardware(); err != nil || len(b.Problems) > 0 {
		return none, err
	}
	b.matchTenants()
	b.matchRents()
	return b.batch, nil
}

func (b *builder) load() (err error) {
	if err := b.tx.LockLocation(b.Location.ID); err != nil {
		return err
	}
	if b.Location, err = b.tx.LocationByID(b.Location.ID); err != nil {
		return err
	}
	units, err := b.tx.UnitsAt(b.Location.ID)
	if err != nil {
		return err
	}
	tenants, err := b.tx.TenantsAt(b.Location.ID)
	b.units, b.tenants = make(map[domain.UnitID]*domain.Unit, len(units)), make(map[domain.TenantID]*domain.Tenant, len(tenants))
	for i := range units {
		b.units[units[i].ID] = &units[i]
	}
	slices.SortFunc(tenants, func(x, y domain.Tenant) int { return cmp.Compare(x.ID, y.ID) })
	for i := range tenants {
		if tenants[i].MergedInto == 0 {
			b.tenants[tenants[i].ID], b.records = &tenants[i], append(b.records, &tenants[i])
		}
	}
	return err
}

const nameIsShared = "More than one unit has this name, so the row was left alone."

// matchUnits finds each row's unit by name, and keeps only the facts that staff may write.
func (b *builder) matchUnits() {
	byName, shared := make(map[string]*domain.Unit, len(b.units)), map[string]bool{}
	for _, unit := range b.units {
		key := text.Key(unit.Name)
		other := byName[key]
		if other != nil && !other.Archived() && !unit.Archived() {
			shared[key] = true
		}
		if other == nil || likelier(unit, other) {
			byName[key] = unit
		}
	}
	for _, twice := range b.Roll.Twice {
		if shared[text.Key(twice.Value)] {
			twice.Message = nameIsShared
			b.LeftAlone = append(b.LeftAlone, twice)
		} else {
			b.Problems = append(b.Problems, twice)
		}
	}
	b.lines, b.batch.Changes = make([]line, len(b.Roll.Rows)), make([]apply.Change, len(b.Roll.Rows))
	for i := range b.lines {
		l := &b.lines[i]
		l.Row, l.change = &b.Roll.Rows[i], &b.batch.Changes[i]
		key := text.Key(l.Unit)
		l.unit, l.change.Update = byName[key], l.Facts
		delete(byName, key)
		switch {
		case l.unit == nil:
			l.change.Name, l.change.Listed = fact.Set(l.Unit), fact.Set(true)
		case shared[key] && (b.Roll.Export || l.owned()):
			l.Row, *l.change, l.ambiguous = &rentroll.Row{Number: l.Number, Unit: l.Unit}, apply.Change{Unit: l.unit.ID}, true
			b.LeftAlone = append(b.LeftAlone, b.remark(l.Row, rentroll.Unit, l.Unit, nameIsShared))
		case l.owned():
			l.change.Unit = l.unit.ID
			b.dropOwnedFacts(l)
		default:
			l.change.Unit, l.change.Listed = l.unit.ID, fact.Set(true)
			if !l.unit.Occupied && !l.Facts.Occupied.Or(true) {
				l.change.Occupied = fact.Value[bool]{} // nobody moves out of a vacant unit
			}
		}
	}
	b.warnOfLookalikes(byName)
}

// likelier orders units of one name: live before archived, staff's before a source's, then the oldest.
func likelier(a, b *domain.Unit) bool {
	if a.Archived() != b.Archived() {
		return b.Archived()
	}
	if own := a.Source.Type == domain.Standalone; own != (b.Source.Type == domain.Standalone) {
		return own
	}
	return a.ID < b.ID
}

// owned reports whether a PMS or a partner has the say over the unit's facts.
func (l *line) owned() bool { return l.unit != nil && l.unit.Source.Type != domain.Standalone }

// dropOwnedFacts drops the facts that the unit's source owns, and reports that it did.
func (b *builder) dropOwnedFacts(l *line) {
	kept := b.Location.EditableFacts(l.unit.Source.Type)
	sitting := b.sitting(l)
	if l.unit.Archived() || l.Facts.Occupied.Or(l.unit.Occupied) != l.unit.Occupied || sitting != nil && !l.Tenant.IsZero() && !b.rule.Compare(l.sides(sitting)).IsSame() {
		kept = 0 // the row is about another tenancy
	}
	u := &l.change.Update
	*u = fact.Update{
		MoveIn: only(kept, fact.MoveIn, u.MoveIn), Balance: only(kept, fact.Balance, u.Balance), PaidThrough: only(kept, fact.PaidThrough, u.PaidThrough),
		Lockout: only(kept, fact.Lockout, u.Lockout), LockExempt: only(kept, fact.LockExempt, u.LockExempt),
		Auction: only(kept, fact.Auction, u.Auction), Unrentable: only(kept, fact.Unrentable, u.Unrentable),
	}
	if u.Mentions() == l.Facts.Mentions() && l.Tenant.IsZero() {
		return
	}
	why := "A partner's system keeps this unit, so its facts were left alone."
	if l.unit.Source.Type == domain.Pull {
		why = "This unit is synced from a PMS, so the facts that come from there were left alone."
	}
	b.LeftAlone = append(b.LeftAlone, b.remark(l.Row, rentroll.Unit, l.Unit, why))
}

func only[T any](kept fact.Kinds, kind fact.Kind, value fact.Value[T]) fact.Value[T] {
	if kept.Has(kind) {
		return value
	}
	return fact.Value[T]{}
}

// warnOfLookalikes catches a spreadsheet that has turned 007 into 7, which would make a second unit.
func (b *builder) warnOfLookalikes(unlisted map[string]*domain.Unit) {
	loosely := func(name string) string { return text.SortKey(text.Fold(name)) }
	names := make(map[string]string, len(unlisted))
	for _, unit := range unlisted {
		if !unit.Archived() {
			names[loosely(unit.Name)] = unit.Name
		}
	}
	for i := range b.lines {
		if l := &b.lines[i]; l.unit == nil && len(names) > 0 && names[loosely(l.Unit)] != "" {
			b.warn(l, rentroll.Unit, l.Unit, "This makes a new unit, beside %s. If they are one unit, spell its name that way in the file.", names[loosely(l.Unit)])
		}
	}
}

func (b *builder) problem(l *line, field rentroll.Field, value, format string, args ...any) {
	b.Problems = append(b.Problems, b.remark(l.Row, field, value, fmt.Sprintf(format, args...)))
}

func (b *builder) warn(l *line, field rentroll.Field, value, format string, args ...any) {
	b.Warnings = append(b.Warnings, b.remark(l.Row, field, value, fmt.Sprintf(format, args...)))
}

func (p *Preview) remark(row *rentroll.Row, field rentroll.Field, value, message string) rentroll.Remark {
	remark := rentroll.Remark{Row: row.Number, Value: value, Message: message}
	if at := slices.IndexFunc(p.Roll.Columns, func(c rentroll.Column) bool { return c.Field == field }); at >= 0 {
		remark.Column = p.Roll.Columns[at].Heading
	}
	return remark
}
