// Package rentroll draws the steps of an import.
package rentroll

import (
	"context"
	"slices"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/rentroll"
	"hasp/views/ui"
)

// list is one tab of a preview: either a group of units or some remarks.
type list struct {
	key, label string
	size       int
	group      importer.Group
	remarks    []rentroll.Remark
}

// listsOf returns a preview's tabs that have anything in them, the weightiest first.
func listsOf(p *importer.Preview) []list {
	remarks := func(key, label string, remarks []rentroll.Remark) list {
		return list{key: key, label: label, size: len(remarks), remarks: remarks}
	}
	t := p.Totals
	return slices.DeleteFunc([]list{
		remarks("problems", "Problems", p.Problems),
		{key: "replaced", label: "Change of tenant", size: t.Replaced, group: importer.Replaced},
		{key: "losing", label: "Losing access", size: t.Losing, group: importer.Losing},
		{key: "changed", label: "Changed", size: t.Changed, group: importer.Changed},
		{key: "new", label: "New", size: t.Created, group: importer.Created},
		{key: "denied", label: "New and denied", size: t.NewDenied, group: importer.NewDenied},
		{key: "gaining", label: "Gaining access", size: t.Gaining, group: importer.Gaining},
		remarks("warnings", "Warnings", p.Warnings),
		remarks("left-alone", "Left alone", p.LeftAlone),
		remarks("skipped", "Skipped rows", p.Roll.Skipped),
	}, func(l list) bool { return l.size == 0 })
}

func tabsOf(ctx context.Context, lists []list) (tabs []ui.Tab, shown list) {
	shown = lists[max(0, slices.IndexFunc(lists, func(l list) bool { return l.key == ui.Query(ctx, "show") }))]
	for _, l := range lists {
		tabs = append(tabs, ui.Tab{Label: l.label, Href: listURL(ctx, l.key), Count: text.Number(l.size), Current: l.key == shown.key})
	}
	return tabs, shown
}

func listURL(ctx context.Context, key string) string {
	return ui.WithQuery(ctx, "show", key) + "#lists"
}

func (l list) bounds(page domain.Page) (from, to int) {
	return min((page.Number-1)*page.Size, l.size), min(page.Number*page.Size, l.size)
}

// whoLoses names the first few people who lose access.
func whoLoses(p *importer.Preview) string {
	const named = 5
	var people []string
	for _, u := range p.Slice(importer.Losing, 0, named) {
		people = append(people, u.TenantBefore+" ("+u.Name+")")
	}
	if rest := p.Totals.Losing - named; rest > 0 {
		people = append(people, text.Number(rest)+" more")
	}
	return text.List(people)
}
