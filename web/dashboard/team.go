package dashboard

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	teamview "hasp/views/team"
	"hasp/views/ui"
)

func (d *Dashboard) teamRoutes(r chi.Router) {
	r.Get("/team", d.allow(permission.Administer, d.showTeam))
	d.allowForm(r, "/team/invite", permission.Administer, d.invite)
	d.allowForm(r, "/team/two-step/require", permission.Administer, d.requireTwoStep)
	r.Post("/team/two-step/optional", d.allow(permission.Administer, d.makeTwoStepOptional))
	d.allowForm(r, "/team/{person}/edit", permission.Administer, d.withPerson(d.editPerson))
	d.allowForm(r, "/team/{person}/deactivate", permission.Administer, d.withPerson(d.deactivate))
	d.allowForm(r, "/team/{person}/two-step/reset", permission.Administer, d.withPerson(d.resetTwoStep))
	r.Post("/team/{person}/reactivate", d.allow(permission.Administer, d.withPerson(d.reactivate)))
	r.Post("/team/{person}/link", d.allow(permission.Administer, d.issueLink))
}

func (d *Dashboard) withPerson(h func(*visit, domain.User) error) handler {
	return func(v *visit) error {
		person, err := d.Accounts.Person(v.ctx, v.actor, v.param("person"))
		if err != nil {
			return err
		}
		return h(v, person)
	}
}

func (d *Dashboard) showTeam(v *visit) error {
	team, err := d.Accounts.Team(v.ctx, v.actor, v.page())
	if err != nil {
		return err
	}
	return v.render(teamview.Page(team, v.page(), v.session.RequireSecondFactor, v.session.DeskMayLetIn))
}

func (d *Dashboard) invite(v *visit) error {
	choices, err := d.Accounts.Choices(v.ctx, v.actor)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return teamview.Invite(f, choices) }
	return v.serveForm(url.Values{"role": {string(permission.Staff)}}, view, func(f *form) error {
		link, err := d.Accounts.Invite(v.ctx, v.actor, account.NewUser{Email: f.text("email"), Profile: readProfile(f)})
		if err != nil {
			return err
		}
		return v.showLink(link)
	})
}

func (d *Dashboard) issueLink(v *visit) error {
	link, err := d.Accounts.IssueLink(v.ctx, v.actor, v.param("person"))
	if err != nil {
		return err
	}
	return v.showLink(link)
}

func (v *visit) showLink(link account.Link) error {
	if err := v.d.Messages.SendPasswordLink(v.ctx, link, v.actor.Author.Name); err != nil {
		return err
	}
	return v.renderChanged(teamview.Link(link, v.absolute(link.Path()), v.d.Messages.HasEmail()))
}

func (d *Dashboard) editPerson(v *visit, person domain.User) error {
	choices, err := d.Accounts.Choices(v.ctx, v.actor)
	if err != nil {
		return err
	}
	initial := url.Values{
		"user_name": {person.Name}, "role": {person.Role}, "limited": {strconv.FormatBool(person.Limited)},
		"staff_role": {choices.StaffRoleOf(person).ULID},
	}
	for _, location := range choices.LocationsOf(person) {
		initial.Add("locations", location.ULID)
	}
	view := func(f *ui.Form) templ.Component { return teamview.Edit(f, person, choices) }
	return v.serveEdit(choices.Describe(person), initial, view, func(f *form) error {
		if err := d.Accounts.EditPerson(v.ctx, v.actor, person.ULID, readProfile(f), f.seen()); err != nil {
			return err
		}
		if person.ID == v.session.User.ID { // they may no longer be allowed on this page
			return v.finishAt("/account", "Saved.")
		}
		return v.finish("/team", "Saved %s.", person.Name)
	})
}

// readProfile ignores limits on a role that cannot have them, since the form hides those fields.
func readProfile(f *form) account.Profile {
	role := permission.Role(f.text("role"))
	return account.Profile{
		Name: f.text("user_name"), Role: role, StaffRole: f.text("staff_role"),
		Limited: f.checked("limited") && role.Limitable(), Locations: f.Values["locations"],
	}
}

func (d *Dashboard) deactivate(v *visit, person domain.User) error {
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return teamview.Deactivate(f, person) }, func(*form) error {
		if err := d.Accounts.Deactivate(v.ctx, v.actor, person.ULID); err != nil {
			return err
		}
		return v.finish("/team", "%s is deactivated, and signed out everywhere.", person.Name)
	})
}

func (d *Dashboard) reactivate(v *visit, person domain.User) error {
	if err := d.Accounts.Reactivate(v.ctx, v.actor, person.ULID); err != nil {
		return err
	}
	return v.finish("/team", "%s is active again.", person.Name)
}

func (d *Dashboard) resetTwoStep(v *visit, person domain.User) error {
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return teamview.ResetTwoStep(f, person) }, func(*form) error {
		if err := d.Accounts.ResetSecondFactor(v.ctx, v.actor, person.ULID); err != nil {
			return err
		}
		return v.finish("/team", "%s can sign in with their password alone.", person.Name)
	})
}

func (d *Dashboard) requireTwoStep(v *visit) error {
	return v.serveForm(nil, teamview.RequireTwoStep, func(*form) error {
		if err := d.Accounts.RequireSecondFactor(v.ctx, v.actor, true); err != nil {
			return err
		}
		return v.finish("/team", "Two-step sign-in is now required.")
	})
}

func (d *Dashboard) makeTwoStepOptional(v *visit) error {
	if err := d.Accounts.RequireSecondFactor(v.ctx, v.actor, false); err != nil {
		return err
	}
	return v.finish("/team", "Two-step sign-in is now optional.")
}
