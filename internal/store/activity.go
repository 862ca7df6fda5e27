package store

import (
	"slices"
	"time"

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

// ActivityFilter narrows the activity in a scope. Its zero fields narrow nothing.
type ActivityFilter struct {
	ID       domain.ActivityID
	Before   domain.ActivityID
	Location domain.LocationID
	Author   domain.UserID
	Topic    domain.Topic
	NotTopic domain.Topic
	Days     Days // either end may be open
}

func listedActivityFields(a *domain.ListedActivity) []any {
	return append(activityTable.fields(&a.Activity), optional(&a.LocationName), optional(&a.Country), timezone{&a.Zone}, optional(&a.UnitULID), &a.ChangedUnits, optional(&a.Note))
}

// Activities returns up to limit entries, newest first. Someone limited to locations sees none about the whole company.
func (tx *Tx) Activities(scope domain.Scope, f ActivityFilter, limit int) ([]domain.ListedActivity, error) {
	c := within(scope, "a.company_id", "a.location_id")
	ifSet(c, "a.id = ?", f.ID)
	ifSet(c, "a.id < ?", f.Before)
	ifSet(c, "a.location_id = ?", f.Location)
	ifSet(c, "a.author_id = ?", f.Author)
	ifSet(c, "a.topic = ?", f.Topic)
	ifSet(c, "a.topic <> ?", f.NotTopic)
	if err := tx.onLocalDays(c, scope, "a.at", f.Days); err != nil {
		return nil, err
	}
	query := `SELECT ` + activityTable.of("a") + `, l.name, l.country, COALESCE(l.timezone, 'UTC'), u.ulid,
		EXISTS (SELECT 1 FROM unit_history h WHERE h.activity_id = a.id) OR EXISTS (SELECT 1 FROM key_changes k WHERE k.activity_id = a.id),
		CASE WHEN a.topic = '` + string(domain.TopicOverride) + `' THEN (SELECT h.note FROM unit_history h WHERE h.activity_id = a.id AND h.note <> '' ORDER BY h.id LIMIT 1) END
		FROM activity a LEFT JOIN locations l ON l.id = a.location_id LEFT JOIN units u ON u.id = a.unit_id` +
		c.where() + ` ORDER BY a.id DESC` + c.limit(domain.Page{Size: limit})
	entries, err := list(tx, listedActivityFields, query, c.args...)
	var home *time.Location
	for i := range entries {
		if entries[i].LocationID == 0 && err == nil {
			if home == nil {
				home, err = tx.HomeZone(scope)
			}
			entries[i].Zone = home
		}
	}
	return entries, err
}

// UnitChanged is one unit's part in an activity entry.
type UnitChanged struct {
	domain.HistoryEntry
	UnitULID string
}

// UnitsChanged returns a page of what an entry did to units, and how many it changed in all.
func (tx *Tx) UnitsChanged(id domain.ActivityID, page domain.Page) (changes []UnitChanged, total int, err error) {
	c := new(conditions).add("h.activity_id = ?", id)
	if total, err = scalar[int](tx, `SELECT COUNT(*) FROM unit_history h`+c.where(), id); err != nil {
		return nil, 0, err
	}
	query := `SELECT ` + historyTable.of("h") + `, u.ulid FROM unit_history h JOIN units u ON u.id = h.unit_id` +
		c.where() + ` ORDER BY h.id` + c.limit(page)
	changes, err = list(tx, func(u *UnitChanged) []any {
		return slices.Concat(historyTable.fields(&u.HistoryEntry), []any{&u.UnitULID})
	}, query, c.args...)
	return changes, total, err
}
