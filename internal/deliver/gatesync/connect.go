package gatesync

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
	"hasp/internal/deliver/gate"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

const draftLife = 30 * time.Minute

// draft is settings that work, until their preview is confirmed. The keypad knows nothing of it.
type draft struct {
	Link     domain.KeypadLink
	Settings outbound.Settings
}

func personAt(actor permission.Actor, k *domain.Keypad) string {
	return fmt.Sprint(k.ULID, " ", actor.Author.UserID)
}

// Keypad returns the keypad of the entry point with that ULID, to someone who needs a permission.
func (s *Service) Keypad(ctx context.Context, actor permission.Actor, need permission.Permission, ulid string) (domain.Keypad, error) {
	return permission.Reading(ctx, s.db, actor, need, func(tx *store.Tx) (domain.Keypad, error) { return tx.Keypad(actor.Scope, ulid) })
}

// Settings returns what a driver's form starts with: the keypad's settings if it has that link, less their secrets.
func (s *Service) Settings(k *domain.Keypad, driver *gate.Driver) (settings outbound.Settings, err error) {
	if k.Link == driver.Key {
		settings, err = s.settingsOf(k)
	}
	return driver.Fields.WithoutSecrets(settings), err
}

// Try tests settings against the gate, and keeps them for Preview and Connect. It changes nothing.
// Blank secrets are the keypad's own, as long as they would go to the same addresses.
func (s *Service) Try(ctx context.Context, actor permission.Actor, ulid string, driver *gate.Driver, typed outbound.Settings) error {
	k, err := s.Keypad(ctx, actor, permission.Administer, ulid)
	if err != nil {
		return err
	}
	settings := driver.Fields.Complete(typed)
	if k.Link == driver.Key {
		saved, err := s.settingsOf(&k)
		if err != nil {
			return err
		}
		settings = driver.Fields.KeepSecrets(typed, saved)
	}
	if err := driver.Fields.Check(settings, s.client.Guard()).Err(); err != nil {
		return err
	}
	if err := s.requireUnshared(ctx, actor, &k, driver, settings); err != nil {
		return err
	}
	if _, err := s.open(&k, driver, settings, nil).Inspect(ctx); err != nil {
		return outbound.AsRefusal(err)
	}
	return s.drafts.Post(ctx, personAt(actor, &k), &draft{driver.Key, settings}, draftLife)
}

// requireUnshared refuses a gate that another of the company's keypads has. Each would remove the other's codes, and spend its allowance.
func (s *Service) requireUnshared(ctx context.Context, actor permission.Actor, k *domain.Keypad, driver *gate.Driver, settings outbound.Settings) error {
	keypads, err := store.Reading(ctx, s.db, func(tx *store.Tx) ([]domain.KeypadStatus, error) { return tx.KeypadStatuses(actor.Scope) })
	for i := range keypads {
		other := &keypads[i].Keypad
		if other.ID == k.ID || other.Link != driver.Key {
			continue
		}
		theirs, err := s.settingsOf(other)
		if err != nil {
			return err
		}
		if theirs[driver.Target] == settings[driver.Target] && theirs.URL("") == settings.URL("") {
			return fault.Field(driver.Target, "The keypad of %s is connected to this already.", other.Name)
		}
	}
	return err
}

// read reads the gate with the settings that the actor last tried.
func (s *Service) read(ctx context.Context, actor permission.Actor, ulid string) (p *Preview, d *draft, entries []gate.Entry, err error) {
	p = &Preview{}
	if p.Keypad, err = s.Keypad(ctx, actor, permission.Administer, ulid); err != nil {
		return nil, nil, nil, err
	}
	if d, err = s.drafts.Read(ctx, personAt(actor, &p.Keypad)); d == nil {
		return nil, nil, nil, cmp.Or[error](err, fault.New(fault.Conflict, "This preview has expired. Enter the gate's settings again."))
	}
	if p.Driver, err = s.Driver(d.Link); err != nil {
		return nil, nil, nil, err
	}
	g := s.open(&p.Keypad, p.Driver, d.Settings, nil)
	if p.Profile, err = g.Inspect(ctx); err == nil {
		entries, err = g.Entries(ctx)
	}
	return p, d, entries, outbound.AsRefusal(err)
}

// Preview says what connecting with the settings last tried would do.
func (s *Service) Preview(ctx context.Context, actor permission.Actor, ulid string) (*Preview, error) {
	p, _, entries, err := s.read(ctx, actor, ulid)
	if err != nil {
		return nil, err
	}
	return p, s.db.Read(ctx, func(tx *store.Tx) error { return p.plan(tx, entries) })
}

// Choice is an admin's answer to a preview.
type Choice struct {
	Digest    string
	Leave     []string // the ids of the entries that are not to be adopted
	WatchOnly bool
	Groups    map[domain.ZoneID]domain.Groups
}

