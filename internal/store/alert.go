package store

import "hasp/internal/domain"

var alertChoiceTable = tableOf("alert_choices", func(c *domain.AlertChoices) row {
	return row{
		{"user_id", &c.UserID}, {"trouble", &c.Trouble}, {"requests", &c.Requests}, {"limited", &c.Limited},
		{"locations", asJSON(&c.Locations)}, {"digest_due_at", &c.DigestDueAt},
	}
})

// AlertChoices returns a person's choices, or the defaults given if they have made none.
func (tx *Tx) AlertChoices(defaults domain.AlertChoices) (domain.AlertChoices, error) {
	return oneOr(tx, defaults, alertChoiceTable.fields, alertChoiceTable.selectAs("a")+` WHERE a.user_id = $1`, defaults.UserID)
}

// SaveAlertChoices saves a person's choices.
func (tx *Tx) SaveAlertChoices(c domain.AlertChoices) error {
	return tx.upsert("alert_choices", alertChoiceTable.row(&c), "user_id")
}

// DueDigests returns the people whose digest is due.
func (tx *Tx) DueDigests() ([]domain.UserID, error) {
	return list(tx, single[domain.UserID], `SELECT user_id FROM alert_choices WHERE digest_due_at <= $1`, tx.Now)
}

// UsersWhoSee returns the people who can sign in and may see a location.
func (tx *Tx) UsersWhoSee(at domain.Location) ([]domain.User, error) {
	users, err := list(tx, userTable.fields, selectUsers+` WHERE (p.company_id = $1 OR p.company_id IS NULL) AND p.deactivated_at IS NULL AND p.password_hash <> ''
		AND (p.limited = FALSE OR p.id IN (SELECT user_id FROM user_locations WHERE location_id = $2)) ORDER BY p.id`, at.CompanyID, at.ID)
	for i := 0; i < len(users) && err == nil; i++ {
		err = tx.readUserLocations(&users[i])
	}
	return users, err
}

var troubleTable = tableOf("announced_troubles", func(t *domain.Trouble) row {
	return row{{"location_id", &t.LocationID}, {"system", &t.System}, {"subject", &t.Subject}, {"name", &t.Name}, {"cause", &t.Cause}, {"since", &t.Since}}
})

// AnnouncedTroubles returns every trouble that has been announced, and whose end has not.
func (tx *Tx) AnnouncedTroubles() ([]domain.Trouble, error) {
	return list(tx, troubleTable.fields, troubleTable.selectAs("a")+` ORDER BY a.location_id`)
}

// SetAnnounced records that a trouble has been announced, or that its end has.
func (tx *Tx) SetAnnounced(t domain.Trouble, open bool) error {
	if open {
		return tx.upsert("announced_troubles", troubleTable.row(&t), "location_id", "system", "subject")
	}
	return tx.exec(`DELETE FROM announced_troubles WHERE location_id = $1 AND system = $2 AND subject = $3`, t.LocationID, t.System, t.Subject)
}
