package billing

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// MaxRows is the most payments that can be taken at once.
const MaxRows = 500

// Row is one payment, as it is typed. One with no payer, amount or reference is skipped.
type Row struct{ Who, Amount, Method, Reference, ReceivedOn string }

// Blank reports whether the row is skipped.
func (r Row) Blank() bool { return text.Tidy(r.Who+r.Amount+r.Reference) == "" }

// Cell names a field of the row at an index, in a refusal.
func Cell(field string, row int) string { return field + "-" + strconv.Itoa(row) }

// Takings is what some rows would do. A row with a problem does nothing.
type Takings struct {
	Rows     []Taken // one for each
	Deposit  domain.Deposit
	Problems fault.Fields
	Impact   *domain.Impact
	plan     *apply.Plan
}

// Taken is what became of a row.
type Taken struct {
	Payer Payer                // zero if none was found
	Units []*domain.UnitChange // that it is paid on
}

// Check returns what taking the payments would do.
func (s *Service) Check(ctx context.Context, actor permission.Actor, locationULID string, rows []Row) (*Takings, error) {
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (*Takings, error) {
		at, err := tx.Location(actor.Scope, locationULID)
		if err != nil {
			return nil, err
		}
		return planTakings(tx, actor, at, rows)
	})
}

// Take records all of the payments or none. Sent again with the same token it returns the same deposit, and no impact.
func (s *Service) Take(ctx context.Context, actor permission.Actor, locationULID, token string, rows []Row) (*Takings, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (*Takings, error) {
		at, err := tx.LocationForUpdate(actor.Scope, locationULID)
		if err != nil {
			return nil, err
		}
		token, digest := fingerprint(token), fingerprint(fmt.Sprintf("%q", slices.DeleteFunc(slices.Clone(rows), Row.Blank)))
		if earlier, err := tx.DepositSentAs(at.ID, token); err != nil || earlier.Digest == digest {
			return &Takings{Deposit: earlier}, err
		} else if earlier.ID != 0 {
			return nil, fault.New(fault.Conflict, "This list was saved before, with other payments. Nothing more was saved. Remove those that are on its slip, and save again.").WithCode(fault.CodeStale)
		}
		t, err := planTakings(tx, actor, at, rows)
		switch {
		case err != nil:
			return nil, err
		case len(t.Problems) > 0:
			return nil, t.Problems.Err()
		case len(t.Deposit.Payments) == 0:
			return nil, fault.Field(Cell("who", 0), "Enter a unit or a tenant.")
		}
		t.Deposit.Token, t.Deposit.Digest = token, digest
		if err := t.plan.Commit(tx); err != nil {
			return nil, err
		}
		return t, tx.InsertDeposit(&t.Deposit)
	})
}

func fingerprint(s string) string {
	if s == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(s)))
}

func planTakings(tx *store.Tx, actor permission.Actor, at domain.Location, rows []Row) (*Takings, error) {
	if len(rows) > MaxRows && slices.ContainsFunc(rows[MaxRows:], func(r Row) bool { return !r.Blank() }) {
		return nil, fault.New(fault.Invalid, "Take at most %d payments at once.", MaxRows)
	}
	units, rest, err := standalone(tx, actor, at)
	if err != nil {
		return nil, err
	}
	t := &Takings{Rows: make([]Taken, len(rows)), Deposit: domain.Deposit{LocationID: at.ID, AuthorName: actor.Author.Name}}
	payers, today := Payers(units), civil.Of(tx.Now, at.Policy.Zone)
	batch := apply.Batch{Location: at.ID, Author: actor.Author}
	var rowOf []int // for each change
	for i, row := range rows {
		payment, sound := t.read(i, row, payers, rest, today)
		if !sound {
			continue
		}
		for n, share := range shareOut(payment.Amount, t.Rows[i].Payer, today) {
			if u := t.Rows[i].Payer.Units[n]; share.IsPositive() {
				entry := apply.Entry{Kind: rent.Payment, Amount: share.Neg(), Receipt: payment.Receipt}
				batch.Changes, rowOf = append(batch.Changes, apply.Change{Unit: u.ID, Billing: &apply.Billing{Entry: entry}}), append(rowOf, i)
				payment.Parts = append(payment.Parts, domain.PaymentPart{UnitName: u.Name, Amount: share})
				u.Balance = u.Balance.Sub(share) // for a later row of the same tenant's
			}
		}
		t.Deposit.Payments = append(t.Deposit.Payments, payment)
	}
	batch.Summary = "Took " + text.Count(len(t.Deposit.Payments), "payment") + ": " + at.Currency().Format(t.Deposit.Total())
	if t.plan, err = apply.Preview(tx, batch); err != nil {
		return nil, err
	}
	t.Impact = t.plan.Impact
	t.locateParts(rowOf)
	return t, nil
}

