package dashboard

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	teamview "hasp/views/team"
	"hasp/views/ui"
)

func (d *Dashboard) staffRoleRoutes(r chi.Router) {
	d.allowForm(r, "/staff-roles/new", permission.Administer, d.addStaffRole)
	d.allowForm(r, "/staff-roles/{staff_role}/edit", permission.Administer, d.editStaffRole)
	d.allowForm(r, "/staff-roles/{staff_role}/delete", permission.Administer, d.deleteStaffRole)
}

func (d *Dashboard) addStaffRole(v *visit) error {
	view := func(f *ui.Form) templ.Component { return teamview.StaffRoleForm(f, domain.StaffRole{}) }
	return v.serveForm(nil, view, func(f *form) error {
		role, err := d.Accounts.AddStaffRole(v.ctx, v.actor, readStaffRole(f))
		if err != nil {
			return err
		}
		return v.finish("/team", "Added %s. Edit a person to give it to them.", role.Name)
	})
}

func (d *Dashboard) editStaffRole(v *visit) error {
	role, err := d.Accounts.StaffRole(v.ctx, v.actor, v.param("staff_role"))
	if err != nil {
		return err
	}
	initial := url.Values{"name": {role.Name}}
	for _, state := range access.States {
		initial.Set(teamview.AllowField(state), strconv.FormatBool(role.Allows(state)))
	}
	view := func(f *ui.Form) templ.Component { return teamview.StaffRoleForm(f, role) }
	return v.serveEdit(account.DescribeStaffRole(role), initial, view, func(f *form) error {
		if err := d.Accounts.EditStaffRole(v.ctx, v.actor, role.ULID, readStaffRole(f), f.seen()); err != nil {
			return err
		}
		return v.finish("/team", "Saved %s.", f.text("name"))
	})
}

func (d *Dashboard) deleteStaffRole(v *visit) error {
	role, err := d.Accounts.StaffRole(v.ctx, v.actor, v.param("staff_role"))
	if err != nil {
		return err
	}
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return teamview.DeleteStaffRole(f, role) }, func(*form) error {
		if err := d.Accounts.DeleteStaffRole(v.ctx, v.actor, role.ULID); err != nil {
			return err
		}
		return v.finish("/team", "Deleted %s.", role.Name)
	})
}

func readStaffRole(f *form) account.StaffRoleInput {
	ticked := slices.DeleteFunc(slices.Clone(access.States), func(state access.State) bool { return !f.checked(teamview.AllowField(state)) })
	return account.StaffRoleInput{Name: f.text("name"), Allows: access.StaffRoleAllowing(ticked...)}
}
