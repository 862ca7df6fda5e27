package store

// Setting returns one of the install's own values, or "" if it has none by that name.
func (tx *Tx) Setting(name string) (string, error) {
	return scalar[string](tx, `SELECT COALESCE(MAX(value), '') FROM install_settings WHERE name = $1`, name)
}

// SetSetting stores one of the install's own values.
func (tx *Tx) SetSetting(name, value string) error {
	return tx.exec(`INSERT INTO install_settings (name, value) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
}
