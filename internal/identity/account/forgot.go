package account

import (
	"context"
	"time"

	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/store"
)

// How many resets may be asked for in an hour.
const (
	ResetsPerAccount = 3
	ResetsPerAddress = 20
)

// RequestReset makes a link for whoever has that email, and has send deliver it. Its answer is the same whether or
// not anybody does, and however often the account has been asked about. Their password works until the link is used.
func (s *Service) RequestReset(ctx context.Context, typed string, from Client, send func(*store.Tx, Link) error) error {
	var problems fault.Fields
	email, err := contact.ParseEmail(problems.Required("email", typed, "Enter your email."))
	if problems.Check("email", err); len(problems) > 0 {
		return problems.Err()
	}
	return s.write(ctx, func(tx *store.Tx) error {
		byAddress, err := tx.CountAttempt("reset "+addressSubject(from.Address), time.Hour)
		if err != nil {
			return err
		}
		if byAddress.Count > ResetsPerAddress {
			return fault.New(fault.Throttled, "Too many requests. Try again in an hour.")
		}
		byAccount, err := tx.CountAttempt("reset "+accountSubject(email), time.Hour)
		if err != nil || byAccount.Count > ResetsPerAccount {
			return err
		}
		u, err := tx.UserByEmail(email)
		if err != nil && !fault.Is(err, fault.NotFound) {
			return err
		}
		if !u.Joined() || !u.Active() { // an invitation that has run out is for an admin to renew
			return nil
		}
		link, err := issueLink(tx, u)
		if err != nil {
			return err
		}
		return send(tx, link)
	})
}
