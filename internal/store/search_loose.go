package store

import (
	"strings"
	"unicode"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// RentedBy returns the units that have a term, and whose tenant has a name beginning with each of the words.
func (s Searcher) RentedBy(unitTerm string, words []string) (hits []Hit, err error) {
	c := termsWithin(new(conditions), s.scope).add("term = ? AND kind = ?", unitTerm, string(UnitHit))
	query := `SELECT u.id, t.first_name, t.last_name FROM units u JOIN tenants t ON t.id = u.tenant_id
		WHERE u.id IN (SELECT row_id FROM (` + firstHits(c, maxNamesRead) + `) found) ORDER BY u.id`
	var id int64
	var p domain.Person
	err = s.tx.each([]any{&id, &p.FirstName, &p.LastName}, func() error {
		if eachBeginsOne(words, text.NameTerms(p.FullName())) {
			hits = append(hits, Hit{UnitHit, id})
		}
		return nil
	}, query, c.args...)
	return hits, err
}

// TenantsBeginning is Beginning for tenants alone.
func (s Searcher) TenantsBeginning(prefix string, limit int) ([]Hit, error) {
	return s.hits(s.beginning(prefix).add("kind = ?", string(TenantHit)), limit)
}

// Gap is a spelling with room for one more letter between its two parts.
type Gap struct{ Head, Tail string }

// letters is what may fill a Gap: nothing, or one letter.
var letters = "(''), ('" + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), "'), ('") + "')"

// Spellings returns up to limit ways to fill one of the gaps that begin some tenant's term, the longest first.
// Each is one probe of the key, so the cost does not grow with the company.
func (s Searcher) Spellings(gaps []Gap, limit int) ([]string, error) {
	c := termsWithin(new(conditions), s.scope).add("kind = ?", string(TenantHit)).
		add("term >= spelling AND term < spelling || CAST(? AS TEXT)", string(unicode.MaxRune))
	rows := make([]string, len(gaps))
	for i, gap := range gaps {
		rows[i] = "(CAST(" + c.bind(gap.Head) + " AS TEXT), CAST(" + c.bind(gap.Tail) + " AS TEXT))"
	}
	query := `WITH gaps (head, tail) AS (VALUES ` + strings.Join(rows, ", ") + `), letters (letter) AS (VALUES ` + letters + `)
		SELECT spelling FROM (SELECT DISTINCT head || letter || tail AS spelling FROM gaps, letters) tried
		WHERE (SELECT 1 FROM search_terms` + c.where() + ` LIMIT 1) = 1
		ORDER BY LENGTH(spelling) DESC, spelling` + c.limit(domain.Page{Size: limit})
	return list(s.tx, single[string], query, c.args...)
}
