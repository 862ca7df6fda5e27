package store

import (
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/rent"
)

// LedgerEntry is one line of a tenancy's ledger, with who made it and when.
type LedgerEntry struct {
	rent.Entry
	Balance  money.Amount // afterwards
	Note     string
	Token    string // of the form that sent it
	At       time.Time
	Author   Author
	Reversed bool // by a later entry
}

var (
	ledgerColumns = append(columnsOf(`number kind amount from_date through reverses schedule balance note token at`), authorColumns...)
	insertEntry   = append(columnsOf(`unit_id ledger`), ledgerColumns...).insertInto("ledger_entries")
	selectEntries = `SELECT ` + ledgerColumns.of("e") + `, EXISTS (SELECT 1 FROM ledger_entries r
			WHERE r.unit_id = e.unit_id AND r.ledger = e.ledger AND r.reverses = e.number AND r.reverses > 0)
		FROM ledger_entries e WHERE e.unit_id = $1 AND e.ledger = $2`
)

func entryFields(e *rent.Entry) []any {
	return []any{&e.Number, &e.Kind, &e.Amount, &e.From, &e.Through, &e.Reverses, asSparseJSON(&e.Schedule)}
}

func (e *LedgerEntry) fields() []any {
	return append(append(entryFields(&e.Entry), &e.Balance, &e.Note, &e.Token, &e.At), e.Author.fields()...)
}

// AppendEntry adds a line to a unit's ledger. It is for the apply line.
func (tx *Tx) AppendEntry(unit *Unit, e *LedgerEntry) error {
	return tx.exec(insertEntry, append([]any{unit.ID, unit.Billing.Ledger.Number}, e.fields()...)...)
}

// LedgerEntries returns the entries of a unit's tenancy that are numbered from first to last, newest first.
func (tx *Tx) LedgerEntries(unit *Unit, first, last int) ([]LedgerEntry, error) {
	return list(tx, func(e *LedgerEntry) []any { return append(e.fields(), &e.Reversed) },
		selectEntries+` AND e.number BETWEEN $3 AND $4 ORDER BY e.number DESC`, unit.ID, unit.Billing.Ledger.Number, first, last)
}

// HasEntry reports whether a form has already put this amount in a unit's ledger.
func (tx *Tx) HasEntry(unit *Unit, token string, amount money.Amount) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM ledger_entries WHERE unit_id = $1 AND ledger = $2 AND token = $3 AND amount = $4)`,
		unit.ID, unit.Billing.Ledger.Number, token, amount)
}

// Account returns a unit's money. With a rent, it holds the entries from the latest opening on.
func (tx *Tx) Account(unit *Unit) (account rent.Account, err error) {
	account = rent.Account{Standing: unit.Standing(), Schedule: unit.Billing.Rent}
	if ledger := unit.Billing.Ledger; !account.Schedule.IsZero() {
		account.Entries, err = list(tx, entryFields, `SELECT number, kind, amount, from_date, through, reverses, schedule
			FROM ledger_entries WHERE unit_id = $1 AND ledger = $2 AND number >= $3 ORDER BY number`, unit.ID, ledger.Number, ledger.Opened)
	}
	return account, err
}
