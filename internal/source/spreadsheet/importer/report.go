package importer

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain/person"
	"hasp/internal/explain"
	"hasp/internal/source/spreadsheet/rentroll"
)

// Summary counts what happens to the units: "3 new, 1 changed, 5 unchanged".
func (t Totals) Summary() string {
	summary := fmt.Sprintf("%s new, %s changed, %s unchanged", text.Number(t.Created), text.Number(t.Changed), text.Number(t.Unchanged))
	if hardware := t.NewHardware(); hardware != "" {
		summary += "; " + hardware
	}
	return summary
}

// NewHardware counts the zones and locks that are added, or is "".
func (t Totals) NewHardware() string {
	var added []string
	if t.NewZones > 0 {
		added = append(added, text.Count(t.NewZones, "new zone"))
	}
	if t.NewLocks > 0 {
		added = append(added, text.Count(t.NewLocks, "new lock"))
	}
	return text.List(added)
}

// report writes sections of indented lines. A write error waits in the buffer until it is flushed.
type report struct{ *bufio.Writer }

func (r report) section(title string, lines []string) { r.stream(title, slices.Values(lines)) }

// stream writes a section without holding its lines, and nothing if there are none.
func (r report) stream(title string, lines iter.Seq[string]) {
	before, after := title+":\n", ""
	for line := range lines {
		fmt.Fprintf(r, "%s  %s\n", before, line)
		before, after = "", "\n"
	}
	fmt.Fprint(r, after)
}

// WriteReading writes how the file was understood, and what was assumed or left out.
func (p *Preview) WriteReading(w io.Writer) error {
	r := report{bufio.NewWriter(w)}
	var columns, statuses []string
	for _, c := range p.Roll.Columns {
		columns = append(columns, strconv.Quote(c.Heading)+" → "+string(c.Field))
	}
	for _, s := range p.Roll.Statuses {
		statuses = append(statuses, fmt.Sprintf("%q → %s (%s)", s.Word, cmp.Or(s.Explained(), "unknown"), text.Count(s.Rows, "row")))
	}
	r.section("Columns", columns)
	r.section("Status words", statuses)
	r.section("Notes", p.Roll.Notes)
	r.section("Skipped rows", Lines(p.Roll.Skipped))
	r.section("Warnings", Lines(p.Warnings))
	r.section("Left alone", Lines(p.LeftAlone))
	return r.Flush()
}

// WriteUnits writes what happens to each unit, with the changes of access last, where they are seen.
func (p *Preview) WriteUnits(w io.Writer) error {
	defer spareMemory(p.Roll)()
	r := report{bufio.NewWriter(w)}
	section := func(title string, group Group, describe func(Unit) string) {
		r.stream(title, func(yield func(string) bool) {
			for u := range p.Units(group) {
				if !yield(u.Name + ": " + describe(u)) {
					return
				}
			}
		})
	}
	section("New units", Created, func(u Unit) string {
		parts := []string{explain.Label(u.After)}
		if u.TenantAfter != "" {
			parts = append(parts, u.TenantAfter)
		}
		for _, d := range u.Differences {
			parts = append(parts, d.What+": "+d.To)
		}
		return strings.Join(parts, "; ")
	})
	section("Changed units", Changed, func(u Unit) string {
		var parts []string
		for _, d := range u.Differences {
			parts = append(parts, d.String())
		}
		if u.Before != u.After {
			parts = append(parts, explain.Label(u.Before)+" → "+explain.Label(u.After))
		}
		return strings.Join(parts, "; ")
	})
	section("Changes of tenant", Replaced, func(u Unit) string { return u.TenantBefore + " → " + u.TenantAfter })
	var unsure []string
	for _, q := range p.Questions {
		if q.Verdict == person.Unsure && !q.Answered {
			unsure = append(unsure, fmt.Sprintf("%s: %s may be %s", q.Unit.Name, q.Named.FullName(), q.Sitting.FullName()))
		}
	}
	r.section("Unsure, and taken as a change of tenant", unsure)
	section("Gaining access", Gaining, func(u Unit) string { return u.TenantAfter })
	section("Losing access", Losing, func(u Unit) string {
		if u.Replaced {
			return u.TenantBefore + " (replaced)"
		}
		return u.TenantBefore + " (" + explain.Label(u.After) + ")"
	})
	return r.Flush()
}

// Lines writes each remark on a line.
func Lines(remarks []rentroll.Remark) []string {
	lines := make([]string, len(remarks))
	for i, remark := range remarks {
		lines[i] = remark.String()
	}
	return lines
}
