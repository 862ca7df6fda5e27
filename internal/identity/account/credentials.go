package account

import (
	"context"
	"encoding/base64"
	"time"

	"hasp/internal/base/contact"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

const challengeLifetime = 10 * time.Minute

var (
	errBadCredentials   = fault.New(fault.Unauthenticated, "The email or password is not right.").WithCode("invalid_credentials")
	errStaleChallenge   = fault.New(fault.Unauthenticated, "That took too long. Sign in again.").WithCode("invalid_credentials")
	errCodeNeeded       = fault.New(fault.Unauthenticated, "Give the code from your authenticator app, or a recovery code.").WithCode("second_factor_required")
	errBadCode          = fault.New(fault.Unauthenticated, "That code is not right, or has already been used.").WithCode("invalid_second_factor")
	errNeedSecondFactor = fault.New(fault.Forbidden, "Your company requires two-step sign-in. Set it up in the dashboard first.").WithCode("second_factor_not_set_up")
)

// Client is where a request came from.
type Client struct{ Address, UserAgent string }

// Credentials are what someone offers to prove who they are.
type Credentials struct {
	Email     string
	Password  string
	Challenge string // from CodeNeeded, in place of the password
	Code      string // from an authenticator app, or a recovery code
	From      Client
}

// CodeNeeded is the refusal of a right password that came without a right code.
type CodeNeeded struct {
	// Challenge stands for the password for a few minutes, so that a page need not hold it.
	Challenge string
	refusal   *fault.Error
}

func (c *CodeNeeded) Error() string { return c.refusal.Message }
func (c *CodeNeeded) Unwrap() error { return c.refusal }

// CheckCredentials is the check behind the sign-in page, with its throttle and second factor, for another
// front end. It calls grant with the person, in the transaction that accepts them.
func (s *Service) CheckCredentials(ctx context.Context, c Credentials, grant func(*store.Tx, domain.User) error) error {
	return s.check(ctx, c, func(tx *store.Tx, u domain.User) error {
		if u.CompanyID != 0 && !u.HasSecondFactor() {
			company, err := tx.Company(u.CompanyID)
			if err != nil {
				return err
			}
			if company.RequireSecondFactor {
				return errNeedSecondFactor
			}
		}
		return grant(tx, u)
	})
}

func (s *Service) check(ctx context.Context, c Credentials, grant func(*store.Tx, domain.User) error) error {
	email, _ := contact.ParseEmail(c.Email) // a malformed one is "", which is nobody's
	attempt := attempt{email: email, address: c.From.Address}
	var u domain.User
	err := s.write(ctx, func(tx *store.Tx) (err error) {
		if u, err = tx.UserByEmail(email); err != nil && !fault.Is(err, fault.NotFound) {
			return err
		}
		return attempt.count(tx)
	})
	if err != nil {
		return err
	}
	if err := s.checkPassword(ctx, u, c); err != nil {
		return err
	}
	if u.HasSecondFactor() && c.Code == "" {
		if err := s.write(ctx, attempt.forgive); err != nil {
			return err
		}
		return s.challenge(u, c, errCodeNeeded)
	}
	return s.write(ctx, func(tx *store.Tx) error {
		u, err := unchanged(tx, u)
		if err != nil {
			return err
		}
		if u.HasSecondFactor() {
			right, err := s.spendCode(tx, &u, c.Code)
			if err != nil {
				return err
			}
			if !right {
				return s.challenge(u, c, errBadCode)
			}
		}
		if err := attempt.forgive(tx); err != nil {
			return err
		}
		if err := tx.ClearAttempts(accountSubject(email)); err != nil {
			return err
		}
		return grant(tx, u)
	})
}

// passed is what a challenge holds: which password was right, and until when that counts.
type passed struct {
	Password string
	Until    time.Time
}

func (s *Service) checkPassword(ctx context.Context, u domain.User, c Credentials) error {
	if c.Challenge != "" {
		var p passed
		if !s.unseal("sign-in challenges", c.Challenge, &p) || p.Password != crypt.Hash(u.PasswordHash) || !s.db.Now().Before(p.Until) {
			return errStaleChallenge
		}
		return nil
	}
	right, err := s.hasher.matches(ctx, c.Password, u.PasswordHash)
	if err == nil && (!right || !u.Active()) {
		return errBadCredentials
	}
	return err
}

func (s *Service) challenge(u domain.User, c Credentials, refusal *fault.Error) (err error) {
	if c.Challenge == "" {
		c.Challenge, err = s.seal("sign-in challenges", passed{crypt.Hash(u.PasswordHash), s.db.Now().Add(challengeLifetime)})
		if err != nil {
			return err
		}
	}
	return &CodeNeeded{c.Challenge, refusal}
}

// seal encrypts a value that a form carries from one request to the next.
func (s *Service) seal(purpose string, value any) (string, error) {
	sealed, err := s.key.Box(purpose).SealJSON(value)
	return base64.RawURLEncoding.EncodeToString(sealed), err
}

func (s *Service) unseal(purpose, encoded string, into any) bool {
	sealed, err := base64.RawURLEncoding.DecodeString(encoded)
	return err == nil && s.key.Box(purpose).OpenJSON(sealed, into) == nil
}
