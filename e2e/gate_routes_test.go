package e2e

import (
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
	"hasp/internal/manage/pass"
)

func init() {
	guard(routes{
		"/locations/{location}/keypads": everyRole, "/locations/{location}/passes": everyRole, "/locations/{location}/passes/new": managers,
		"/keypads/{keypad}": everyRole, "/keypads/{keypad}/calls": everyRole, "/keypads/{keypad}/...": managers,
		"/keypads/{keypad}/link": admins, "/keypads/{keypad}/connect": admins, "/keypads/{keypad}/preview": admins,
		"/units/{unit}/passes": managers, "/units/{unit}/sale": managers, "/units/{unit}/emptied": managers,
		"/passes/{pass}/revoke": managers, "/tenants/{tenant}/code": managers,
		"/passes/{pass}/code/show": onSite, "/tenants/{tenant}/code/show": onSite,
	}, fixtures{
		"keypad": func(w *world) string {
			in := hardware.EntryPointDetails{Name: "Side gate", Type: domain.Gate, Keypad: true}
			_, err := w.Hardware.Do(w.T.Context(), permission.CommandLine(w.location.CompanyID), w.location.ULID, w.Hardware.SaveEntryPoint("", in, ""), fact.Value[string]{})
			w.Must(err)
			return w.hardware().EntryPoints[1].ULID
		},
		"pass": func(w *world) string {
			given := &domain.Pass{Name: "Cole Fenwick", Until: w.Clock.Now().AddDate(0, 0, 1)}
			_, err := w.Passes.GiveForWork(w.T.Context(), permission.CommandLine(w.location.CompanyID), w.location.ULID, pass.Work{Zones: []string{w.hardware().Zones[0].ULID}}, given, "")
			w.Must(err)
			return given.ULID
		},
	})
}

var onSite = only(permission.Admin, permission.Manager, permission.Staff)
