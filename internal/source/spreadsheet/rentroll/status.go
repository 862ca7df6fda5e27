package rentroll

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/source/spreadsheet/sheet"
)

// Meaning is what a status word says about a unit.
type Meaning string

// The meanings.
const (
	MeansOccupied   Meaning = "occupied"
	MeansLate       Meaning = "late"
	MeansLockout    Meaning = "lockout"
	MeansExempt     Meaning = "lock_exempt"
	MeansAuction    Meaning = "auction"
	MeansVacant     Meaning = "vacant"
	MeansNotMovedIn Meaning = "not_moved_in"
	MeansIncoming   Meaning = "incoming"
	MeansUnrentable Meaning = "unrentable"
	MeansNothing    Meaning = "ignore"
)

// Meanings lists what a status word can mean, in the order in which to offer it.
var Meanings = []Option[Meaning]{
	{MeansOccupied, "Rented"},
	{MeansLate, "Rented and late: the balance decides"},
	{MeansLockout, "Locked out"},
	{MeansExempt, "Exempt from lockout"},
	{MeansAuction, "In auction"},
	{MeansVacant, "Vacant"},
	{MeansNotMovedIn, "Reserved or moved out: vacant"},
	{MeansIncoming, "Moving in: rented from the move-in date"},
	{MeansUnrentable, "Unrentable"},
	{MeansNothing, "Nothing: leave the flags alone"},
}

// ParseMeaning reads a meaning's name, or any status word that has it.
func ParseMeaning(name string) (Meaning, error) {
	if meaning := builtInMeaning(wordKey(name)); meaning != "" {
		return meaning, nil
	}
	return parseOption(Meanings, name, "meaning")
}

// Property software adds to a status whether the next lease is signed, and whether the unit is fit to show.
const (
	nextLease = `(pre)?(rented|leased)`
	outlook   = `(un|not)(rented|leased)|(not)?(ready|available)|makeready|clean|dirty|nonotice|(on)?notice|ntvl?|mtm|monthtomonth`
)

// statusWords match the whole of a wordKey: "Needs overlock removed" is not an overlock.
// Words that facilities use in opposite senses, such as "inactive" and "hold", are left for a person to explain.
var statusWords = []struct {
	meaning Meaning
	pattern *regexp.Regexp
}{
	{MeansOccupied, whole(`occupied|occ|rented|leased|let|inuse|current|active|ok|good|(in)?goodstanding|paid(up|infull|ahead)?|prepaid|uptodate|movedin|` +
		`(occupied|current|(on)?notice|ntvl?)(` + nextLease + `|` + outlook + `)*|(current|active)(resident|tenant)|mtm|monthtomonth|holdover|(pending)?renewal|noticetovacate|` +
		`(on|gave)?notice(given)?|movingout|vacating|(pending|scheduled)moveout|moveout(pending|scheduled)|unlocked|not(overlocked|lockedout)|` +
		`(needs?)?(over)?lock(removed|removal)|remove(over)?lock|vermietet|belegt|ocupad[oa]|occupee?|louee?`)},
	{MeansLate, whole(`late|delinquent|pastdue|overdue|(in)?arrears|unpaid|behind|prelien|evict|(in|under|pending)?eviction|\d+days?(late|pastdue|overdue)|(late|pastdue|overdue)\d+(days?)?`)},
	{MeansLockout, whole(`overlock(ed)?|lock(ed)?out|locked|gatelock(ed|out)|(needs?|pending|tobe)overlock(ed)?|(in)?lien|legalhold|` +
		`(access|gate)?(denied|suspended|blocked)|noaccess|gesperrt|bloquead[oa]`)},
	{MeansExempt, whole(`((over)?lock(out)?)?exempt|(never|donot|dont)(over)?lock(out)?`)},
	{MeansAuction, whole(`(in|at|for|pending|scheduledfor|readyfor)?auction|auction(pending|scheduled|date|unit)|liensale|subasta`)},
	{MeansVacant, whole(`vacant(unit|` + outlook + `)*|vac|vacancy|empty|available|avail|unoccupied|unrented|not(rented|occupied)|open|free|(rent)?ready(torent)?|forrent|rentable|` +
		`notenant|nobody|frei|leer|libre|vacante|vacio|disponible|leeg`)},
	{MeansNotMovedIn, whole(`(vacant)?reserved|reservation|applicant|wait(ing)?list|movedout|vacated|evicted|(former|past)(tenant|resident)?|reserviert|reservad[oa]`)},
	{MeansIncoming, whole(`vacant(` + outlook + `)*` + nextLease + `(` + outlook + `)*|preleased|(future|incoming)(tenant|resident|movein)?|(pending|scheduled)movein|movein(pending|scheduled)|movingin`)},
	{MeansUnrentable, whole(`(un|non|not)rentable|damaged|(under|in|needs?)?(maintenance|repairs?)|outof(service|order)|offline|unavailable|notavailable|donotrent|` +
		`(company|office|owner|facility)(unit|use)|(excluded|vacant)?(model|down|admin|office)(unit)?|nonrev(enue)?`)},
}

