package store

import (
	"slices"
	"strings"
	"unicode"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// HitKind says what a search term belongs to.
type HitKind string

// The things that search finds.
const (
	TenantHit HitKind = "tenant"
	UnitHit   HitKind = "unit"
	LockHit   HitKind = "lock"
)

// Hit is a row that a search term leads to.
type Hit struct {
	Kind HitKind
	ID   int64
}

func tenantTerms(t *domain.Tenant) []string {
	return append(text.NameTerms(t.FullName()), text.PhoneTerm(t.Phone), text.Term(t.Email), text.Term(t.ExternalID))
}

func unitTerms(u *domain.Unit) []string {
	name := text.Term(u.Name)
	number := strings.TrimLeftFunc(name, unicode.IsLetter) // callers leave out the building
	terms := []string{name, number, text.Term(u.ExternalID), text.Term(u.LedgerID)}
	if u.TenantID == 0 { // otherwise the tenant's record has the id
		terms = append(terms, text.Term(u.PMSTenantID))
	}
	return terms
}

func lockTerms(k *domain.Lock) []string { return []string{text.Term(k.Serial)} }

func (tx *Tx) indexTenant(t *domain.Tenant, old []string) error {
	return tx.replaceTerms(t.CompanyID, t.LocationID, Hit{TenantHit, int64(t.ID)}, old, tenantTerms(t))
}

func (tx *Tx) indexUnit(u *domain.Unit, old []string) error {
	return tx.replaceTerms(u.CompanyID, u.LocationID, Hit{UnitHit, int64(u.ID)}, old, unitTerms(u))
}

func (tx *Tx) reindexLock(id domain.LockID, terms []string) error {
	stored, err := tx.LockByID(id)
	if err != nil {
		return err
	}
	return tx.replaceTerms(stored.CompanyID, stored.LocationID, Hit{LockHit, int64(id)}, lockTerms(&stored), terms)
}

// replaceTerms writes only the difference, which is usually nothing.
func (tx *Tx) replaceTerms(company domain.CompanyID, location domain.LocationID, hit Hit, old, terms []string) error {
	r := row{{"company_id", int64(company)}, {"location_id", int64(location)}, {"kind", string(hit.Kind)}, {"row_id", hit.ID}, {"term", ""}}
	term := &r[len(r)-1].value
	for _, *term = range termsNotIn(old, terms) {
		err := tx.exec(`DELETE FROM search_terms WHERE company_id = $1 AND location_id = $2 AND kind = $3 AND row_id = $4 AND term = $5`, r.values()...)
		if err != nil {
			return err
		}
	}
	for _, *term = range termsNotIn(terms, old) {
		if err := tx.insertWhole("search_terms", r, " ON CONFLICT DO NOTHING"); err != nil {
			return err
		}
	}
	return nil
}

func termsNotIn(terms, others []string) (rest []string) {
	for _, term := range terms {
		if term != "" && !slices.Contains(others, term) && !slices.Contains(rest, term) {
			rest = append(rest, term)
		}
	}
	return rest
}
