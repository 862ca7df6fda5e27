package urlfeed

import (
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

// Mapping is the settings that say where a feed keeps each fact, and what its words mean.
type Mapping outbound.Settings

// Settings that name a JSON path or a CSV column.
const (
	UnitID      = "unit_id_field"
	UnitName    = "unit_name_field"
	Status      = "status_field"
	LeaseStatus = "lease_status_field"
	TenantID    = "tenant_id_field"
	FirstName   = "first_name_field"
	LastName    = "last_name_field"
	WholeName   = "name_field"
	Phone       = "phone_field"
	OtherPhone  = "other_phone_field"
	Email       = "email_field"
	LedgerID    = "ledger_id_field"
	MoveIn      = "move_in_field"
	Balance     = "balance_field"
	PaidThrough = "paid_through_field"
	Lockout     = "lockout_field"
	lockExempt  = "exempt_field"
	auction     = "auction_field"
	unrentable  = "unrentable_field"
)

// The other settings of a mapping.
const (
	RowsPath        = "rows_path"
	OccupiedWords   = "occupied_words"
	VacantWords     = "vacant_words"
	UnrentableWords = "unrentable_words"
	YesWords        = "yes_words"
	NoWords         = "no_words"
	DateFormat      = "date_format"
	SparseField     = "sparse_field" // for presets: the key of a field that every row may leave out when it is blank
	lockoutWords    = "lockout_words"
	auctionWords    = "auction_words"
	moneyFormat     = "money_format"
	format          = "format"
)

var columnFields = []outbound.Field{
	{Key: UnitID, Label: "Unit id field", Required: true, Help: "Each field is a CSV column's heading, or a JSON path such as tenant.phones.0.number. Leave blank what the feed lacks."},
	{Key: UnitName, Label: "Unit name field", Required: true, Help: "The number on the door. It may be the same field as the id."},
	{Key: Status, Label: "Status field", Required: true},
	{Key: TenantID, Label: "Tenant id field", Required: true, Help: "It must be the same on all of one person's units."},
	{Key: FirstName, Label: "First name field"},
	{Key: LastName, Label: "Last name field"},
	{Key: WholeName, Label: "Whole name field", Help: "Used when first and last name are blank."},
	{Key: Phone, Label: "Phone field"},
	{Key: OtherPhone, Label: "Second phone field", Help: "Used when the first is blank.", Advanced: true},
	{Key: Email, Label: "Email field"},
	{Key: LedgerID, Label: "Lease or ledger id field"},
	{Key: LeaseStatus, Label: "Lease status field", Help: "Shown to support, and never evaluated.", Advanced: true},
	{Key: MoveIn, Label: "Move-in date field"},
	{Key: Balance, Label: "Balance field", Help: "Positive when the tenant owes."},
	{Key: PaidThrough, Label: "Paid-through date field", Help: "Without it, a balance never locks anyone out."},
	{Key: Lockout, Label: "Lockout flag field"},
	{Key: lockExempt, Label: "Never-lock-out flag field", Advanced: true},
	{Key: auction, Label: "Auction flag field", Advanced: true},
	{Key: unrentable, Label: "Unrentable flag field", Help: "It denies a sitting tenant too, so do not map a field that only hides a unit from sale.", Advanced: true},
}

// DateFormatField chooses how a feed writes dates.
var DateFormatField = outbound.Field{Key: DateFormat, Label: "Dates", Default: "iso", Choices: []outbound.Choice{
	{Value: "iso", Label: "2031-03-09"},
	{Value: "mdy", Label: "3/9/2031, month first"},
	{Value: "dmy", Label: "9/3/2031, day first"},
	{Value: "instant", Label: "2031-03-09T08:00:00Z, converted to the facility's zone"},
}}

var mappingFields = slices.Concat([]outbound.Field{
	{Key: RowsPath, Label: "Path to the list of units", Help: "JSON only, such as data.units. Leave blank when the reply is the list."},
}, columnFields, []outbound.Field{
	{Key: OccupiedWords, Label: "Statuses that mean occupied", Default: "occupied, rented", Multiline: true, Help: "One a line, or between commas. A unit whose status is in no list is left as it was."},
	{Key: VacantWords, Label: "Statuses that mean vacant", Default: "vacant, available, reserved", Multiline: true},
	{Key: lockoutWords, Label: "Statuses that mean locked out", Multiline: true},
	{Key: auctionWords, Label: "Statuses that mean auction", Multiline: true},
	{Key: UnrentableWords, Label: "Statuses that mean unrentable", Multiline: true},
	{Key: YesWords, Label: "Flag values that mean yes", Default: "true, yes, y, 1, x", Advanced: true},
	{Key: NoWords, Label: "Flag values that mean no", Default: "false, no, n, 0", Advanced: true, Help: "A blank flag is no. Write * for anything that is not yes."},
	DateFormatField,
	{Key: moneyFormat, Label: "Money", Default: "point", Choices: []outbound.Choice{
		{Value: "point", Label: "1,250.00"}, {Value: "comma", Label: "1.250,00"}, {Value: "cents", Label: "125000, in cents"},
	}},
})

func (m Mapping) words(key string) pms.Words { return pms.WordsOf(outbound.Settings(m), key) }

// Reads returns the facts that are mapped.
func (m Mapping) Reads() pms.Reads {
	var kinds []fact.Kind
	for key, kind := range map[string]fact.Kind{
		LedgerID: fact.Ledger, MoveIn: fact.MoveIn, Balance: fact.Balance, PaidThrough: fact.PaidThrough,
		Lockout: fact.Lockout, lockoutWords: fact.Lockout, lockExempt: fact.LockExempt,
		auction: fact.Auction, auctionWords: fact.Auction, unrentable: fact.Unrentable, UnrentableWords: fact.Unrentable,
	} {
		if len(m.words(key)) > 0 {
			kinds = append(kinds, kind)
		}
	}
	return pms.Sweeps(kinds...)
}

// Check adds a problem for each way in which the mapping cannot work.
func (m Mapping) Check(problems *fault.Fields) {
	if m[FirstName]+m[LastName]+m[WholeName] == "" {
		problems.Add(WholeName, "Map at least one field for the tenant's name.")
	}
	for _, key := range []string{OccupiedWords, lockoutWords} {
		for _, word := range m.words(key) {
			if m.words(VacantWords).Has(word) {
				problems.Add(VacantWords, "The status %q cannot mean both vacant and occupied.", word)
			}
		}
	}
}
