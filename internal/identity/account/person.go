package account

import (
	"context"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// EditPerson changes someone's name, role, locations or staff role, with effect from their next request.
// Seen is the token of their description, or blank.
func (s *Service) EditPerson(ctx context.Context, actor permission.Actor, ulid string, in Profile, seen string) error {
	return s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, before domain.User) error {
		choices, err := choicesOf(tx, actor)
		if err != nil {
			return err
		}
		after := before
		if err := in.applyTo(tx, &after, nil); err != nil {
			return err
		}
		changes, err := fault.CheckEdit(before.Name, seen, choices.Describe(before), choices.Describe(after))
		if err != nil || len(changes) == 0 {
			return err
		}
		if in.Role != permission.Admin {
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
		return record(tx, after.CompanyID, actor.Author, "Changed %s: %s", before.Name, changes)
	})
}

// Describe words all that EditPerson can change.
func (c Choices) Describe(u domain.User) text.Description {
	return text.Description{
		{What: "name", Is: u.Name},
		{What: "role", Is: u.Role},
		{What: "locations", Is: c.Reach(u)},
		{What: "staff role", Is: c.StaffRoleOf(u).Name},
	}
}

// Deactivate signs someone out everywhere and keeps them out. Their name stays in history.
func (s *Service) Deactivate(ctx context.Context, actor permission.Actor, ulid string) error {
	return s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, u domain.User) error { return deactivate(tx, actor.Author, u) })
}

// Reactivate lets someone sign in again, with the password that they had.
func (s *Service) Reactivate(ctx context.Context, actor permission.Actor, ulid string) error {
	return s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, u domain.User) error { return reactivate(tx, actor.Author, u) })
}

func deactivate(tx *store.Tx, by domain.Author, u domain.User) error {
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

func reactivate(tx *store.Tx, by domain.Author, u domain.User) error {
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
func (s *Service) ResetSecondFactor(ctx context.Context, actor permission.Actor, ulid string) error {
	return s.administerPerson(ctx, actor, ulid, func(tx *store.Tx, u domain.User) error {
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

func (s *Service) administerPerson(ctx context.Context, actor permission.Actor, ulid string, fn func(*store.Tx, domain.User) error) error {
	return s.administer(ctx, actor, func(tx *store.Tx) error {
		u, err := tx.User(actor.Scope.Company, ulid)
		if err != nil {
			return err
		}
		return fn(tx, u)
	})
}

// notOneself keeps an unattended admin's browser from getting around the question of their current password.
func notOneself(actor permission.Actor, u domain.User) error {
	if u.ID == actor.Author.UserID {
		return fault.New(fault.Conflict, "Change your own sign-in from your account page.")
	}
	return nil
}

// keepAnAdmin refuses to let a company lose the only admin who can sign in.
func keepAnAdmin(tx *store.Tx, leaving domain.User) error {
	if permission.Role(leaving.Role) != permission.Admin {
		return nil
	}
	other, err := tx.HasOtherUserInRole(leaving, leaving.Role)
	if err == nil && !other {
		err = fault.New(fault.Conflict, "%s is the only admin who can sign in. Make someone else an admin first.", leaving.Name)
	}
	return err
}
