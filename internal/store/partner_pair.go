package store

import "hasp/internal/domain"

// PartnerPair says what a partner calls a unit that staff still keep.
type PartnerPair struct {
	UnitID    domain.UnitID
	UnitName  string
	TheirName string // the partner's name or id for it
}

// PartnerPairs returns a location's pairs whose units are still there to adopt, in natural order.
func (tx *Tx) PartnerPairs(location domain.LocationID) ([]PartnerPair, error) {
	return list(tx, func(p *PartnerPair) []any { return []any{&p.UnitID, &p.UnitName, &p.TheirName} },
		`SELECT u.id, u.name, p.their_name FROM partner_pairs p JOIN units u ON u.id = p.unit_id
		WHERE p.location_id = $1 AND u.source_type = CAST($2 AS TEXT) AND u.archived_at IS NULL ORDER BY u.sort_key`, location, domain.Standalone)
}

// SetPartnerPairs replaces a location's pairs.
func (tx *Tx) SetPartnerPairs(location domain.LocationID, pairs []PartnerPair) error {
	err := tx.exec(`DELETE FROM partner_pairs WHERE location_id = $1`, location)
	for i := 0; i < len(pairs) && err == nil; i++ {
		err = tx.insert("partner_pairs", row{{"location_id", location}, {"unit_id", pairs[i].UnitID}, {"their_name", pairs[i].TheirName}})
	}
	return err
}

// DropAdoptedPairs forgets the pairs that have done their work.
func (tx *Tx) DropAdoptedPairs(location domain.LocationID) error {
	return tx.exec(`DELETE FROM partner_pairs WHERE location_id = $1
		AND EXISTS (SELECT 1 FROM units u WHERE u.id = unit_id AND u.source_type <> $2)`, location, domain.Standalone)
}
