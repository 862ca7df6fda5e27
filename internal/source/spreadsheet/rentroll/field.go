package rentroll

import (
	"fmt"
	"strings"

	"hasp/internal/base/text"
)

// Field is what a column holds. Where the export has the column, this is its heading.
type Field string

// The fields.
const (
	Ignored     Field = "ignore"
	Unit        Field = "unit"
	Zone        Field = "zone"
	Status      Field = "status"
	Occupied    Field = "occupied"
	Vacant      Field = "vacant"
	Tenant      Field = "tenant"
	FirstName   Field = "first_name"
	LastName    Field = "last_name"
	Company     Field = "company"
	Phone       Field = "phone"
	Email       Field = "email"
	TenantID    Field = "tenant_id"
	MoveIn      Field = "move_in_date"
	MoveOut     Field = "move_out_date"
	Balance     Field = "balance_due"
	Credit      Field = "credit"
	PaidThrough Field = "paid_through_date"
	Rent        Field = "rent"
	Period      Field = "period"
	Size        Field = "size"
	Lockout     Field = "lockout"
	LockExempt  Field = "lock_exempt"
	Auction     Field = "auction"
	Unrentable  Field = "unrentable"
	Rentable    Field = "rentable"
	GateCode    Field = "gate_code"
	LockSerial  Field = "lock_serial"
)

// Option is one answer to a question about a file, with its name in plain words.
type Option[T ~string] struct {
	Value T
	Label string
}

// Fields lists what a column can be, in the order in which to offer it.
var Fields = []Option[Field]{
	{Ignored, "Not imported"},
	{Unit, "Unit name"},
	{Tenant, "Tenant name"},
	{FirstName, "First name"},
	{LastName, "Last name"},
	{Company, "Company name"},
	{Phone, "Phone"},
	{Email, "Email"},
	{TenantID, "Tenant id"},
	{MoveIn, "Move-in date"},
	{MoveOut, "Move-out date"},
	{PaidThrough, "Paid-through date"},
	{Balance, "Balance due"},
	{Credit, "Credit, taken off the balance"},
	{Rent, "Rent"},
	{Period, "How often rent is charged"},
	{Size, "Unit size"},
	{Status, "Status word"},
	{Occupied, "Occupied (yes or no)"},
	{Vacant, "Vacant (yes or no)"},
	{Lockout, "Locked out (yes or no)"},
	{LockExempt, "Exempt from lockout (yes or no)"},
	{Auction, "In auction (yes or no)"},
	{Unrentable, "Unrentable (yes or no)"},
	{Rentable, "Rentable (yes or no)"},
	{Zone, "Zone"},
	{GateCode, "Gate code"},
	{LockSerial, "Lock serial"},
}

func (f Field) label() string { return labelOf(Fields, f) }

// ParseField reads a field's name, or any heading that would be taken for it.
func ParseField(name string) (Field, error) {
	field, err := parseOption(Fields, name, "field")
	if err == nil {
		return field, nil
	}
	if known, ok := recognise(name); ok {
		return known.field, nil
	}
	return "", err
}

// repeats reports whether several columns can hold the field at once: amounts
// are summed, status words all apply, and the first phone that can be read is kept.
func (f Field) repeats() bool {
	return f == Ignored || f == Balance || f == Credit || f == Status || f == Phone
}

func labelOf[T ~string](options []Option[T], value T) string {
	for _, o := range options {
		if o.Value == value {
			return o.Label
		}
	}
	return string(value)
}

func parseOption[T ~string](options []Option[T], typed, what string) (T, error) {
	for _, o := range options {
		if text.Fold(typed) == text.Fold(string(o.Value)) {
			return o.Value, nil
		}
	}
	return "", fmt.Errorf("%q is not a %s: use one of %s", typed, what, Names(options))
}

// Names lists the options as they are typed.
func Names[T ~string](options []Option[T]) string {
	names := make([]string, len(options))
	for i, o := range options {
		names[i] = string(o.Value)
	}
	return strings.Join(names, ", ")
}
