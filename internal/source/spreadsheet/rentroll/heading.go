package rentroll

import (
	"regexp"
	"strings"
)

// Parts of the patterns below.
const (
	who    = `(tenant|customer|cust|client|occupant|renter|lessee|resident|member)s?`
	whose  = `(primary|main|current)?(` + who + `|contact)?`
	space  = `(storage|rental)?(unit|space|locker|room|container|bay|stall|spot|box)s?`
	number = `(number|num|nbr|no|nr)`
	isFlag = `(is|b|pms)?(unit|` + who + `)?`
	yesNo  = `(flag|yn|yesno|status)?`
	onDate = `(date|dt|on)?`
	moveIn = `(moved?in|mvin|mi)`
	paidTo = `(rent)?(paid|pd)(up)?(through|thru|to|until|till?|upto)`
)

// headings holds the patterns for each field, likeliest first. A pattern must match the whole of
// a ColumnKey, so "Alternate Phone", "Keypad Zone" and "Auction Date" match nothing.
// The letters s, b, d and dc are the type prefixes that database exports leave on.
var headings = compileHeadings([]fieldPatterns{
	{Unit, []string{
		`s?` + space + `(name|` + number + `)`, `s?` + space, space + `(code|label|ref|reference)`,
		`einheit|lagerraum|abteil|unidad|bodega|trastero|unite|unidade`,
		space + `id`, `(door|lot|suite|garage|shed)` + number + `?`,
	}},
	{Zone, []string{`(unit|access|hasp)?zone(name)?`}},
	{Tenant, []string{
		`s?(primary|current)?` + who + `(full)?(name)?`, `(full|display|account)name|rented(to|by)|leasedto|occupiedby|(lease|account)holder`,
		`(` + who + `)?(name)?(lastfirst|firstlast)(name)?`, `mieter|kunde|inquilino|cliente|locataire|huurder`,
		`s?names?`, `(primary)?contact(name)?|nombre|nom|naam`,
	}},
	{FirstName, []string{`s?` + whose + `(firstname|fname|givenname|forename|first)|vorname|prenom|voornaam`}},
	{LastName, []string{`s?` + whose + `(lastname|lname|surname|familyname|last)|nachname|apellidos?|achternaam`}},
	{Company, []string{`s?(` + who + `)?(company|business|organi[sz]ation)(name)?|firma|empresa`}},
	{Phone, []string{
		`s?` + whose + `(cell|mobile|mob|cellular|sms)(phone|ph|tel)?` + number + `?1?|phone(cell|mobile)|handy|movil|celular|portable`,
		`s?` + whose + `(phone|telephone|tel|ph)` + number + `?1?|contact` + number + `|telefono?|telefoon`,
		`s?` + whose + `(home|day|daytime|evening|work|business)(phone|tel)` + number + `?|phone(home|work)`,
	}},
	{Email, []string{`s?` + whose + `e?mail(address|addr|adresse)?1?|correo(electronico)?|courriel`}},
	{TenantID, []string{`[is]?(pms)?` + who + `(id|code|ref|` + number + `)|kundennummer`, `(account|acct)(id|` + number + `)`}},
	{MoveIn, []string{
		`(d|date|dateof)?(` + who + `)?` + moveIn + onDate, `d?(lease|rental|contract|agreement|tenancy|occupancy)(start|begin|from)` + onDate,
		`d?(lease|rental|rented)date|date(rented|leased|in)|indate|(` + who + `|rented|occupied)since`,
		`(start|begin)` + onDate + `|datestarted|since|einzug(sdatum)?|mietbeginn|fechade(entrada|ingreso|inicio)|datedentree`,
	}},
	{MoveOut, []string{`(d|date|dateof)?(actual)?(moved?out|mvout|vacated?)` + onDate + `|dateout|outdate|auszug(sdatum)?`}},
	{PaidThrough, []string{`(d|date)?` + paidTo + onDate, `ptd|(good|current)(through|thru|until)|bezahltbis|pagadohasta|payejusquau|betaaldtot`}},
	{Balance, []string{
		`total(balance|bal)(due|owed|owing)?|total(amount|amt)?(due|owed|owing|outstanding)`,
		`(dc)?(current|account|acct|ledger|unit|open|outstanding|ar|net|` + who + `)?(balance|bal)(due|owed|owing|outstanding|amount|amt)?`,
		`(amount|amt)(due|owed|owing|outstanding)|dueamount|(dc)?chargebalance|owed|owes|owing|outstanding(amount)?|saldo|solde|offenerbetrag`,
		`(total|amount|amt|balance)?(pastdue|overdue|arrears)(amount|amt|balance|total)?|delinquent(amount|balance)`,
	}},
	{Rent, []string{
		`(dc)?(current|actual|tenant|lease)?(monthly|weekly|(four|4)weekly)?rent(al)?(amount|amt|rate|per(month|week)|mo|month|pcm)?|miete|renta|loyer`,
		`(current|actual|tenant|lease|monthly|weekly)(rate|charge)`, `rate`,
	}},
	{Period, []string{`(rent|billing)(period|cycle|frequency)|period|frequency`}},
	{Size, []string{`s?(unit|space)?(size|dimensions?)|widthxlength`}},
	{Status, []string{
		`s?(unit|space|rental|occupancy)?status|estado|statut`,
		`(` + who + `|account|lease|ledger|payment|access|gate|lock|delinquency|lien|current)status`,
	}},
	{Occupied, []string{isFlag + `(occupied|rented|leased|inuse)(flag|yn|yesno)?|occupancy|vermietet|belegt|ocupado`}},
	{Vacant, []string{isFlag + `(vacant|empty)` + yesNo}},
	{Lockout, []string{
		isFlag + `(gate)?(lock(ed)?out|overlock(ed)?)` + yesNo,
		isFlag + `(gatelocked|(gate|access)(denied|suspended|blocked)|den(y|ied)access|suspended)` + yesNo + `|gesperrt`, isFlag + `locked`,
	}},
	{LockExempt, []string{
		isFlag + `((over)?lock(ed)?(out)?exempt(ion)?|exemptfrom(over)?lock(out)?|(never|donot|dont|no)(over)?lock(out)?)` + yesNo, isFlag + `exempt`,
	}},
	{Auction, []string{isFlag + `(in|at|for|scheduledfor)?(auction|liensale)` + yesNo}},
	{Unrentable, []string{isFlag + `((un|non|not)rentable|outofservice)` + yesNo, isFlag + `(damaged|offline)`}},
	{Rentable, []string{isFlag + `rentable` + yesNo}},
	{GateCode, []string{`s?(tenant)?(gate|gateaccess|keypad|entry)(code|pin)`, `s?(access(code|pin)|pin(code)?)`}},
	{LockSerial, []string{`(unit|smart)?lock(serial` + number + `?|sn)`, `(unit|smart)?lock(id|` + number + `)|serial` + number + `?`}},
})