func builtInMeaning(key string) Meaning {
	for _, entry := range statusWords {
		if entry.pattern.MatchString(key) {
			return entry.meaning
		}
	}
	return ""
}

// StatusWord is one of the different values in the status columns.
type StatusWord struct {
	Word     string
	Meanings []Meaning // none if it is unknown; several for "Rented, Overlocked"
	Rows     int
}

// Explained returns the word's meanings in plain words, or "" if it is unknown.
func (s StatusWord) Explained() string {
	labels := make([]string, len(s.Meanings))
	for i, meaning := range s.Meanings {
		labels[i] = labelOf(Meanings, meaning)
	}
	return text.List(labels)
}

var (
	betweenWords = regexp.MustCompile(`[,;/|+&()\n]| [-–] `)
	hyphens      = regexp.MustCompile(`[-–—_:]`)
	// trailingDate matches the day that people note after a status: "Auction 1/15", "Overlocked since Mar 3".
	trailingDate = regexp.MustCompile(`(?i)[\s:(,-]+(?:(?:on|since|from|as of) )?` +
		`(?:\d{1,4}[/.-]\d{1,2}(?:[/.-]\d{1,4})?|(?:\d{1,2} )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?(?: \d{1,2}(?:st|nd|rd|th)?)?(?:,? \d{4})?)\)?$`)
)

func undated(s string) string {
	if !hasDigit(s) {
		return s
	}
	return trailingDate.ReplaceAllString(s, "")
}

// meaningsOf returns what a cell means, or nil. A list counts only if all of its words are known.
func (r *reader) meaningsOf(cell string) []Meaning {
	meanings, seen := r.meanings[cell]
	if seen {
		return meanings
	}
	if meaning := cmp.Or(r.meaningOf(cell), r.meaningOf(undated(cell))); meaning != "" {
		meanings = []Meaning{meaning}
	} else {
		for _, item := range betweenWords.Split(undated(cell), -1) {
			meanings = append(meanings, r.compound(slices.DeleteFunc(hyphens.Split(item, -1), isDash))...)
		}
		if slices.Contains(meanings, "") {
			meanings = nil
		}
	}
	r.meanings[cell] = meanings
	return meanings
}

// compound reads hyphenated parts as the longest words that are known: "Current-Past-Due" is two.
func (r *reader) compound(parts []string) []Meaning {
	const longestWord = 5
	for n := min(len(parts), longestWord); n > 0; n-- {
		if meaning := r.meaningOf(strings.Join(parts[:n], "-")); meaning != "" {
			return append([]Meaning{meaning}, r.compound(parts[n:])...)
		}
	}
	return make([]Meaning, min(len(parts), 1))
}

func (r *reader) meaningOf(word string) Meaning {
	key := wordKey(word)
	if meaning, ok := r.mapping.Statuses[key]; ok {
		return meaning
	}
	return builtInMeaning(key)
}

func (r *reader) listStatuses() {
	at := map[string]int{}
	for _, row := range r.units {
		for _, c := range r.by[Status] {
			word := row.At(c.Index).Text
			if isDash(word) {
				continue
			}
			key := wordKey(word)
			if _, seen := at[key]; !seen {
				at[key] = len(r.Statuses)
				r.Statuses = append(r.Statuses, StatusWord{Word: word, Meanings: r.meaningsOf(word)})
				r.statusHasExempt = r.statusHasExempt || slices.Contains(r.meaningsOf(word), MeansExempt)
			}
			r.Statuses[at[key]].Rows++
		}
	}
}

// rowStatus holds the meanings in a row's status columns, each with the column that gave it.
type rowStatus map[Meaning]*Column

func (r *reader) status(row sheet.Row) rowStatus {
	status := rowStatus{}
	for _, c := range r.by[Status] {
		word := row.At(c.Index).Text
		if isDash(word) {
			continue
		}
		meanings := r.meaningsOf(word)
		if meanings == nil {
			unknown := remarkOn(row, c, "This status word is unknown. Say what it means.")
			unknown.Mapping = true
			r.Problems = append(r.Problems, unknown)
		}
		for _, meaning := range meanings {
			status[meaning] = c
		}
	}
	return status
}

// first returns the column that gave any of these meanings, or nil.
func (s rowStatus) first(meanings ...Meaning) *Column {
	for _, meaning := range meanings {
		if c := s[meaning]; c != nil {
			return c
		}
	}
	return nil
}
