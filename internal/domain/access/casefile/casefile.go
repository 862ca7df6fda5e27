// Package casefile runs the engine on JSON cases, one a line, with no database.
package casefile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"hasp/internal/domain/access"
)

const maxLineBytes = 16 << 20

type answer struct {
	Units []unitAnswer `json:"units"`
}

type unitAnswer struct {
	Name         string         `json:"name"`
	State        *access.State  `json:"access_state"`
	Reason       *access.Reason `json:"access_reason"`
	Step         string         `json:"step"`
	NextChangeAt *time.Time     `json:"next_change_at"`
}

// Run answers each case in r on its own line of w, and stops at the first bad one.
// A case that gives no time is decided at now.
func Run(r io.Reader, w io.Writer, now time.Time) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLineBytes)
	answers := json.NewEncoder(w)
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		c, err := parseCase(line, now)
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if err := answers.Encode(c.decide()); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	return nil
}

func (c engineCase) decide() answer {
	var groups [][]int
	groupOf := map[tenantKey]int{}
	for i, u := range c.units {
		group, known := groupOf[u.Tenant]
		if !known || u.Tenant == "" {
			group, groupOf[u.Tenant], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[group] = append(groups[group], i)
	}

	moment := c.policy.At(c.now)
	answers := make([]unitAnswer, len(c.units))
	for _, group := range groups {
		units, decisions := make([]access.Unit, len(group)), make([]access.Decision, len(group))
		for at, i := range group {
			units[at] = c.units[i].engineUnit()
		}
		moment.Decide(units, decisions)
		for at, i := range group {
			d := decisions[at]
			answers[i] = unitAnswer{
				Name:         c.units[i].Name,
				State:        nullIfZero(d.Outcome.State()),
				Reason:       nullIfZero(d.Outcome.Reason()),
				Step:         d.Outcome.Step().String(),
				NextChangeAt: nullIfZero(d.NextChangeAt),
			}
		}
	}
	return answer{answers}
}

func nullIfZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
