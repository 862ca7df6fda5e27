package store

import (
	"cmp"
	"encoding/json"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// The second half of migration 12. A balance that was typed or imported once made no ledger entry,
// and one that passed to a PMS stayed in the ledger. This makes every tenancy's ledger add up.

type pastLedger struct {
	Unit    int64 `json:"unit,omitzero"`
	Number  int64 `json:"number"`
	Entries int   `json:"entries"`
	Opened  int   `json:"opened,omitzero"`
}

// pastMoney is as much of a unit, at one moment, as its ledger must agree with.
type pastMoney struct {
	Occupied    bool `json:"occupied"`
	Source      struct{ Type string }
	Balance     money.Amount `json:"balance_due"`
	PaidThrough civil.Date   `json:"paid_through_date"`
	Billing     struct {
		Rent   json.RawMessage
		Ledger pastLedger
	}
}

func (m *pastMoney) kept() bool { return m.Source.Type == "standalone" }

type pastBalance struct {
	pastMoney
	at          time.Time
	author, via string
}

type pastAccount struct {
	tenancy, unit, first, last int64
	closing, billing           string // JSON: of a former tenancy, and of the unit
	final                      pastBalance
}

func openLedgers(tx *Tx) error {
	accounts, err := list(tx, func(a *pastAccount) []any {
		f := &a.final
		return []any{&a.tenancy, &a.unit, &a.first, &a.last, optional(&a.closing), optional(&a.billing), &f.at, optional(&f.Source.Type), &f.Balance, &f.PaidThrough}
	}, `SELECT y.id, y.unit_id, y.first_version, CASE WHEN y.ended_at IS NULL THEN u.version ELSE y.last_version - 1 END, y.closing, u.billing,
			COALESCE(y.ended_at, u.updated_at), u.source_type, u.balance_due, u.paid_through_date
		FROM tenancies y JOIN units u ON u.id = y.unit_id ORDER BY y.id`)
	for i := 0; i < len(accounts) && err == nil; i++ {
		err = accounts[i].open(tx)
	}
	return err
}

func (a *pastAccount) open(tx *Tx) (err error) {
	final := &a.final
	if final.author, final.via = "Hasp", "clock"; a.closing != "" {
		final.pastMoney = pastMoney{}
		err = json.Unmarshal([]byte(a.closing), &final.pastMoney)
	} else if a.billing != "" {
		err = json.Unmarshal([]byte(a.billing), &final.Billing)
	}
	ledger := final.Billing.Ledger
	var balances []pastBalance
	var balance money.Amount
	switch {
	case err != nil:
	case ledger.Entries > 0:
		balance, err = scalar[money.Amount](tx, `SELECT COALESCE(MAX(balance), 0) FROM ledger_entries WHERE unit_id = $1 AND ledger = $2 AND number = $3`,
			a.unit, ledger.Number, ledger.Entries)
	case final.kept():
		ledger.Number = -a.first // the versions themselves number the ledgers that were kept
		balances, err = list(tx, func(b *pastBalance) []any { return []any{asJSON(&b.pastMoney), &b.at, &b.author, &b.via} },
			`SELECT unit_after, at, author_name, via FROM unit_history WHERE unit_id = $1 AND version BETWEEN $2 AND $3 ORDER BY version`, a.unit, a.first, a.last)
	}
	if final.Occupied = true; !final.kept() {
		final.Balance = money.Amount{}
	}
	for i, b := range append(balances, *final) {
		if err != nil || !b.Occupied || b.Balance.Equal(balance) || !b.kept() && i < len(balances) {
			continue
		}
		ledger.Entries++
		kind, amount := "handed_over", balance.Neg()
		if b.kept() {
			kind, amount, ledger.Opened = "opening", b.Balance, ledger.Entries
		}
		balance, err = b.Balance, tx.insert("ledger_entries", row{
			{"tenancy_id", a.tenancy}, {"unit_id", a.unit}, {"ledger", ledger.Number}, {"number", ledger.Entries}, {"kind", kind}, {"amount", amount},
			{"through", b.PaidThrough}, {"reverses", 0}, {"schedule", optional(new(string(b.Billing.Rent)))}, {"balance", b.Balance},
			{"note", ""}, {"token", ""}, {"at", b.at}, {"author_name", b.author}, {"via", b.via},
		})
	}
	if err != nil || ledger.Entries == final.Billing.Ledger.Entries {
		return err
	}
	return a.save(tx, ledger)
}

func (a *pastAccount) save(tx *Tx, ledger pastLedger) error {
	encoded, _ := json.Marshal(ledger) // it has only numbers
	if a.closing == "" {
		billing, err := withJSON([]byte(a.billing), encoded, "ledger")
		return cmp.Or(err, tx.exec(`UPDATE units SET billing = $1 WHERE id = $2`, string(billing), a.unit))
	}
	closing, err := withJSON([]byte(a.closing), encoded, "billing", "ledger")
	return cmp.Or(err, tx.exec(`UPDATE tenancies SET closing = $1 WHERE id = $2`, string(closing), a.tenancy))
}

// withJSON returns an object, which may be missing, with a value put at a path in it.
func withJSON(object, value []byte, path ...string) (_ []byte, err error) {
	if len(path) == 0 {
		return value, nil
	}
	fields := map[string]json.RawMessage{}
	if len(object) > 0 {
		err = json.Unmarshal(object, &fields)
	}
	if err == nil {
		fields[path[0]], err = withJSON(fields[path[0]], value, path[1:]...)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}
