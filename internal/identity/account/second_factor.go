package account

import (
	"context"
	"encoding/hex"
	"time"

	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"

	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

const (
	totpPeriod    = 30 // seconds
	recoveryCodes = 10
	totpKeys      = "totp keys"
	enrolments    = "totp enrolments"
)

// Enrolment is a key offered to someone's authenticator app. Nothing is stored until they confirm it.
type Enrolment struct {
	User   domain.UserID
	Key    string // in base 32, to type
	URL    string // otpauth://, to scan
	Sealed string `json:"-"` // for the form to send back
}

// Enrolment returns the offer that a form sent back, or a new one if that is not this person's.
func (s *Service) Enrolment(session Session, sealed string) (Enrolment, error) {
	if e := (Enrolment{Sealed: sealed}); s.unseal(enrolments, sealed, &e) && e.User == session.User.ID {
		return e, nil
	}
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Hasp", AccountName: session.User.Email, Period: totpPeriod})
	if err != nil {
		return Enrolment{}, err
	}
	e := Enrolment{User: session.User.ID, Key: key.Secret(), URL: key.URL()}
	e.Sealed, err = s.seal(enrolments, e)
	return e, err
}

// EnableSecondFactor turns two-step sign-in on, once the person's app has given a right code.
// It ends their other sessions, and returns their recovery codes.
func (s *Service) EnableSecondFactor(ctx context.Context, session Session, e Enrolment, code, password string) (codes []string, err error) {
	step, right := matchTOTP(e.Key, code, s.db.Now())
	if !right {
		return nil, fault.Field("code", "That code is not right. Enter the six digits that your app shows now.")
	}
	err = s.withPassword(ctx, session, password, func(tx *store.Tx, u domain.User) error {
		if u.HasSecondFactor() {
			return fault.New(fault.Conflict, "Two-step sign-in is already on.")
		}
		u.SealedTOTPKey, u.LastTOTPStep = s.key.Box(totpKeys).Seal([]byte(e.Key)), step
		if err := tx.UpdateUser(u); err != nil {
			return err
		}
		if codes, err = s.issueRecoveryCodes(tx, u); err != nil {
			return err
		}
		if err := tx.EndSessions(u.ID, session.Session.ID); err != nil {
			return err
		}
		return recordOwn(tx, u, "Turned on two-step sign-in")
	})
	return codes, err
}

// DisableSecondFactor turns two-step sign-in off. If the company requires it, the person must then set it up again.
func (s *Service) DisableSecondFactor(ctx context.Context, session Session, password string) error {
	return s.withPassword(ctx, session, password, func(tx *store.Tx, u domain.User) error {
		if !u.HasSecondFactor() {
			return nil
		}
		if err := removeSecondFactor(tx, &u); err != nil {
			return err
		}
		return recordOwn(tx, u, "Turned off two-step sign-in")
	})
}

// ReplaceRecoveryCodes gives a person new recovery codes, and voids the old ones.
func (s *Service) ReplaceRecoveryCodes(ctx context.Context, session Session, password string) (codes []string, err error) {
	err = s.withPassword(ctx, session, password, func(tx *store.Tx, u domain.User) error {
		if !u.HasSecondFactor() {
			return fault.New(fault.Conflict, "Two-step sign-in is off, so there is nothing to recover.")
		}
		if codes, err = s.issueRecoveryCodes(tx, u); err != nil {
			return err
		}
		return recordOwn(tx, u, "Made new recovery codes")
	})
	return codes, err
}

// RequireSecondFactor says whether everyone in the actor's company must use two-step sign-in.
func (s *Service) RequireSecondFactor(ctx context.Context, actor permission.Actor, required bool) error {
	return s.administer(ctx, actor, func(tx *store.Tx) error {
		company, err := tx.Company(actor.Scope.Company)
		if err != nil || company.RequireSecondFactor == required {
			return err
		}
		if err := tx.SetRequireSecondFactor(company.ID, required); err != nil {
			return err
		}
		if required {
			return record(tx, company.ID, actor.Author, "Required two-step sign-in of everyone")
		}
		return record(tx, company.ID, actor.Author, "Made two-step sign-in optional")
	})
}

// spendCode reports whether a code from an app, or a recovery code, is right and unused, and uses it up.
func (s *Service) spendCode(tx *store.Tx, u *domain.User, code string) (bool, error) {
	key, err := s.key.Box(totpKeys).Open(u.SealedTOTPKey)
	if err != nil {
		return false, err
	}
	if step, right := matchTOTP(string(key), code, tx.Now); right && step > u.LastTOTPStep {
		u.LastTOTPStep = step
		return true, tx.UpdateUser(*u)
	}
	return tx.SpendRecoveryCode(u.ID, s.hashRecoveryCode(code))
}

// matchTOTP returns the time step that a code belongs to, allowing for a phone's clock being one step out.
func matchTOTP(key, code string, now time.Time) (step int64, right bool) {
	current := now.Unix() / totpPeriod
	for step := current + 1; step >= current-1; step-- {
		if hotp.Validate(text.Fold(code), uint64(step), key) {
			return step, true
		}
	}
	return 0, false
}

func (s *Service) issueRecoveryCodes(tx *store.Tx, u domain.User) ([]string, error) {
	codes, hashes := make([]string, recoveryCodes), make([]string, recoveryCodes)
	for i := range codes {
		token := crypt.NewToken()
		codes[i] = token[:5] + "-" + token[5:10]
		hashes[i] = s.hashRecoveryCode(codes[i])
	}
	return codes, tx.SetRecoveryCodes(u.ID, hashes)
}

// hashRecoveryCode takes in the secret key, because a code is short enough to find from a bare hash.
func (s *Service) hashRecoveryCode(code string) string {
	return hex.EncodeToString(s.key.Derive("recovery code " + text.Fold(code)))
}

func removeSecondFactor(tx *store.Tx, u *domain.User) error {
	u.SealedTOTPKey, u.LastTOTPStep = nil, 0
	if err := tx.UpdateUser(*u); err != nil {
		return err
	}
	return tx.SetRecoveryCodes(u.ID, nil)
}
