package store

import (
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
)

var selectEntries = `SELECT ` + ledgerTable.of("e") + `, EXISTS (SELECT 1 FROM ledger_entries r
			WHERE r.unit_id = e.unit_id AND r.ledger = e.ledger AND r.reverses = e.number AND r.reverses > 0)
		FROM ledger_entries e WHERE e.unit_id = $1 AND e.ledger = $2`

var entryTable = tableOf("ledger_entries", func(e *rent.Entry) row {
	return row{
		{"number", &e.Number}, {"kind", &e.Kind}, {"amount", &e.Amount}, {"from_date", &e.From}, {"through", &e.Through},
		{"reverses", &e.Reverses}, {"schedule", asSparseJSON(&e.Schedule)},
	}
})

var ledgerTable = tableOf("ledger_entries", func(e *domain.LedgerEntry) row {
	return append(entryTable.row(&e.Entry), row{
		{"balance", &e.Balance}, {"note", &e.Note}, {"token", &e.Token}, {"at", &e.At},
		{"method", optional(&e.Method)}, {"reference", optional(&e.Reference)}, {"received_on", &e.ReceivedOn},
		{"author_id", &e.Author.UserID}, {"author_name", &e.Author.Name}, {"via", &e.Author.Via},
	}...)
})

// AppendEntry adds a line to a unit's ledger.
func (w FactWriter) AppendEntry(unit *domain.Unit, e *domain.LedgerEntry) error {
	return ledgerTable.insert(w.Tx, e, field{"tenancy_id", unit.TenancyID}, field{"unit_id", ledgerUnit(unit)}, field{"ledger", unit.Billing.Ledger.Number})
}

// LedgerEntries returns the entries of a unit's tenancy that are numbered from first to last, newest first.
func (tx *Tx) LedgerEntries(unit *domain.Unit, first, last int) ([]domain.LedgerEntry, error) {
	return list(tx, func(e *domain.LedgerEntry) []any { return append(ledgerTable.fields(e), &e.Reversed) },
		selectEntries+` AND e.number BETWEEN $3 AND $4 ORDER BY e.number DESC`, ledgerUnit(unit), unit.Billing.Ledger.Number, first, last)
}

// HasEntry reports whether a form has already put this amount in a unit's ledger.
func (tx *Tx) HasEntry(unit *domain.Unit, token string, amount money.Amount) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM ledger_entries WHERE unit_id = $1 AND ledger = $2 AND token = $3 AND amount = $4)`,
		ledgerUnit(unit), unit.Billing.Ledger.Number, token, amount)
}

// Account returns a unit's money. With a rent, it holds the entries from the latest opening on.
func (tx *Tx) Account(unit *domain.Unit) (account rent.Account, err error) {
	account = rent.Account{Standing: unit.Standing(), Schedule: unit.Billing.Rent, Late: unit.Billing.Late}
	if ledger := unit.Billing.Ledger; !account.Schedule.IsZero() {
		account.Entries, err = list(tx, entryTable.fields, entryTable.selectAs("e")+`
			WHERE unit_id = $1 AND ledger = $2 AND number >= $3 ORDER BY number`, ledgerUnit(unit), ledger.Number, ledger.Opened)
	}
	return account, err
}

// LedgerEntry returns the entry with that number in the ledger of a unit's tenancy.
func (tx *Tx) LedgerEntry(unit *domain.Unit, number int) (domain.LedgerEntry, error) {
	if number < 1 || number > unit.Billing.Ledger.Entries {
		return domain.LedgerEntry{}, fault.Missing("ledger entry")
	}
	entries, err := tx.LedgerEntries(unit, number, number)
	if err != nil {
		return domain.LedgerEntry{}, err
	}
	return entries[0], nil
}

// WholeLedger returns all of a unit's entries, oldest first.
func (tx *Tx) WholeLedger(unit *domain.Unit) ([]rent.Entry, error) {
	return list(tx, entryTable.fields, entryTable.selectAs("e")+` WHERE unit_id = $1 AND ledger = $2 ORDER BY number`, ledgerUnit(unit), unit.Billing.Ledger.Number)
}

// ledgerUnit returns the unit under which a ledger's entries are stored, which is the one where it began.
func ledgerUnit(u *domain.Unit) domain.UnitID { return u.LedgerKey().Unit }
