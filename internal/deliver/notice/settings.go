package notice

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/deliver/message"
	"hasp/internal/domain"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// MaxWarnDays is the most days ahead that a tenant can be warned.
const MaxWarnDays = 14

const maxURLLength = 1000

var errNoSuchKind = fault.Missing("kind of notice")

// Setup is a location's settings, with the ways by which its notices would leave.
type Setup struct {
	domain.TenantSettings
	Email, Text message.Provider
}

// Setup returns the settings of a location that the actor has loaded.
func (s *Service) Setup(ctx context.Context, actor permission.Actor, at domain.Location) (Setup, error) {
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (setup Setup, err error) {
		if setup.TenantSettings, err = tx.TenantSettings(at.ID); err != nil {
			return setup, err
		}
		if setup.Email, err = s.messages.Provider(tx, domain.Line{Company: at.CompanyID, Channel: domain.ByEmail}); err == nil {
			setup.Text, err = s.messages.Provider(tx, domain.Line{Company: at.CompanyID, Channel: domain.ByText})
		}
		return setup, err
	})
}

// Describe words every setting, for the activity and for telling that a form is stale.
func Describe(s domain.TenantSettings) text.Description {
	onOff := map[bool]string{true: "on", false: "off"}
	d := text.Description{
		{What: "office phone", Is: s.OfficePhone}, {What: "payment address", Is: s.PayURL}, {What: "guest passes", Is: onOff[s.GuestPasses]},
		{What: "warning", Is: text.Count(s.WarnDays, "day") + " ahead"}, {What: "by text", Is: onOff[s.ByText]}, {What: "by email", Is: onOff[s.ByEmail]},
		{What: "the lease covers texts", Is: map[bool]string{true: "yes", false: "no"}[s.LeaseAgrees]},
	}
	for _, kind := range domain.NoticeKinds {
		d = append(d, text.Detail{What: fmt.Sprintf("%q notices", explain.MessageKind(kind)), Is: onOff[s.Sends(kind)]})
	}
	return d
}

// Edit changes some of a location's settings, or says what is wrong with what was typed.
type Edit func(s *domain.TenantSettings, at domain.Location) error

// Change applies an edit. Seen is the token of the settings' description, or blank.
func (s *Service) Change(ctx context.Context, actor permission.Actor, locationULID string, edit Edit, seen string) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		at, err := tx.LocationForUpdate(actor.Scope, locationULID)
		if err != nil {
			return err
		}
		before, err := tx.TenantSettings(at.ID)
		if err != nil {
			return err
		}
		after := before
		if err := edit(&after, at); err != nil {
			return err
		}
		changes, err := fault.CheckEdit("What tenants are shown and told", seen, Describe(before), Describe(after))
		if err != nil || len(changes) == 0 {
			return err
		}
		if err := tx.SaveTenantSettings(after); err != nil {
			return err
		}
		return tx.InsertActivity(&domain.Activity{
			CompanyID: at.CompanyID, LocationID: at.ID, Topic: domain.TopicMessages, Author: actor.Author, Summary: fmt.Sprint("Changed what tenants are shown and told: ", changes),
		})
	})
}

// Turn turns one kind of notice on or off.
func Turn(kind domain.MessageKind, on bool) Edit {
	return func(s *domain.TenantSettings, _ domain.Location) error {
		if !slices.Contains(domain.NoticeKinds, kind) {
			return errNoSuchKind
		}
		if s.Notices = slices.DeleteFunc(slices.Clone(s.Notices), func(k domain.MessageKind) bool { return k == kind }); on {
			s.Notices = append(s.Notices, kind)
		}
		return nil
	}
}

// OwnPage sets what the tenant's own page offers.
func OwnPage(phone, payURL string, guestPasses bool) Edit {
	return func(s *domain.TenantSettings, at domain.Location) (err error) {
		var problems fault.Fields
		s.OfficePhone, err = contact.ParsePhone(problems.Line("office_phone", phone), at.Country)
		problems.Check("office_phone", err)
		if u, err := url.Parse(payURL); payURL != "" && (err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || len(payURL) > maxURLLength) {
			problems.Add("pay_url", "Enter a web address that starts with https://, of up to %s.", text.Count(maxURLLength, "character"))
		}
		s.PayURL, s.GuestPasses = payURL, guestPasses
		return problems.Err()
	}
}

// Delivery sets how and when notices go.
func Delivery(byText, byEmail, leaseAgrees bool, warnDays string) Edit {
	return func(s *domain.TenantSettings, _ domain.Location) error {
		var problems fault.Fields
		s.ByText, s.ByEmail, s.LeaseAgrees = byText, byEmail, leaseAgrees
		if s.WarnDays, _ = strconv.Atoi(warnDays); s.WarnDays < 1 || s.WarnDays > MaxWarnDays {
			problems.Add("warn_days", "Enter a number of days from 1 to %d.", MaxWarnDays)
		}
		if !byText && !byEmail {
			problems.Add("by_email", "Choose text, email or both. To send nothing, turn the notices off.")
		}
		return problems.Err()
	}
}