func (t *Takings) read(i int, row Row, payers []Payer, rest []domain.ListedUnit, today civil.Date) (p domain.Deposited, sound bool) {
	if row.Blank() {
		return p, false
	}
	var problems fault.Fields
	var err error
	if who := text.Tidy(row.Who); who == "" {
		problems.Add("who", "Enter a unit or a tenant.")
	} else if t.Rows[i].Payer, err = findPayer(payers, who); err != nil {
		if at := slices.IndexFunc(rest, func(u domain.ListedUnit) bool { return text.Key(u.Name) == text.Key(who) }); at >= 0 {
			problems.Add("who", "%s", takesMoney(&rest[at].Unit))
		} else {
			problems.Check("who", err)
		}
	}
	if p.Amount, err = money.ParseTyped(cmp.Or(text.Tidy(row.Amount), "0"), money.Point); err != nil {
		problems.Check("amount", err)
	} else if !p.Amount.IsPositive() {
		problems.Add("amount", "Enter an amount above zero.")
	}
	received, err := civil.Parse(text.Tidy(row.ReceivedOn))
	problems.Check("received_on", err)
	p.Payer, p.Receipt = t.Rows[i].Payer.Tenant, checkReceipt(&problems, rent.Receipt{Method: rent.Method(row.Method), Reference: row.Reference, ReceivedOn: received}, today)
	for _, problem := range problems {
		t.Problems.Add(Cell(problem.Field, i), "%s", problem.Message)
	}
	return p, len(problems) == 0
}

func shareOut(amount money.Amount, payer Payer, today civil.Date) []money.Amount {
	accounts := make([]rent.Account, len(payer.Units))
	for i, u := range payer.Units {
		accounts[i] = rent.Account{Standing: u.Standing(), Schedule: u.Billing.Rent}
	}
	return rent.Share(amount, accounts, today)
}

// locateParts notes which ledger entry each part of each payment became.
func (t *Takings) locateParts(rowOf []int) {
	change, read := 0, map[*domain.UnitChange]int{}
	for _, payment := range t.Deposit.Payments {
		for i := range payment.Parts {
			result, row := t.plan.Results[change], rowOf[change]
			if change++; result.Refusal != nil {
				t.Problems.Add(Cell("amount", row), "%s", result.Refusal.Message)
				continue
			}
			u := result.Unit
			read[u] += 1 + slices.IndexFunc(u.Entered[read[u]:], func(e domain.LedgerEntry) bool { return e.Kind == rent.Payment })
			payment.Parts[i].Ledger, payment.Parts[i].Entry = u.After.LedgerKey(), u.Entered[read[u]-1].Number
			t.Rows[row].Units = append(t.Rows[row].Units, u)
		}
	}
}

// checkReceipt returns a receipt as it is stored.
func checkReceipt(problems *fault.Fields, r rent.Receipt, today civil.Date) rent.Receipt {
	const year = 366
	if r.Method != "" && !slices.Contains(rent.Methods, r.Method) {
		problems.Add("method", "The method must be cash, cheque, card, transfer or other.")
	}
	if r.ReceivedOn.After(today) || !r.ReceivedOn.IsZero() && today.DaysSince(r.ReceivedOn) > year {
		problems.Add("received_on", "Give today, or a day in the past year.")
	}
	r.Reference = problems.Line("reference", r.Reference)
	return r
}
