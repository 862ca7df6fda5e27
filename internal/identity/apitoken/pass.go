package apitoken

import (
	"context"

	"hasp/internal/base/crypt"
	"hasp/internal/domain"
	"hasp/internal/store"
)

const passPrefix = "hasp_pass_"

// ForPass gives a token to the holder of a pass, whom a company token vouches for. It gets keys only while the pass does.
func (s *Service) ForPass(ctx context.Context, issuer Bearer, ulid string) (issued Issued, pass domain.Pass, err error) {
	if err := issuer.Require(SignInTenants); err != nil {
		return issued, pass, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if pass, err = tx.Pass(issuer.Reach, ulid); err != nil {
			return err
		}
		issued = Issued{Token: passPrefix + crypt.NewToken(), ExpiresAt: tx.Now.Add(TenantLifetime)}
		return tx.InsertPassToken(&store.PassToken{PassID: pass.ID, IssuerID: issuer.Token.ID, IssuedAt: tx.Now, ExpiresAt: issued.ExpiresAt}, crypt.Hash(issued.Token))
	})
	return issued, pass, err
}

func passWith(tx *store.Tx, tokenHash string) (Bearer, error) {
	t, err := tx.PassToken(tokenHash)
	if err != nil {
		return Bearer{}, err
	}
	issuer, err := tx.Issuer(store.AppToken{IssuerID: t.IssuerID})
	return Bearer{Kind: PassHolder, Reach: issuer.Reach(), IssuedAt: t.IssuedAt, Token: issuer, PassID: t.PassID}, err
}

// RequireKeyHolder refuses a company token. The holder of a pass may fetch keys, and do nothing else.
func (b Bearer) RequireKeyHolder() error {
	if b.Kind == PassHolder {
		return nil
	}
	return b.RequirePerson()
}
