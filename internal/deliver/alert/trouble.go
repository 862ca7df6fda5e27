package alert

import (
	"context"
	"fmt"

	"hasp/internal/domain"
	"hasp/internal/explain"
	"hasp/internal/store"
)

// turn is the start or end of a trouble.
type turn struct {
	domain.Trouble
	ended bool
}

// Watch announces each trouble that has begun or ended since it last looked.
// Time alone can bring trouble, so it runs on a timer. It writes nothing while nothing has turned.
func (s *Service) Watch(ctx context.Context) error {
	found, err := store.Reading(ctx, s.db, turns)
	if err != nil || len(found) == 0 {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.AdvisoryLock("troubles"); err != nil {
			return err
		}
		found, err := turns(tx) // another server may have got here first
		for i := 0; i < len(found) && err == nil; i++ {
			err = s.announce(tx, found[i])
		}
		return err
	})
}

func troubles(tx *store.Tx) (all []domain.Trouble, err error) {
	syncs, err := tx.TroubledSyncs(domain.Everything, domain.Page{})
	if err != nil {
		return nil, err
	}
	for _, sync := range syncs {
		all = append(all, domain.Trouble{LocationID: sync.Location.ID, System: domain.TroubledSync, Name: "The PMS sync", Cause: string(sync.Trouble()), Since: tx.Now})
	}
	keypads, err := tx.KeypadStatuses(domain.Everything)
	for _, k := range keypads {
		if cause := k.Trouble(tx.Now); cause != "" {
			all = append(all, domain.Trouble{LocationID: k.LocationID, System: domain.TroubledGate, Subject: k.ULID, Name: "The keypad of " + k.Name, Cause: string(cause), Since: tx.Now})
		}
	}
	return all, err
}

func turns(tx *store.Tx) (found []turn, err error) {
	now, err := troubles(tx)
	if err != nil {
		return nil, err
	}
	announced, err := tx.AnnouncedTroubles()
	identity := func(t domain.Trouble) domain.Trouble {
		return domain.Trouble{LocationID: t.LocationID, System: t.System, Subject: t.Subject}
	}
	known := map[domain.Trouble]domain.Trouble{}
	for _, t := range announced {
		known[identity(t)] = t
	}
	for _, t := range now {
		// One spell of trouble is one email, unless it comes to need a person: a lesser trouble must not hide that.
		if before, ok := known[identity(t)]; !ok || needsPerson(t) && !needsPerson(before) {
			found = append(found, turn{Trouble: t})
		}
		delete(known, identity(t))
	}
	for _, t := range announced {
		if _, over := known[identity(t)]; over {
			found = append(found, turn{t, true})
		}
	}
	return found, err
}

func needsPerson(t domain.Trouble) bool {
	return t.Cause == string(domain.SyncHeld) || t.Cause == string(domain.SyncRejected) || t.Cause == string(domain.GateRejected)
}

func (s *Service) announce(tx *store.Tx, t turn) error {
	at, err := tx.LocationByID(t.LocationID)
	if err != nil {
		return err
	}
	if err := tx.SetAnnounced(t.Trouble, !t.ended); err != nil {
		return err
	}
	state, advice := explain.Trouble(t.Trouble)
	event, subject, body := ".troubled", t.Name+" "+state, fmt.Sprintf("%s at %s %s. %s", t.Name, at.Name, state, advice)
	if t.ended {
		// A link that was disconnected is no longer in trouble either, and must not be called well.
		outcome := "has recovered"
		if t.System == domain.TroubledGate {
			outcome = "is no longer in trouble"
		} else if at.PullSource == "" {
			outcome = "has been disconnected"
		}
		event, subject = ".recovered", t.Name+" "+outcome
		body = fmt.Sprintf("%s at %s %s. Its trouble began on %s.", t.Name, at.Name, outcome, explain.At(at.Place()).Time(t.Since))
	}
	if has, err := tx.HasWebhookEndpoints(at.CompanyID); err != nil {
		return err
	} else if has {
		data := domain.EventData{Location: at.ULID, EntryPoint: t.Subject, Cause: t.Cause}
		if err := tx.AppendWebhookEvent(at.CompanyID, domain.EventType(string(t.System)+event), data); err != nil {
			return err
		}
	}
	return s.tell(tx, at, func(_ domain.User, c domain.AlertChoices) bool { return c.Trouble }, at.Name+": "+subject, body, pageAbout(t.Trouble, at))
}

func pageAbout(t domain.Trouble, at domain.Location) string {
	if t.System == domain.TroubledSync {
		return "/sync?location=" + at.ULID
	}
	return "/attention?location=" + at.ULID
}
