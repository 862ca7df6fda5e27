package demo

import (
	"context"

	"hasp/internal/access"
	"hasp/internal/account"
	"hasp/internal/app"
	"hasp/internal/auth"
	"hasp/internal/store"
	"hasp/internal/token"
)

// SignIn is one of the demo's accounts.
type SignIn struct {
	Email, Name string
	Role        auth.Role
}

// SignIns holds one account for each role. They share a password.
var SignIns = []SignIn{
	{"admin@example.test", "Demo Admin", auth.Admin},
	{"manager@example.test", "Demo Manager", auth.Manager},
	{"staff@example.test", "Demo Staff", auth.Staff},
	{"support@example.test", "Demo Support", auth.Support},
}

// Nobody is told these tokens' secrets. They show what the page looks like in use.
var tokens = []token.Spec{
	{Name: "Demo partner", Scopes: []string{"units:read", "units:write", "tenants:read", "tenants:write"}},
	{Name: "Tenant app", Scopes: []string{"tenants:auth"}},
}

// addTeam adds the people and the systems that act for the company, and returns its manager.
func addTeam(ctx context.Context, a *app.App, operator auth.Actor, password string) (manager store.Author, err error) {
	caretaker, err := a.Accounts.AddStaffRole(ctx, operator, account.StaffRoleInput{
		Name: "Caretaker", Allows: access.StaffRoleAllowing(access.StateVacant, access.StateUnrentable),
	})
	if err != nil {
		return manager, err
	}
	for _, s := range SignIns {
		profile := account.Profile{Name: s.Name, Role: s.Role}
		if s.Role == auth.Staff {
			profile.StaffRole = caretaker.ULID
		}
		user, err := a.Accounts.AddUser(ctx, operator, account.NewUser{Email: s.Email, Profile: profile}, password)
		if err != nil {
			return manager, err
		}
		if s.Role == auth.Manager {
			manager = account.ActorOf(user, store.ViaDashboard).Author
		}
	}

	operator.Author = store.Author{Name: SignIns[0].Name, Via: store.ViaDashboard}
	for _, spec := range tokens {
		if _, _, err := a.Tokens.Add(ctx, operator, spec); err != nil {
			return manager, err
		}
	}
	return manager, nil
}
