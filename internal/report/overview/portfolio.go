package overview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/attention"
	"hasp/internal/store"
)

// Portfolio is a page of locations, and the sums over all of them.
type Portfolio struct {
	Rows      []Row
	Locations int

	Units, Denied, Losing, Attention int
	Overdue                          []Owed // one for each currency, the largest first
}

// Owed is money in one currency.
type Owed struct {
	Currency money.Currency
	Cents    int64
}

// Row is one location in the portfolio.
type Row struct {
	*Figures
	Attention attention.Load
	Sync      *domain.SyncStatus   // nil with no PMS
	Gate      *domain.KeypadStatus // the keypad that most needs a look; nil with none
}

// Order is a way to sort the portfolio, named as in its URL. A minus reverses it, and anything else puts trouble first.
type Order string

// The orders.
const (
	ByName      Order = "name"
	ByUnits     Order = "units"
	ByDenied    Order = "denied"
	ByLosing    Order = "losing"
	ByOverdue   Order = "overdue"
	ByAttention Order = "attention"
)

// Portfolio returns a page of the locations in scope.
func (s *Service) Portfolio(ctx context.Context, actor permission.Actor, order Order, page domain.Page) (*Portfolio, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Portfolio, error) {
		locations, err := tx.LocationRevisions(actor.Scope)
		if err != nil {
			return nil, err
		}
		figures, err := s.figures.Of(tx, locations)
		if err != nil {
			return nil, err
		}
		survey, err := s.attention.Survey(tx, actor.Scope, locations)
		if err != nil {
			return nil, err
		}
		p, rows := &Portfolio{Locations: len(locations)}, make([]Row, len(locations))
		for i, load := range survey.Loads() {
			rows[i] = Row{Figures: figures[i], Attention: load}
			p.add(&rows[i])
		}
		slices.SortFunc(p.Overdue, func(a, b Owed) int { return cmp.Compare(b.Cents, a.Cents) })
		p.Rows = pageOf(rows, order, page)
		return p, p.addHealth(tx, actor.Scope)
	})
}

func (p *Portfolio) add(r *Row) {
	p.Units, p.Denied, p.Losing, p.Attention = p.Units+r.Units, p.Denied+r.Denied, p.Losing+r.Losing, p.Attention+r.Attention.Open
	if r.Overdue.Units == 0 {
		return
	}
	currency := r.Location.Currency()
	i := slices.IndexFunc(p.Overdue, func(o Owed) bool { return o.Currency == currency })
	if i < 0 {
		i, p.Overdue = len(p.Overdue), append(p.Overdue, Owed{Currency: currency})
	}
	p.Overdue[i].Cents += r.Overdue.Owed.Cents()
}

// pageOf sorts rows that are in order of name, which then settles ties.
func pageOf(rows []Row, order Order, page domain.Page) (shown []Row) {
	type ranked struct {
		key [3]int64
		at  int
	}
	name, reversed := strings.CutPrefix(string(order), "-")
	ranks := make([]ranked, len(rows))
	for i := range rows {
		ranks[i] = ranked{rows[i].key(Order(name), i), i}
	}
	slices.SortFunc(ranks, func(a, b ranked) int {
		by := slices.Compare(a.key[:], b.key[:])
		if reversed {
			by = -by
		}
		return cmp.Or(by, a.at-b.at)
	})
	for _, r := range ranks[min((page.Number-1)*page.Size, len(ranks)):min(page.Number*page.Size, len(ranks))] {
		shown = append(shown, rows[r.at])
	}
	return shown
}

func (r *Row) key(order Order, position int) [3]int64 {
	switch order {
	case ByName:
		return [3]int64{int64(position)}
	case ByUnits:
		return [3]int64{int64(r.Units)}
	case ByDenied:
		return [3]int64{int64(r.Denied)}
	case ByLosing:
		return [3]int64{int64(r.Losing)}
	case ByOverdue:
		return [3]int64{r.Overdue.Owed.Cents()}
	case ByAttention:
		return [3]int64{int64(r.Attention.Open)}
	default:
		return [3]int64{-int64(r.Attention.Urgency), -int64(r.Attention.Open), -int64(r.Denied)}
	}
}

// addHealth looks at the links of the locations on the page, which change while no revision does.
func (p *Portfolio) addHealth(tx *store.Tx, scope domain.Scope) error {
	scope.Limited, scope.Locations = true, nil
	rows := map[domain.LocationID]*Row{}
	for i, row := range p.Rows {
		scope.Locations, rows[row.Location.ID] = append(scope.Locations, row.Location.ID), &p.Rows[i]
	}
	keypads, err := tx.KeypadStatuses(scope)
	if err != nil {
		return err
	}
	for i := range keypads {
		if k, row := &keypads[i], rows[keypads[i].LocationID]; row.Gate == nil || row.Gate.Trouble(tx.Now) == "" && (k.Trouble(tx.Now) != "" || k.Waiting > row.Gate.Waiting) {
			row.Gate = k
		}
	}
	syncs, err := tx.SyncStatuses(scope)
	for i := range syncs {
		rows[syncs[i].Location.ID].Sync = &syncs[i]
	}
	return err
}
