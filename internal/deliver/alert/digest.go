package alert

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/explain"
	"hasp/internal/identity/account"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

// DigestHour is when the digest is sent, at the first of a person's locations.
const DigestHour = 7

// What keeps a digest short enough to read.
const (
	digestDays      = 3
	digestUnits     = 10
	digestLocations = 25
)

// Schedule starts a job for each digest that is due, and returns how many there are.
func (s *Service) Schedule(ctx context.Context) (int, error) {
	return jobs.EnqueueDue(ctx, s.db, (*store.Tx).DueDigests, func(id domain.UserID) store.Job { return jobargs.Digest{User: int64(id)} })
}

func nextDigest(tx *store.Tx, scope domain.Scope) (time.Time, error) {
	zone := time.UTC
	first, err := tx.Locations(scope, domain.Page{Size: 1})
	if len(first) > 0 {
		zone = first[0].Policy.Zone
	}
	local := tx.Now.In(zone)
	year, month, day := local.Date()
	if local.Hour() >= DigestHour {
		day++
	}
	return time.Date(year, month, day, DigestHour, 0, 0, 0, zone), err
}

// writeDigest reads outside any write, and then queues the email in the one that sets the next day's time.
func (s *Service) writeDigest(ctx context.Context, job *river.Job[jobargs.Digest]) error {
	var u domain.User
	locations, err := store.Reading(ctx, s.db, func(tx *store.Tx) (_ []domain.Location, err error) {
		if u, err = tx.UserByID(domain.UserID(job.Args.User)); err != nil || !u.Active() || !s.messages.HasEmail() {
			return nil, err
		}
		choices, err := choicesOf(tx, u)
		if err != nil {
			return nil, err
		}
		return tx.Locations(choices.Scope(u), domain.Page{})
	})
	if err != nil {
		return err
	}
	body, err := s.digest(ctx, u, locations)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		choices, err := choicesOf(tx, u)
		if due := choices.DigestDueAt; err != nil || due.IsZero() || due.After(tx.Now) {
			return err
		}
		if choices.DigestDueAt, err = nextDigest(tx, choices.Scope(u)); err != nil {
			return err
		}
		if err := tx.SaveAlertChoices(choices); err != nil || body == "" {
			return err
		}
		return s.email(tx, u, domain.Message{Subject: "Your morning digest", Body: body, ExpiresAt: choices.DigestDueAt}, "/attention")
	})
}

// digest is blank on a morning with nothing to say.
func (s *Service) digest(ctx context.Context, u domain.User, locations []domain.Location) (string, error) {
	var sections []string
	for i, at := range locations {
		if len(sections) == digestLocations {
			sections = append(sections, "The dashboard has the other "+text.Count(len(locations)-i, "location")+".")
			break
		}
		attention, err := s.attention(ctx, account.ActorOf(u, domain.ViaDashboard), at)
		if err != nil {
			return "", err
		}
		losing, err := store.Reading(ctx, s.db, func(tx *store.Tx) ([]string, error) { return losingSoon(tx, at) })
		if err != nil {
			return "", err
		}
		if lists := bullets("Needs attention", attention) + bullets("Losing access next", losing); lists != "" {
			sections = append(sections, strings.ToUpper(at.Name)+lists)
		}
	}
	return strings.Join(sections, "\n\n\n"), nil
}

func bullets(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n\n" + title + "\n- " + strings.Join(lines, "\n- ")
}

func losingSoon(tx *store.Tx, at domain.Location) (lines []string, err error) {
	today, format := civil.Of(tx.Now, at.Policy.Zone), explain.At(at.Place())
	units, err := tx.UnitsLosing(at.Scope(), store.Days{First: today, Last: today.AddDays(digestDays)}, domain.Page{})
	for i, u := range units {
		if i == digestUnits {
			return append(lines, "and "+text.Count(len(units)-i, "more unit")), err
		}
		line := fmt.Sprintf("%s: %s, %s", format.Date(u.Outlook.LosesOn), u.Name, u.Tenant.Label())
		if u.Balance.IsPositive() {
			line += ", owes " + format.Money(u.Balance)
		}
		lines = append(lines, line)
	}
	return lines, err
}
