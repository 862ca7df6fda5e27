package message

import (
	"context"
	"encoding/base64"
	"strconv"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// UnsubscribePrefix is followed by a token in the link that ends a company's emails to one address.
const UnsubscribePrefix = "/unsubscribe/"

const unsubscribeTokens = "unsubscribe links"

// unsubscribeURL holds the company and the address, sealed, so that it outlives the tenant's own links and opens nothing else.
func (s *Service) unsubscribeURL(m *domain.Message) string {
	sealed := s.key.Box(unsubscribeTokens).Seal([]byte(strconv.FormatInt(int64(m.CompanyID), 10) + " " + m.Address))
	return s.URL(UnsubscribePrefix + base64.RawURLEncoding.EncodeToString(sealed))
}

// Subscription says whether one address gets a company's notices.
type Subscription struct {
	Company domain.Company
	Email   string
	Ended   bool
}

// Subscription returns what an unsubscribe link is about.
func (s *Service) Subscription(ctx context.Context, token string) (Subscription, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (Subscription, error) { return s.subscription(tx, token) })
}

// SetSubscribed ends or resumes the emails that a link is about.
func (s *Service) SetSubscribed(ctx context.Context, token string, subscribed bool) (Subscription, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (Subscription, error) {
		sub, err := s.subscription(tx, token)
		if err != nil {
			return sub, err
		}
		sub.Ended = !subscribed
		return sub, tx.SetOptedOut(sub.Company.ID, sub.Email, sub.Ended)
	})
}

func (s *Service) subscription(tx *store.Tx, token string) (sub Subscription, err error) {
	sealed, _ := base64.RawURLEncoding.DecodeString(token) // what does not decode does not open either
	plain, err := s.key.Box(unsubscribeTokens).Open(sealed)
	if err != nil {
		return sub, fault.Missing("link")
	}
	company, email, _ := strings.Cut(string(plain), " ")
	id, err := strconv.ParseInt(company, 10, 64)
	if err == nil {
		sub.Company, err = tx.Company(domain.CompanyID(id))
	}
	if err != nil {
		return sub, err
	}
	at, err := tx.OptedOutAt(sub.Company.ID, email)
	sub.Email, sub.Ended = email, !at.IsZero()
	return sub, err
}