type fieldPatterns struct {
	field    Field
	patterns []string
}

// knownHeading is a pattern for a field. A lower rank is likelier.
type knownHeading struct {
	field   Field
	rank    int
	pattern *regexp.Regexp
}

func compileHeadings(table []fieldPatterns) (known []knownHeading) {
	for _, entry := range table {
		for rank, pattern := range entry.patterns {
			known = append(known, knownHeading{entry.field, rank, whole(pattern)})
		}
	}
	return known
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// maxHeadingLength keeps a long cell from being matched against every pattern.
const maxHeadingLength = 80

// remark matches what a heading says about its values' form and not their meaning: "(USD)", "as of 6/30".
var remark = regexp.MustCompile(`(in)?(usd|cad|aud|nzd|gbp|eur|dollars|euros)$|(asof|asat).*|(mm?dd?|dd?mm?)y{2,4}$|y{4}mmdd$|(required|optional)$`)

func recognise(heading string) (knownHeading, bool) {
	if len(heading) > maxHeadingLength {
		return knownHeading{}, false
	}
	key := remark.ReplaceAllString(ColumnKey(heading), "")
	for _, known := range headings {
		if known.pattern.MatchString(key) {
			return known, true
		}
	}
	return knownHeading{}, false
}

// orderInHeading reads the date order from a heading such as "Move in (dd/mm/yyyy)".
func orderInHeading(heading string) DateOrder {
	switch key := ColumnKey(heading); {
	case strings.Contains(key, "ddmmyy"):
		return DayFirst
	case strings.Contains(key, "mmddyy"):
		return MonthFirst
	}
	return ""
}

// Headings that are not imported but are worth a word in the preview.
var (
	partOfBalance = whole(`(dc)?(rent|fees?|latefees?|tax|insurance|other|charges?)(balance|bal|due|owed|owing)|(days)?(0|1|31|61|91)(to)?(30|60|90|120)(days)?`)
	siteHeading   = whole(`s?(site|facility|property|store)(id|name|code|` + number + `)?`)
	stateHeading  = whole(`(unit)?state`)
)
