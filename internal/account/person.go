package account

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"hasp/internal/auth"
	"hasp/internal/fault"
	"hasp/internal/secret"
	"hasp/internal/store"
	"hasp/internal/text"
)

// EditPerson changes someone's name, role, locations or staff role, with effect from their next request.
// If seen is not blank, it must be the person's Fingerprint.
func (s *Service) EditPerson(ctx context.Context, actor auth.Actor, ulid string, in Profile, seen string) error {
	return s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, before store.User) error {
		choices, err := choicesOf(tx, actor)
		if err != nil {
			return err
		}
		if seen != "" && seen != Fingerprint(before) {
			return fault.Stale("%s is now %s at %s, with the staff role %s", before.Name, before.Role, choices.Reach(before), cmp.Or(choices.StaffRoleOf(before).Name, "none"))
		}
		after := before
		if err := in.applyTo(tx, &after, nil); err != nil || Fingerprint(after) == Fingerprint(before) {
			return err
		}
		if in.Role != auth.Admin {
			if err := keepAnAdmin(tx, before); err != nil {
				return err
			}
		}
		if err := tx.UpdateUser(after); err != nil {
			return err
		}
		if err := tx.SetUserLocations(after.ID, after.Locations); err != nil {
			return err
		}
		return record(tx, after.CompanyID, actor.Author, "Changed %s: %s", before.Name, choices.changes(before, after))
	})
}

// Fingerprint stands for all that EditPerson can change, so that a stale form can be told.
func Fingerprint(u store.User) string {
	return secret.Hash(fmt.Sprintln(u.Name, u.Role, u.Limited, slices.Sorted(slices.Values(u.Locations)), u.StaffRoleID))[:16]
}

func (c Choices) changes(before, after store.User) (changes text.Changes) {
	changes.Note("name", before.Name, after.Name)
	changes.Note("role", before.Role, after.Role)
	changes.Note("locations", c.Reach(before), c.Reach(after))
	changes.Note("staff role", c.StaffRoleOf(before).Name, c.StaffRoleOf(after).Name)
	return changes
}

// Deactivate signs someone out everywhere and keeps them out. Their name stays in history.
func (s *Service) Deactivate(ctx context.Context, actor auth.Actor, ulid string) error {
	return s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, u store.User) error { return deactivate(tx, actor.Author, u) })
}

// Reactivate lets someone sign in again, with the password that they had.
func (s *Service) Reactivate(ctx context.Context, actor auth.Actor, ulid string) error {
	return s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, u store.User) error { return reactivate(tx, actor.Author, u) })
}

func deactivate(tx *store.Tx, by store.Author, u store.User) error {
	if !u.Active() {
		return nil
	}
	if err := keepAnAdmin(tx, u); err != nil {
		return err
	}
	u.DeactivatedAt = tx.Now
	if err := tx.UpdateUser(u); err != nil {
		return err
	}
	if err := revoke(tx, u); err != nil {
		return err
	}
	return record(tx, u.CompanyID, by, "Deactivated %s", u.Name)
}

func reactivate(tx *store.Tx, by store.Author, u store.User) error {
	if u.Active() {
		return nil
	}
	u.DeactivatedAt = time.Time{}
	if err := tx.UpdateUser(u); err != nil {
		return err
	}
	return record(tx, u.CompanyID, by, "Reactivated %s", u.Name)
}

// ResetSecondFactor is for someone who has lost both their phone and their recovery codes. It signs them out everywhere.
func (s *Service) ResetSecondFactor(ctx context.Context, actor auth.Actor, ulid string) error {
	return s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, u store.User) error {
		if err := notOneself(actor, u); err != nil || !u.HasSecondFactor() {
			return err
		}
		if err := removeSecondFactor(tx, &u); err != nil {
			return err
		}
		if err := revoke(tx, u); err != nil {
			return err
		}
		return record(tx, u.CompanyID, actor.Author, "Reset the two-step sign-in of %s", u.Name)
	})
}

func (s *Service) administerPerson(ctx context.Context, actor auth.Actor, ulid string, fn func(*store.Tx, store.User) error) error {
	return s.administer(ctx, actor, func(tx *store.Tx) error {
		u, err := tx.User(actor.Scope.Company, ulid)
		if err != nil {
			return err
		}
		return fn(tx, u)
	})
}

// notOneself keeps an unattended admin's browser from getting around the question of their current password.
func notOneself(actor auth.Actor, u store.User) error {
	if u.ID == actor.Author.UserID {
		return fault.New(fault.Conflict, "Change your own sign-in from your account page.")
	}
	return nil
}

// keepAnAdmin refuses to let a company lose the only admin who can sign in.
func keepAnAdmin(tx *store.Tx, leaving store.User) error {
	if auth.Role(leaving.Role) != auth.Admin {
		return nil
	}
	other, err := tx.HasOtherUserInRole(leaving, leaving.Role)
	if err == nil && !other {
		err = fault.New(fault.Conflict, "%s is the only admin who can sign in. Make someone else an admin first.", leaving.Name)
	}
	return err
}
