package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"hasp/internal/deliver/alert"
	"hasp/internal/deliver/message"
	"hasp/internal/deliver/notice"
	"hasp/internal/deliver/portal"
	"hasp/internal/deliver/webhook"
)

const (
	dispatchEvery = 2 * time.Second
	watchEvery    = 5 * time.Second // it reads every connection and keypad
)

// Messaging holds the services that tell people and their systems what has happened.
type Messaging struct {
	Portal   *portal.Service
	Messages *message.Service
	Notices  *notice.Service
	Alerts   *alert.Service
	Webhooks *webhook.Service

	// ListeningAt stands in for the public URL in links, where there is none. A server sets it before it starts.
	ListeningAt string
}

func (a *App) prepareMessaging() {
	a.Portal = portal.New(a.DB)
	a.Messages = message.New(a.DB, a.Key, a.Jobs, a.Config.Messages, func() string { return cmp.Or(a.Config.PublicURL, a.ListeningAt) })
	a.Notices = notice.New(a.DB, a.Jobs, a.Messages, a.Portal)
	a.Alerts = alert.New(a.DB, a.Jobs, a.Messages, a.Attention.Summary)
	a.Webhooks = webhook.New(a.DB, a.Key, a.Jobs, a.Config.Webhooks)
}

func (a *App) startMessaging(ctx context.Context) error {
	a.workers.every(dispatchEvery, "start the messages and webhooks that are due", func(ctx context.Context) error {
		_, err := a.Dispatch(ctx)
		return err
	})
	a.workers.every(watchEvery, "watch for trouble", a.Alerts.Watch)
	a.workers.every(portal.SaveVisitsEvery, "save tenants' visits", a.Portal.SaveVisits)
	a.workers.every(time.Hour, "forget old emails to staff", a.Messages.Prune)
	a.workers.every(time.Hour, "forget delivered webhook events", a.Webhooks.Prune)
	return a.Messages.Resume(ctx)
}

// Dispatch starts a job for each digest, notice, message and webhook that is due, and returns how many things were.
func (a *App) Dispatch(ctx context.Context) (due int, err error) {
	for _, schedule := range []func(context.Context) (int, error){a.Alerts.Schedule, a.Notices.Schedule, a.Messages.Schedule, a.Webhooks.Schedule} {
		n, failure := schedule(ctx)
		due, err = due+n, errors.Join(err, failure)
	}
	return due, err
}

func (a *App) closeMessaging() {
	a.Messages.Close()
	a.Webhooks.Close()
	if err := a.Portal.SaveVisits(context.Background()); err != nil {
		a.Log.Warn("tenants' latest visits were not saved", "error", err)
	}
}
