package demo

import (
	"context"

	"hasp/internal/app"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/account"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
)

// SignIn is one of the demo's accounts.
type SignIn struct {
	Email, Name string
	Role        permission.Role
}

// SignIns holds one account for each role. They share a password.
var SignIns = []SignIn{
	{"admin@example.test", "Demo Admin", permission.Admin},
	{"manager@example.test", "Demo Manager", permission.Manager},
	{"staff@example.test", "Demo Staff", permission.Staff},
	{"support@example.test", "Demo Support", permission.Support},
}

// Nobody is told these tokens' secrets. They show what the page looks like in use.
var tokens = []apitoken.Spec{
	{Name: "Demo partner", Scopes: []string{"units:read", "units:write", "tenants:read", "tenants:write"}},
	{Name: "Tenant app", Scopes: []string{"tenants:auth"}},
}

// addTeam adds the people and the systems that act for the company, and returns its manager.
func addTeam(ctx context.Context, a *app.App, operator permission.Actor, password string) (manager domain.Author, err error) {
	caretaker, err := a.Accounts.AddStaffRole(ctx, operator, account.StaffRoleInput{
		Name: "Caretaker", Allows: access.StaffRoleAllowing(access.StateVacant, access.StateUnrentable),
	})
	if err != nil {
		return manager, err
	}
	for _, s := range SignIns {
		profile := account.Profile{Name: s.Name, Role: s.Role}
		if s.Role == permission.Staff {
			profile.StaffRole = caretaker.ULID
		}
		user, err := a.Accounts.AddUser(ctx, operator, account.NewUser{Email: s.Email, Profile: profile}, password)
		if err != nil {
			return manager, err
		}
		if s.Role == permission.Manager {
			manager = account.ActorOf(user, domain.ViaDashboard).Author
		}
	}

	operator.Author = domain.Author{Name: SignIns[0].Name, Via: domain.ViaDashboard}
	for _, spec := range tokens {
		if _, _, err := a.Tokens.Add(ctx, operator, spec); err != nil {
			return manager, err
		}
	}
	return manager, nil
}
