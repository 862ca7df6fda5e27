// Package sync draws the pages about where a location's facts come from, and how well they are arriving.
package sync

import (
	"context"
	"strings"
	"time"

	"github.com/a-h/templ"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
	"hasp/views/ui"
)

// Home returns the address of a location's sync page.
func Home(at domain.Location) string { return "/sync?location=" + at.ULID }

// Path returns the address of one of a location's other sync pages or actions.
func Path(at domain.Location, rest string) string { return "/locations/" + at.ULID + "/sync/" + rest }

// RunPath returns the address of a run's page.
func RunPath(run domain.SyncRun) string { return "/sync/runs/" + run.ULID }

func crumbs(at domain.Location) []ui.Link {
	return []ui.Link{{Label: "Sync at " + at.Name, Href: Home(at)}}
}

var mechanisms = []ui.Option{
	{Value: string(domain.MechanismSweep), Label: "Full sync"},
	{Value: string(domain.MechanismPoll), Label: "Poll"},
	{Value: string(domain.MechanismRefresh), Label: "Tenant refresh"},
	{Value: string(domain.MechanismWebhook), Label: "Webhook"},
	{Value: string(domain.MechanismPush), Label: "Partner push"},
	{Value: string(domain.MechanismImport), Label: "Import"},
}

var statuses = []ui.Option{
	{Value: string(domain.RunSucceeded), Label: "Succeeded"},
	{Value: string(domain.RunFailed), Label: "Failed"},
	{Value: string(domain.RunHeld), Label: "Held"},
	{Value: string(domain.RunDismissed), Label: "Dismissed"},
	{Value: string(domain.RunReplaced), Label: "Replaced"},
}

func mechanismName(m domain.Mechanism) string {
	for _, option := range mechanisms {
		if option.Value == string(m) {
			return option.Label
		}
	}
	return string(m)
}

func took(run domain.SyncRun) string {
	if run.FinishedAt.IsZero() {
		return ui.None
	}
	return ui.Duration(run.FinishedAt.Sub(run.StartedAt))
}

// result says what a finished run did, or why it failed.
func result(run domain.SyncRun) string {
	if run.Error != "" || run.Open() {
		return run.Error
	}
	var parts []string
	for _, part := range []struct {
		n    int
		verb string
	}{{run.Created, "new"}, {run.Changed, "changed"}, {run.Archived, "archived"}, {run.Refused, "skipped"}} {
		if part.n > 0 {
			parts = append(parts, text.Number(part.n)+" "+part.verb)
		}
	}
	switch {
	case run.Status != domain.RunSucceeded:
		return text.Count(run.Total, "unit") + ": " + strings.Join(append(parts, "changes held back"), ", ")
	case len(parts) > 0:
		return text.Count(run.Total, "unit") + ": " + strings.Join(parts, ", ")
	case run.Total == 0 && run.Mechanism == domain.MechanismPoll:
		return "No change"
	}
	return text.Count(run.Total, "unit") + ", no change"
}

func schedule(s pms.Schedule) string {
	switch {
	case s.Nightly:
		return "Nightly, in the hour before local midnight"
	case s.Every%time.Hour == 0 && s.Every > time.Hour:
		return "Every " + text.Count(int(s.Every/time.Hour), "hour")
	}
	return "Every " + text.Count(int(s.Every/time.Minute), "minute")
}

// between says how changes arrive between full syncs.
func between(c *pms.Connector) string {
	var ways []string
	for _, poll := range c.Polls {
		ways = append(ways, "a poll for "+strings.ToLower(poll.Name))
	}
	if c.Webhook != nil {
		ways = append(ways, "webhooks")
	}
	return ui.Capital(strings.Join(append(ways, "a tenant's refresh when asked"), "; "))
}

// kinds lists the facts of a set that bear on access.
func kinds(set fact.Kinds) string {
	var names []string
	for _, kind := range set.Without(fact.Ledger).List() {
		names = append(names, kind.String())
	}
	return text.List(names)
}

// refetchInto says where a page or dialog that fetches itself again goes.
func refetchInto(ctx context.Context) templ.Attributes {
	if ui.FrameOf(ctx).InDialog {
		return templ.Attributes{"hx-target": "#dialog"}
	}
	return templ.Attributes{"hx-target": "#main", "hx-select": "#main", "hx-swap": "outerMorph"}
}
