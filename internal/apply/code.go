package apply

import (
	"cmp"
	"crypto/rand"
	"math/big"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// SetCode gives a tenant a code, or a generated one if it is blank, and tells the keypads.
// A code that cannot be theirs is refused as a problem with the field "code". Callers word the activity entry.
func SetCode(tx *store.Tx, tenant *domain.Tenant, code domain.Code, origin domain.CodeOrigin) (domain.Code, error) {
	g, err := OpenGates(tx, tenant.LocationID)
	if err != nil {
		return "", err
	}
	code, err = g.SetCode(tenant, code, origin)
	if err != nil {
		return "", err
	}
	return code, g.Finish()
}

// SetCode is the package's SetCode, for one of many.
func (g *Gates) SetCode(tenant *domain.Tenant, code domain.Code, origin domain.CodeOrigin) (domain.Code, error) {
	if rented, err := g.tx.UnitsRentedBy(tenant.ID); err != nil || len(rented) == 0 {
		return "", cmp.Or[error](err, fault.New(fault.Conflict, "%s rents nothing here, so they can have no code.", tenant.Label()))
	}
	return g.issue(domain.Holder{TenantID: tenant.ID}, code, origin)
}

// Discard forgets a generated code that a gate cannot take. Finish gives its holder another, if they need one.
func (g *Gates) Discard(c *domain.GateCode) error {
	g.touch(c.Holder)
	return g.tx.DeleteCode(c)
}

// issue makes a code its holder's, in place of any that they have.
func (g *Gates) issue(h domain.Holder, code domain.Code, origin domain.CodeOrigin) (_ domain.Code, err error) {
	old, err := g.tx.CodeOf(h)
	if err != nil {
		return "", err
	}
	switch {
	case code == "":
		code, err = g.unusedCode()
		origin = domain.Generated
	case code == old.Code && old.Origin != domain.Generated:
		return code, nil
	case code == old.Code:
		old.Origin = origin
		return code, g.tx.UpdateCode(&old)
	default:
		err = g.claim(h, code, origin)
	}
	if err != nil {
		return "", err
	}
	if err := g.retire(&old, true); err != nil {
		return "", err
	}
	g.touch(h)
	return code, g.tx.InsertCode(&domain.GateCode{LocationID: g.location, Holder: h, Code: code, Origin: origin})
}

// claim frees a code for a holder, or says why it cannot be theirs.
func (g *Gates) claim(h domain.Holder, code domain.Code, origin domain.CodeOrigin) error {
	// A code that comes from elsewhere is in use already, so the keypad's own page is the place to complain of it.
	if why := domain.CodeRefusal(g.keypads, code); why != "" && origin == domain.Typed {
		return fault.Field("code", "%s", why)
	}
	other, err := g.tx.FindCode(g.location, code)
	switch {
	case err != nil || other.ID == 0:
		return err
	case other.Holder == h || !other.Resting(g.tx.Now):
	case other.RetiredAt.IsZero():
		return fault.Field("code", "Somebody else here has this code.")
	default:
		return fault.Field("code", "Somebody else here had this code less than %d days ago.", domain.CodeRest/(24*time.Hour))
	}
	return g.tx.DeleteCode(&other)
}

func (g *Gates) unusedCode() (domain.Code, error) {
	const tries = 200
	for range tries {
		code := domain.NewCode(g.keypads, randomDigit)
		other, err := g.tx.FindCode(g.location, code)
		if err != nil || other.ID == 0 {
			return code, err
		}
		if !other.Resting(g.tx.Now) {
			return code, g.tx.DeleteCode(&other)
		}
	}
	return "", errNoCodesLeft
}

var errNoCodesLeft = fault.New(fault.Conflict, "Nearly every code that the keypads here take is in use, so none could be generated.")

func randomDigit() int {
	n, _ := rand.Int(rand.Reader, big.NewInt(10)) // documented never to fail
	return int(n.Int64())
}

// retire takes a code, which may be zero, out of use.
func (g *Gates) retire(c *domain.GateCode, replaced bool) error {
	if c.ID == 0 {
		return nil
	}
	g.touch(c.Holder)
	c.RetiredAt, c.Replaced = g.tx.Now, replaced
	return g.tx.UpdateCode(c)
}

// revive gives a holder back the code that was retired with them, unless they have another or somebody else has it now.
func (g *Gates) revive(h domain.Holder) error {
	if current, err := g.tx.CodeOf(h); err != nil || current.ID != 0 {
		return err
	}
	last, err := g.tx.LastCodeOf(h)
	if err != nil || last.ID == 0 {
		return err
	}
	last.RetiredAt = time.Time{}
	return g.tx.UpdateCode(&last)
}

// leave retires a tenant's code once they rent nothing here. If their tenancy
// passed to another record of the same person, the code goes with it.
func (g *Gates) leave(tenant, became domain.TenantID) error {
	code, err := g.tx.CodeOf(domain.Holder{TenantID: tenant})
	if err != nil || code.ID == 0 {
		return err
	}
	if rented, err := g.tx.UnitsRentedBy(tenant); err != nil || len(rented) > 0 {
		return err
	}
	if became == 0 {
		return g.retire(&code, false)
	}
	theirs, err := g.tx.CodeOf(domain.Holder{TenantID: became})
	if err != nil {
		return err
	}
	if theirs.ID != 0 && (theirs.Origin != domain.Generated || code.Origin == domain.Generated) {
		return g.retire(&code, true)
	}
	if err := g.retire(&theirs, true); err != nil {
		return err
	}
	code.TenantID = became
	return cmp.Or(g.tx.UpdateCode(&code), g.tx.SwapPlacements(tenant, became))
}
