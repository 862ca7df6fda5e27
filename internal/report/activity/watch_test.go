package activity_test

import (
	"context"
	"errors"
	"testing"

	"hasp/internal/app/apptest"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/report/activity"
)

func TestAWatcherWakesOnlyThoseWhoseScopeChanged(t *testing.T) {
	install := apptest.Open(t)
	company, rival := install.Company("Harbor Storage"), install.Company("Rival Storage")
	wharf, hill := install.Location(company, "Wharf Street"), install.Location(company, "Hill Road")
	install.Let(hill, "H1", "Ada Moss", "", fact.Update{})
	install.Let(install.Location(rival, "Mill Lane"), "M1", "Bo Reed", "", fact.Update{})

	watcher := activity.NewWatcher(install.DB)
	ctx, leave := context.WithCancel(t.Context())
	wait := func(scopes ...domain.Scope) chan error {
		ended := make(chan error, len(scopes))
		for _, scope := range scopes {
			seen, err := install.Activity.Revision(ctx, scope)
			install.Must(err)
			go func() { ended <- watcher.Wait(ctx, scope, seen) }()
		}
		return ended
	}
	others := wait(hill.Scope(), domain.Scope{Company: rival.ID})
	for _, unit := range []string{"A1", "A2"} {
		concerned := wait(wharf.Scope(), domain.Scope{Company: company.ID}, domain.Everything)
		install.Let(wharf, unit, "Cy Hart", "", fact.Update{})
		for range cap(concerned) {
			install.Must(<-concerned)
		}
	}
	leave()
	for range cap(others) {
		if err := <-others; !errors.Is(err, context.Canceled) {
			t.Errorf("a page about another location ended with %v", err)
		}
	}
}
