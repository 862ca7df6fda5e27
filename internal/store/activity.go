package store

import "time"

// UserID identifies a person who signs in.
type UserID = ID[User]

// Via says through what a change was made.
type Via string

// The ways in.
const (
	ViaDashboard   Via = "dashboard"
	ViaCommand     Via = "command"
	ViaSpreadsheet Via = "spreadsheet"
	ViaAPI         Via = "api"
	ViaSweep       Via = "sweep"
	ViaPoll        Via = "poll"
	ViaRefresh     Via = "refresh"
	ViaWebhook     Via = "webhook"
	ViaRent        Via = "rent"
	ViaClock       Via = "clock"
)

// Author is who made a change, and through what.
type Author struct {
	UserID UserID // zero unless it was a person
	Name   string // as it was at the time
	Via    Via
}

var authorColumns = columnsOf(`author_id author_name via`)

func (a *Author) fields() []any { return []any{&a.UserID, &a.Name, &a.Via} }

// Topic says what an activity entry is about.
type Topic string

// The topics by which activity is filtered.
const (
	TopicFacts    Topic = "facts"
	TopicOverride Topic = "overrides"
	TopicPolicy   Topic = "policy"
	TopicHardware Topic = "hardware"
	TopicSource   Topic = "sources"
	TopicTeam     Topic = "team"
)

// ActivityID identifies an activity entry.
type ActivityID = ID[Activity]

// Activity is one thing that somebody did, however many units it changed.
type Activity struct {
	ID         ID[Activity]
	CompanyID  CompanyID
	LocationID LocationID // zero if it concerns the whole company
	UnitID     UnitID     // zero unless it concerns one unit
	At         time.Time
	Topic      Topic
	Summary    string
	Author     Author
}

var activityColumns = append(columnsOf(`id company_id location_id unit_id at topic summary`), authorColumns...)

func activityFields(a *Activity) []any {
	return append([]any{&a.ID, &a.CompanyID, &a.LocationID, &a.UnitID, &a.At, &a.Topic, &a.Summary}, a.Author.fields()...)
}

// InsertActivity records an entry at the transaction's time, and sets its id.
func (tx *Tx) InsertActivity(a *Activity) error {
	a.At = tx.Now
	return insert(tx, &a.ID, activityColumns[1:].insertInto("activity"), activityFields(a)[1:]...)
}
