package domain

import "time"

// Via says through what a change was made.
type Via string

// The ways in.
const (
	ViaDashboard   Via = "dashboard"
	ViaOwnPage     Via = "tenant_page"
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

// Topic says what an activity entry is about.
type Topic string

// The topics by which activity is filtered.
const (
	TopicFacts    Topic = "facts"
	TopicOverride Topic = "overrides"
	TopicPolicy   Topic = "policy"
	TopicHardware Topic = "hardware"
	TopicGates    Topic = "gates"
	TopicSource   Topic = "sources"
	TopicMessages Topic = "messages"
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

// ListedActivity is an entry with what it takes to show it.
type ListedActivity struct {
	Activity
	LocationName string
	Country      string
	Zone         *time.Location // its location's, or else the one that most of the company has
	UnitULID     string
	ChangedUnits bool
	Note         string // given with an override
}
