package ui

import (
	"slices"
	"strings"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
)

// navigation is the side bar. An item is current on every route that begins with its path.
var navigation = []navGroup{
	{"", []NavItem{
		{Label: "Overview", Icon: IconHome, Path: "/", Filtered: true},
		{Label: "Units", Icon: IconDoor, Path: "/units", Filtered: true},
		{Label: "Tenants", Icon: IconUser, Path: "/tenants", Filtered: true},
		{Label: "Needs attention", Icon: IconBell, Path: "/attention", Filtered: true, Also: []string{"/locations/{location}/clock"}},
		{Label: "Coming up", Icon: IconCalendar, Path: "/coming-up", Filtered: true},
		{Label: "Money", Icon: IconMoney, Path: "/money", Filtered: true, Only: keepingBooks, Also: []string{"/locations/{location}/payments", "/locations/{location}/deposits"}},
		{Label: "Outbox", Icon: IconMail, Path: "/outbox", Filtered: true, Only: sendingNotices},
		{Label: "Walk-through", Icon: IconList, Path: "/locations/{location}/walk"},
		{Label: "Activity", Icon: IconActivity, Path: "/activity", Filtered: true, Also: []string{"/overrides"}},
		{Label: "Sync", Icon: IconRefresh, Path: "/sync", Filtered: true, Also: []string{"/locations/{location}/sync"}},
		{Label: "Pretend keypad", Icon: IconGate, Path: "/demo/keypad", Only: func(f *Frame) bool { return f.DemoKeypad }},
		{Label: "Pretend PMS", Icon: IconPlug, Path: "/demo/pms", Only: func(f *Frame) bool { return f.Demo }},
	}},
	{"Location", []NavItem{
		{Label: "Gate", Icon: IconGate, Path: "/locations/{location}/keypads", Also: []string{"/keypads", "/locations/{location}/passes"}},
		{Label: "Policy", Icon: IconSliders, Path: "/locations/{location}/policy", Also: []string{"/policies"}},
		{Label: "Hardware", Icon: IconKey, Path: "/locations/{location}/hardware"},
		{Label: "Start rents", Icon: IconMoney, Path: "/locations/{location}/rents/start", Needs: permission.Manage, Only: mayOpenBooks},
		{Label: "Tenant notices", Icon: IconPhone, Path: "/locations/{location}/notices", Needs: permission.Manage},
		{Label: "Import", Icon: IconUpload, Path: "/locations/{location}/import", Needs: permission.Manage, Also: []string{"/imports"}},
	}},
	{"Company", []NavItem{
		{Label: "Locations", Icon: IconBuilding, Path: "/locations", Needs: permission.Administer, Also: []string{"/company"}},
		{Label: "Team", Icon: IconUsers, Path: "/team", Needs: permission.Administer, Also: []string{"/staff-roles"}},
		{Label: "Email and texts", Icon: IconMail, Path: "/messaging", Needs: permission.Administer},
		{Label: "Webhooks", Icon: IconLink, Path: "/webhooks", Needs: permission.Administer},
		{Label: "API tokens", Icon: IconCode, Path: "/tokens", Needs: permission.Administer},
	}},
	{"", []NavItem{
		{Label: "Reason guide", Icon: IconBook, Path: "/guide"},
	}},
}

func keepingBooks(f *Frame) bool { return f.Features.KeepsBooks }

func sendingNotices(f *Frame) bool { return f.Features.SendsNotices }

func mayOpenBooks(f *Frame) bool { return !f.Features.KeepsBooks && f.Location.PullSource == "" }

type navGroup struct {
	title string
	items []NavItem
}

// settings reports whether the group is listed under Settings, as each one with a title is.
func (g navGroup) settings() bool { return g.title != "" }

func (g navGroup) holds(item NavItem) bool {
	return slices.ContainsFunc(g.items, func(i NavItem) bool { return i.Path == item.Path })
}

// NavItem is a link in the side bar.
type NavItem struct {
	Label    string
	Icon     Icon
	Path     string // may hold {location}
	Filtered bool   // it spans locations, and ?location= narrows it to one
	Needs    permission.Permission
	Only     func(*Frame) bool // when it is listed; always, if nil
	Also     []string          // other route prefixes on which it is current
}

// CrumbsAt is the way to a page about something at a location, through any pages in between.
func CrumbsAt(at domain.Place, between ...Link) []Link {
	return append([]Link{{Label: "Units", Href: "/units"}, {Label: at.Name, Href: "/units?location=" + at.ULID}}, between...)
}

const locationParameter = "{location}"

// NeedsLocation reports whether the item's page exists only for one location at a time.
func (n NavItem) NeedsLocation() bool { return strings.Contains(n.Path, locationParameter) }

// Href returns the item's address at the location with that ULID, which may be blank.
func (n NavItem) Href(location string) string {
	switch {
	case n.NeedsLocation() && location == "":
		return n.chooser()
	case n.Filtered && location != "":
		return n.Path + "?location=" + location
	}
	return strings.Replace(n.Path, locationParameter, location, 1)
}

func (n NavItem) key() string { return strings.ToLower(strings.ReplaceAll(n.Label, " ", "-")) }

func (n NavItem) chooser() string { return "/locations/choose?for=" + n.key() }

// NavItemFor returns the item that a location is being chosen for, or the overview if it has no use for one.
func NavItemFor(key string) NavItem {
	for _, group := range navigation {
		for _, item := range group.items {
			if item.key() == key && (item.Filtered || item.NeedsLocation()) {
				return item
			}
		}
	}
	return navigation[0].items[0]
}

// section returns the item with the longest path that the route is under.
func (f *Frame) section() (current NavItem) {
	longest := 0
	consider := func(item NavItem, path string) {
		if rest, under := strings.CutPrefix(f.Route, path); under && len(path) > longest && (rest == "" || rest[0] == '/') {
			current, longest = item, len(path)
		}
	}
	for _, group := range navigation {
		for _, item := range group.items {
			consider(item, item.Path)
			for _, path := range item.Also {
				consider(item, path)
			}
		}
	}
	return current
}

// href keeps the current location, which someone with only one need not see in their URLs.
func (f *Frame) href(item NavItem) string {
	if f.SoleLocation && !item.NeedsLocation() {
		return item.Path
	}
	return item.Href(f.Location.ULID)
}

func (f *Frame) offers(item NavItem) bool {
	return f.Actor.Can(item.Needs) && (item.Only == nil || item.Only(f))
}
