package store

import (
	"hasp/internal/domain"
)

var keypadTable = tableOf("keypads", func(k *domain.Keypad) row {
	return row{
		{"id", &k.ID}, {"location_id", &k.LocationID}, {"link", &k.Link}, {"generation", &k.Generation}, {"watch_only", &k.WatchOnly},
		{"sealed_settings", &k.SealedSettings}, {"code_rules", asJSON(&k.Rules)}, {"zone_groups", asJSON(&k.Groups)},
		{"checked_at", &k.CheckedAt}, {"compare_at", &k.CompareAt}, {"openings_at", &k.OpeningsAt}, {"due_at", &k.DueAt}, {"sends", asJSON(&k.Sends)},
		{"failures", &k.Failures}, {"rejected", &k.Rejected}, {"error", &k.Error}, {"retry_at", &k.RetryAt},
		{"foreign_entries", &k.Foreign}, {"drift", &k.Drift}, {"drift_at", &k.DriftAt},
	}
})

const fromKeypads = ` FROM keypads k JOIN entry_points e ON e.id = k.id JOIN locations l ON l.id = k.location_id`

var selectKeypads = `SELECT ` + keypadTable.of("k") + `, e.ulid, e.name`

func keypadFields(k *domain.Keypad) []any { return append(keypadTable.fields(k), &k.ULID, &k.Name) }

// fitKeypad gives an entry point a keypad that is kept by hand, or takes its keypad away, as it says.
func (tx *Tx) fitKeypad(e *domain.EntryPoint) error {
	if !e.HasKeypad {
		return tx.exec(`DELETE FROM keypads WHERE id = $1`, e.ID)
	}
	r := keypadTable.row(&domain.Keypad{ID: e.ID, LocationID: e.LocationID, Link: domain.ByHand})
	return tx.exec(r.insertInto("keypads")+` ON CONFLICT (id) DO NOTHING`, r.values()...)
}

// UpdateKeypad saves a keypad's link and how it stands.
func (tx *Tx) UpdateKeypad(k *domain.Keypad) error {
	return update(tx, "keypads", k.ID, keypadTable.row(k).without("id", "location_id"))
}

// WakeKeypad makes a keypad's work due as soon as its gate may be called, so that it is done even if its job is lost.
func (tx *Tx) WakeKeypad(id domain.EntryPointID) error {
	return tx.exec(`UPDATE keypads SET due_at = CASE WHEN retry_at > $1 THEN retry_at ELSE $1 END WHERE id = $2`, tx.Now, id)
}

// Keypad returns the keypad of the entry point with that ULID. In a write it locks the location.
func (tx *Tx) Keypad(scope domain.Scope, ulid string) (domain.Keypad, error) {
	c := within(scope, "l.company_id", "l.id").add("e.ulid = ?", ulid)
	return tx.lockedKeypad(c)
}

// KeypadByID is Keypad for one that a row in hand refers to.
func (tx *Tx) KeypadByID(id domain.EntryPointID) (domain.Keypad, error) {
	return tx.lockedKeypad(new(conditions).add("k.id = ?", id))
}

func (tx *Tx) lockedKeypad(c *conditions) (domain.Keypad, error) {
	query := selectKeypads + fromKeypads + c.where()
	k, err := one(tx, "keypad", keypadFields, query, c.args...)
	if err != nil || !tx.writable || !tx.db.Shared() {
		return k, err
	}
	if err := tx.LockLocation(k.LocationID); err != nil {
		return k, err
	}
	return one(tx, "keypad", keypadFields, query, c.args...)
}

// Keypads returns a location's keypads, by name.
func (tx *Tx) Keypads(location domain.LocationID) ([]domain.Keypad, error) {
	return list(tx, keypadFields, selectKeypads+fromKeypads+` WHERE k.location_id = $1 ORDER BY e.name, e.id`, location)
}

// KeypadStatuses returns the keypads in a scope, each with how far it is from what is wanted.
func (tx *Tx) KeypadStatuses(scope domain.Scope) ([]domain.KeypadStatus, error) {
	const differing = ` FROM placements p WHERE p.keypad_id = k.id AND p.differs_since IS NOT NULL`
	c := within(scope, "l.company_id", "k.location_id")
	return list(tx, func(s *domain.KeypadStatus) []any {
		return append(keypadFields(&s.Keypad), &s.Waiting, &s.Oldest, &s.Problems)
	},
		selectKeypads+`, (SELECT COUNT(*)`+differing+`), (SELECT MIN(p.differs_since)`+differing+`), (SELECT COUNT(*)`+differing+` AND p.problem <> '')`+
			fromKeypads+c.where()+` ORDER BY k.location_id, e.name, e.id`, c.args...)
}

// DueKeypads returns the keypads at which the reconciler has work.
func (tx *Tx) DueKeypads() ([]domain.EntryPointID, error) {
	return list(tx, single[domain.EntryPointID], `SELECT id FROM keypads WHERE due_at <= $1`, tx.Now)
}
