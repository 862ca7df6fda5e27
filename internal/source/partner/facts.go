package partner

import (
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/domain/fact"
)

// Facts is an update whose dates are still as written, since the day depends on the facility's zone.
type Facts struct {
	fact.Update
	MoveInAt      fact.Value[civil.Stamp]
	PaidThroughAt fact.Value[civil.Stamp]
}

func (f Facts) in(zone *time.Location) fact.Update {
	if stamp, mentioned := f.MoveInAt.Get(); mentioned {
		f.MoveIn = fact.Set(stamp.Date(zone))
	}
	if stamp, mentioned := f.PaidThroughAt.Get(); mentioned {
		f.PaidThrough = fact.Set(stamp.Date(zone))
	}
	return f.Update
}

// Person is a tenant's details with the phone and email as written, since a phone is read in the facility's country.
type Person fact.Details

// in returns the details in their stored forms. The prefix is the path of the fields.
func (p Person) in(country, prefix string) (fact.Details, *fault.Error) {
	if written, mentioned := p.Phone.Get(); mentioned {
		phone, err := contact.ParsePhone(written, country)
		if err != nil {
			return fact.Details{}, invalid(prefix+"phone", "invalid_phone", err.Error())
		}
		p.Phone = fact.Set(phone)
	}
	if written, mentioned := p.Email.Get(); mentioned {
		email, err := contact.ParseEmail(written)
		if err != nil {
			return fact.Details{}, invalid(prefix+"email", "invalid_email", err.Error())
		}
		p.Email = fact.Set(email)
	}
	return fact.Details(p), nil
}
