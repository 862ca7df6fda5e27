package store

import (
	"slices"
	"strings"
	"unicode"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// Searcher looks terms up within a scope.
type Searcher struct {
	tx    *Tx
	scope domain.Scope
}

// Searcher returns a way to search a scope.
func (tx *Tx) Searcher(scope domain.Scope) Searcher { return Searcher{tx, scope} }

// termsWithin keeps a lookup inside a scope. The key begins with the company, so searching every company names each.
func termsWithin(c *conditions, scope domain.Scope) *conditions {
	if scope.EveryCompany {
		c.add("company_id IN (SELECT id FROM companies)")
	} else {
		c.add("company_id = ?", int64(scope.Company))
	}
	if scope.Limited {
		oneOf(c, "location_id", scope.Locations)
	}
	return c
}

func termsBeginning(c *conditions, scope domain.Scope, prefix string) *conditions {
	return termsWithin(c, scope).add("term >= ? AND term < ?", prefix, prefix+string(unicode.MaxRune))
}

func (s Searcher) beginning(prefix string) *conditions {
	return termsBeginning(new(conditions), s.scope, prefix)
}

// firstHits reads in the key's own order, so that it can stop at the limit.
func firstHits(c *conditions, limit int) string {
	return `SELECT kind, row_id FROM search_terms` + c.where() + ` ORDER BY company_id, term, location_id, kind, row_id` + c.limit(domain.Page{Size: limit})
}

func (s Searcher) hits(c *conditions, limit int) ([]Hit, error) {
	query := firstHits(c, limit)
	return list(s.tx, func(h *Hit) []any { return []any{&h.Kind, &h.ID} }, query, c.args...)
}

// Exactly returns up to limit rows that have a term.
func (s Searcher) Exactly(term string, limit int) ([]Hit, error) {
	return s.hits(termsWithin(new(conditions), s.scope).add("term = ?", term), limit)
}

// Beginning returns up to limit rows that have a term with that prefix.
func (s Searcher) Beginning(prefix string, limit int) ([]Hit, error) {
	return s.hits(s.beginning(prefix), limit)
}

// CountBeginning counts the terms that have a prefix, and stops at limit.
func (s Searcher) CountBeginning(prefix string, limit int) (int, error) {
	c := s.beginning(prefix)
	query := `SELECT COUNT(*) FROM (` + firstHits(c, limit) + `) found`
	return scalar[int](s.tx, query, c.args...)
}

// maxNamesRead bounds the search for a name whose every word is a common one.
const maxNamesRead = 3000

// Named returns the tenants who have a name beginning with each of the words. It starts from the
// rarest word, and reports whether even that was too common for all of its tenants to be read.
func (s Searcher) Named(words []string) (hits []Hit, cut bool, err error) {
	rarest, fewest := words[0], maxNamesRead
	for _, word := range words {
		n, err := s.CountBeginning(word, maxNamesRead)
		if err != nil {
			return nil, false, err
		}
		if n < fewest {
			rarest, fewest = word, n
		}
	}
	c := s.beginning(rarest).add("kind = ?", string(TenantHit))
	query := `SELECT id, first_name, last_name FROM tenants WHERE id IN (SELECT row_id FROM (` + firstHits(c, maxNamesRead) + `) found)`
	for _, word := range words { // only to save reading the names that cannot match
		query += ` AND search_text LIKE ` + c.bind("%"+word+"%")
	}
	var id int64
	var p domain.Person
	err = s.tx.each([]any{&id, &p.FirstName, &p.LastName}, func() error {
		if eachBeginsOne(words, text.NameTerms(p.FullName())) {
			hits = append(hits, Hit{TenantHit, id})
		}
		return nil
	}, query+` ORDER BY id`, c.args...)
	return hits, fewest == maxNamesRead, err
}

func eachBeginsOne(words, terms []string) bool {
	for _, word := range words {
		if !slices.ContainsFunc(terms, func(term string) bool { return strings.HasPrefix(term, word) }) {
			return false
		}
	}
	return true
}

// TenantsLike returns the other records at a tenant's location that have their name, phone or email.
func (tx *Tx) TenantsLike(t domain.Tenant) ([]domain.Tenant, error) {
	c := new(conditions).add("company_id = ? AND location_id = ? AND kind = ? AND row_id <> ?", t.CompanyID, t.LocationID, string(TenantHit), t.ID)
	t.ExternalID = "" // two sources may use one id for different people
	oneOf(c, "term", termsNotIn(tenantTerms(&t), nil))
	query := selectTenants + ` WHERE t.merged_into IS NULL AND t.id IN (SELECT row_id FROM search_terms` + c.where() + `) ORDER BY t.id`
	return list(tx, tenantTable.fields, query, c.args...)
}
