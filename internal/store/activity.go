package store

import (
	"hasp/internal/domain"
)

var activityTable = tableOf("activity", func(a *domain.Activity) row {
	return row{
		{"id", &a.ID}, {"company_id", &a.CompanyID}, {"location_id", &a.LocationID}, {"unit_id", &a.UnitID}, {"at", &a.At}, {"topic", &a.Topic},
		{"summary", &a.Summary}, {"author_id", &a.Author.UserID}, {"author_name", &a.Author.Name}, {"via", &a.Author.Via},
	}
})

// InsertActivity records an entry at the transaction's time, and sets its id.
func (tx *Tx) InsertActivity(a *domain.Activity) error {
	a.At = tx.Now
	return activityTable.insert(tx, a)
}