// Connect does what the preview said, unless the gate or the tenants have since moved.
func (s *Service) Connect(ctx context.Context, actor permission.Actor, ulid string, choice Choice) error {
	p, d, entries, err := s.read(ctx, actor, ulid)
	if err != nil {
		return err
	}
	plain, _ := json.Marshal(d.Settings) // it holds only text
	err = s.db.WriteBulk(ctx, func(tx *store.Tx) (err error) {
		if p.Keypad, err = tx.KeypadByID(p.Keypad.ID); err != nil {
			return err
		}
		if err := p.plan(tx, entries); err != nil {
			return err
		}
		if p.Digest() != choice.Digest {
			return fault.New(fault.Conflict, "The gate or the tenants changed while this preview was open, so nothing was connected. Check it again.")
		}
		p.Adoptions = slices.DeleteFunc(p.Adoptions, func(a Adoption) bool { return slices.Contains(choice.Leave, a.Entry.ID) })
		k := relinked(&p.Keypad, d.Link)
		k.WatchOnly, k.SealedSettings, k.Rules, k.Groups = choice.WatchOnly, s.box.Seal(plain), p.Profile.Rules, choice.Groups
		k.CheckedAt, k.Foreign = tx.Now, len(p.Foreign)+len(choice.Leave)
		k.DueAt, k.OpeningsAt, k.Sends = tx.Now, tx.Now, p.Keypad.Sends
		if err := tx.UpdateKeypad(&k); err != nil {
			return err
		}
		if err := p.commit(tx); err != nil {
			return err
		}
		how := map[bool]string{true: ", to watch only"}[k.WatchOnly]
		return cmp.Or(
			record(tx, actor.Author, &k, "Connected %s to %s%s, and adopted %s", k.Name, p.Driver.Name, how, text.Count(len(p.Adoptions), "code")),
			tx.Enqueue(jobargs.Reconcile{Keypad: int64(k.ID)}),
		)
	})
	if err != nil {
		return err
	}
	return s.drafts.Remove(ctx, personAt(actor, &p.Keypad))
}

func relinked(k *domain.Keypad, link domain.KeypadLink) domain.Keypad {
	return domain.Keypad{ID: k.ID, LocationID: k.LocationID, ULID: k.ULID, Name: k.Name, Link: link, Generation: k.Generation + 1}
}

// commit settles the codes, and then ties each placement to what the gate was seen to have.
func (p *Preview) commit(tx *store.Tx) error {
	g, err := apply.OpenGates(tx, p.Keypad.LocationID)
	for i := 0; i < len(p.Reissued) && err == nil; i++ {
		err = g.Discard(&p.Reissued[i])
	}
	adopted := map[domain.Holder]*gate.Entry{}
	for i := 0; i < len(p.Adoptions) && err == nil; i++ {
		a := &p.Adoptions[i]
		if a.Fate == Lends || a.Fate == Agrees && slices.ContainsFunc(p.Reissued, func(c domain.GateCode) bool { return c.Holder == a.Holder }) && a.Holder.TenantID != 0 {
			_, err = g.SetCode(&domain.Tenant{ID: a.Holder.TenantID}, a.Entry.Code, domain.Adopted)
		}
		if a.Fate != Surplus {
			adopted[a.Holder] = &a.Entry
		}
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(g.TouchAll(), g.Finish()); err != nil {
		return err
	}
	placements, err := tx.Placements(p.Keypad.ID)
	for i := 0; i < len(placements) && err == nil; i++ {
		placed := &placements[i]
		e := cmp.Or(p.kept[placed.ID], adopted[placed.Holder], &gate.Entry{})
		delete(adopted, placed.Holder)
		if p.Keypad.Link != p.Driver.Key {
			placed.Sent = domain.Sent{}
		}
		placed.Held, placed.Urgent, placed.Failures, placed.Problem = heldAs(e, placed.Held), false, 0, ""
		placed.DiffersSince = time.Time{}
		err = tx.SavePlacement(placed)
	}
	for i := 0; i < len(p.Adoptions) && err == nil; i++ {
		if a := &p.Adoptions[i]; a.Fate == Surplus || adopted[a.Holder] == &a.Entry {
			err = tx.SavePlacement(&domain.Placement{KeypadID: p.Keypad.ID, Want: domain.Want{Name: a.Want.Name, Units: a.Want.Units}, Held: heldAs(&a.Entry, domain.Held{})})
		}
	}
	return err
}

// Unlink has a keypad kept by hand or from the list. The gate is left as it is, and what it has yet to confirm stays to be done.
func (s *Service) Unlink(ctx context.Context, actor permission.Actor, ulid string, link domain.KeypadLink) error {
	return permission.Write(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) error {
		old, err := tx.Keypad(actor.Scope, ulid)
		k := relinked(&old, link)
		if err != nil || old.Link == link {
			return err
		}
		if k.Called() {
			return fault.Field("link", "Choose by hand, or the list.")
		}
		placements, err := tx.Placements(k.ID)
		for i := 0; i < len(placements) && err == nil; i++ {
			p := &placements[i]
			held := domain.Held{}
			if side := p.Side(); side == domain.StillAdmits || p.Want.Opens && side != domain.NotHeard {
				held = domain.Held{Code: cmp.Or(p.Held.Code, p.Sent.Code), State: domain.Working}
			}
			p.Held, p.Sent, p.Problem = held, domain.Sent{}, ""
			err = tx.SavePlacement(p)
		}
		if err != nil {
			return err
		}
		how := map[domain.KeypadLink]string{domain.ByHand: "by hand", domain.ByList: "from the list of codes"}[link]
		return cmp.Or(tx.UpdateKeypad(&k), record(tx, actor.Author, &k, "Set the keypad of %s to be kept %s", k.Name, how))
	})
}

// CheckNow ends a keypad's waits, and has its gate read in full.
func (s *Service) CheckNow(ctx context.Context, actor permission.Actor, ulid string) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		k, err := tx.Keypad(actor.Scope, ulid)
		if err != nil {
			return err
		}
		if !k.Called() {
			return fault.New(fault.Conflict, "Hasp does not call this gate, so it cannot check it.")
		}
		k.CompareAt, k.DueAt, k.RetryAt = tx.Now, tx.Now, time.Time{}
		return cmp.Or(tx.UpdateKeypad(&k), tx.HurryPlacements(k.ID), tx.Enqueue(jobargs.Reconcile{Keypad: int64(k.ID)}))
	})
}
