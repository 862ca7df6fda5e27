package pmssync

import (
	"context"
	"maps"
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms"
	"hasp/internal/store"
)

// Account is a PMS account that the company has connected, and that another location may use too.
type Account struct {
	Connector *pms.Connector
	At        domain.Location // the first location that uses it
	Locations int
}

// Accounts returns the company's PMS accounts whose credentials work.
func (s *Service) Accounts(ctx context.Context, actor permission.Actor) ([]Account, error) {
	return permission.Reading(ctx, s.db, actor, permission.Administer, func(tx *store.Tx) (accounts []Account, err error) {
		statuses, err := tx.SyncStatuses(actor.Scope)
		slices.SortFunc(statuses, func(a, b domain.SyncStatus) int { return int(a.Connection.ID - b.Connection.ID) })
		known := map[string]int{}
		for _, status := range statuses {
			if _, err := s.Connector(status.Connection.Connector); err != nil || status.Has(domain.SyncRejected) {
				continue
			}
			l, err := s.linkAt(tx, status.Location.ID)
			if err != nil {
				return nil, err
			}
			key := l.connector.Account(l.settings)
			if _, ok := known[key]; !ok {
				known[key], accounts = len(accounts), append(accounts, Account{Connector: l.connector, At: l.location})
			}
			accounts[known[key]].Locations++
		}
		return accounts, err
	})
}

// AccountOf returns the settings that another location can take from this one: neither its secrets, nor what names its facility.
func (s *Service) AccountOf(ctx context.Context, actor permission.Actor, locationULID string, connector *pms.Connector) (outbound.Settings, error) {
	l, err := s.lender(ctx, actor, locationULID, connector)
	if err != nil {
		return nil, err
	}
	for _, f := range connector.Fields {
		namesFacility := f.Required && f.Default == "" && !f.URL && !f.Advanced && !slices.Contains(connector.AccountFields, f.Key)
		if f.Secret || namesFacility {
			delete(l.settings, f.Key)
		}
	}
	return l.settings, nil
}

// Borrow fills in the secrets that were left blank from another location's, unless they would then go to a new address.
func (s *Service) Borrow(ctx context.Context, actor permission.Actor, locationULID string, connector *pms.Connector, typed outbound.Settings) (outbound.Settings, error) {
	l, err := s.lender(ctx, actor, locationULID, connector)
	if err != nil {
		return nil, err
	}
	settings, err := connector.Validate(connector.Fields.KeepSecrets(typed, l.settings), s.client.Guard().AllowPrivate)
	if err == nil && maps.Equal(settings, connector.Fields.Complete(l.settings)) {
		return nil, fault.New(fault.Invalid, "These are the settings of %s, so they would bring in its units. Enter what names this facility.", l.location.Name)
	}
	return settings, err
}

func (s *Service) lender(ctx context.Context, actor permission.Actor, locationULID string, connector *pms.Connector) (*link, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*link, error) {
		l, err := s.linkFor(tx, actor, permission.Administer, locationULID)
		if err == nil && l.connector != connector {
			return nil, fault.New(fault.Conflict, "%s is not connected to %s.", l.location.Name, connector.Name)
		}
		return l, err
	})
}
