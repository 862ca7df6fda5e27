package model

import (
	"cmp"
	"maps"
	"slices"

	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/keyring"
	"hasp/internal/domain/rent"
	"hasp/internal/report/lookback"
	"hasp/internal/store"
)

type key struct {
	tenant domain.TenantID
	door   domain.Door
}

// checkKeys compares the sum of the recorded changes with what each tenant's app would be given, and checks who gained.
func (w *world) checkKeys(gains gainers, acted domain.Unit) {
	changes := read(w, func(tx *store.Tx) ([]domain.KeyChange, error) {
		return tx.KeyChanges(w.at.ID, store.KeyChangeFilter{}, domain.Page{})
	})
	after := read(w, func(tx *store.Tx) (domain.Unit, error) { return tx.UnitByID(acted.ID) })
	recorded := map[key]bool{}
	for i, k := range changes {
		if recorded[key{k.TenantID, k.Door}] == k.Gained {
			w.T.Fatalf("a change changes nothing: %+v", k)
		}
		recorded[key{k.TenantID, k.Door}] = k.Gained
		allowed := gains == anybody || gains == itsTenant && (k.TenantID == acted.TenantID || k.TenantID == after.TenantID)
		if i >= w.keysSeen && k.Gained && !k.Carried && !allowed {
			w.T.Fatalf("%s gained the key to %s", k.Holder, k.DoorName)
		}
	}
	w.keysSeen = len(changes)
	maps.DeleteFunc(recorded, func(_ key, held bool) bool { return !held })
	if held := w.keysHeld(); !maps.Equal(recorded, held) {
		w.T.Fatalf("the changes add up to %v, but people hold %v", recorded, held)
	}
}

func (w *world) keysHeld() map[key]bool {
	site := read(w, func(tx *store.Tx) (domain.Site, error) { return tx.Site(w.at.ID) })
	held := map[key]bool{}
	for _, t := range w.tenants() {
		units := read(w, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsOfTenant(t.ID) })
		ring := keyring.OfTenant(site, units, w.Clock.Now(), w.Clock.Now())
		for _, k := range ring.Units {
			if k.Held() {
				held[key{t.ID, domain.Door{UnitID: k.Unit.ID}}] = true
			}
		}
		for _, k := range ring.Gates {
			if k.Held() {
				held[key{t.ID, domain.Door{EntryPointID: k.EntryPoint.ID}}] = true
			}
		}
	}
	return held
}

type ledgerID struct{ unit, number int64 }

// checkLedgers adds up each ledger that some tenancy leads to, and finds every one that there has ever been.
func (w *world) checkLedgers() {
	accounts := w.units()
	for _, t := range w.formerTenancies() {
		accounts = append(accounts, *t.AsUnit())
	}
	found := map[ledgerID]int{}
	for i := range accounts {
		u, ledger := &accounts[i], accounts[i].Billing.Ledger
		if ledger.Entries == 0 {
			continue
		}
		id := ledgerID{cmp.Or(ledger.Unit, int64(u.ID)), ledger.Number}
		entries := read(w, func(tx *store.Tx) ([]rent.Entry, error) { return tx.WholeLedger(u) })
		if found[id] > 0 || len(entries) != ledger.Entries {
			w.T.Fatalf("the ledger of %s is shared, or has %d entries where it counts %d", u.Name, len(entries), ledger.Entries)
		}
		found[id] = len(entries)
		var sum money.Amount
		for _, e := range entries {
			if e.Kind == rent.Opening {
				sum = money.Amount{}
			}
			sum = sum.Add(e.Amount)
		}
		if u.Source.Type == domain.Standalone && !sum.Equal(u.Balance) {
			w.T.Fatalf("the ledger of %s adds up to %s, but its balance is %s", u.Name, sum, u.Balance)
		}
	}
	for id, had := range w.ledgers {
		if found[id] < had {
			w.T.Fatalf("ledger %v had %d entries, and now %d can be reached", id, had, found[id])
		}
	}
	w.ledgers = found
}

// checkPrivacy reads what one tenant's history and timeline are drawn from.
func (w *world) checkPrivacy() {
	t := pick(w, w.tenants())
	if t.ID == 0 {
		return
	}
	detail, err := w.TenantReports.Detail(w.T.Context(), w.admin, t.ULID, domain.Page{})
	w.Must(err)
	history, err := w.TenantReports.History(w.T.Context(), detail, 0, lookback.MaxChanges)
	w.Must(err)
	subject := lookback.Subject{HistoryOwner: store.HistoryOwner{Records: detail.Records}, Location: w.at}
	timeline, err := w.Lookback.Timeline(w.T.Context(), subject, w.day(0, 0).AddDays(-3000), w.day(0, 0), true)
	w.Must(err)
	for _, event := range timeline.Events {
		if event.Entry != nil {
			history.Entries = append(history.Entries, *event.Entry)
		}
		for _, k := range event.Keys {
			if !slices.Contains(detail.Records, k.TenantID) {
				w.T.Fatalf("%s is shown a key of %s", t.Label(), k.Holder)
			}
		}
	}
	for _, entry := range history.Entries {
		for _, side := range []domain.Snapshot{entry.Before, entry.After} {
			blank := side.Tenant == domain.Person{} && side.Balance.IsZero() && side.PaidThrough.IsZero() && side.MoveIn.IsZero() && side.PMSTenantID == ""
			if side.Occupied && !slices.Contains(detail.Records, side.Holder()) && !blank {
				w.T.Fatalf("%s is shown %+v", t.Label(), side)
			}
		}
	}
}
