package account_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"hasp/internal/app/apptest"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

type fixture struct {
	*apptest.Install
	company domain.Company
	user    domain.User
}

func setUp(t *testing.T) fixture {
	t.Parallel()
	f := fixture{Install: apptest.Open(t)}
	f.company = f.Company("Harbor Storage")
	f.user = f.User(f.company, permission.Manager)
	return f
}

func (f fixture) check(email, password, code, address string) error {
	credentials := account.Credentials{Email: email, Password: password, Code: code, From: account.Client{Address: address}}
	return f.Accounts.CheckCredentials(f.T.Context(), credentials, func(*store.Tx, domain.User) error { return nil })
}

func (f fixture) refused(err error, kind fault.Kind) {
	f.T.Helper()
	if !fault.Is(err, kind) {
		f.T.Fatalf("got %v, want a refusal of kind %d", err, kind)
	}
}

func (f fixture) session() account.Session {
	token, err := f.Accounts.SignIn(f.T.Context(), account.Credentials{Email: f.user.Email, Password: apptest.Password})
	f.Must(err)
	session, err := f.Accounts.Session(f.T.Context(), token)
	f.Must(err)
	return session
}

// enrol turns on two-step sign-in, and returns what the person's app shows at some distance from now.
func (f fixture) enrol() func(time.Duration) string {
	session := f.session()
	enrolment, err := f.Accounts.Enrolment(session, "")
	f.Must(err)
	app := func(offset time.Duration) string {
		code, err := totp.GenerateCode(enrolment.Key, f.Clock.Now().Add(offset))
		f.Must(err)
		return code
	}
	_, err = f.Accounts.EnableSecondFactor(f.T.Context(), session, enrolment, app(0), apptest.Password)
	f.Must(err)
	f.Clock.Advance(time.Hour)
	return app
}

func TestAnAccountIsThrottledWhetherOrNotItExists(t *testing.T) {
	f := setUp(t)
	var answers [2]string
	for i, email := range []string{f.user.Email, "nobody@example.test"} {
		for n := range account.AttemptsPerAccount {
			err := f.check(email, "a guess", "", fmt.Sprint("192.0.2.", n))
			f.refused(err, fault.Unauthenticated)
			answers[i] = err.Error()
		}
		f.Reopen()
		f.refused(f.check(" "+email, apptest.Password, "", "198.51.100.1"), fault.Throttled)
	}
	if answers[0] != answers[1] {
		t.Errorf("the refusals tell which email exists: %q", answers)
	}
	f.Clock.Advance(account.AttemptWindow)
	f.Must(f.check(f.user.Email, apptest.Password, "", "192.0.2.1"))
}

func TestAnAddressIsThrottledByItsFailuresAlone(t *testing.T) {
	f := setUp(t)
	for n := range account.AttemptsPerAddress {
		address := fmt.Sprintf("2001:db8::%x", n)
		if n%10 == 0 {
			f.Must(f.check(f.user.Email, apptest.Password, "", address))
		}
		f.refused(f.check(fmt.Sprintf("guess%d@example.test", n), "a guess", "", address), fault.Unauthenticated)
	}
	f.refused(f.check(f.user.Email, apptest.Password, "", "2001:db8::ffff"), fault.Throttled)
	f.Must(f.check(f.user.Email, apptest.Password, "", "2001:db8:0:1::1"))
}

func TestGuessesSentAtOnceDoNotOutrunTheThrottle(t *testing.T) {
	f := setUp(t)
	var checked atomic.Int32
	var guesses sync.WaitGroup
	for range 2 * account.AttemptsPerAccount {
		guesses.Go(func() {
			if !fault.Is(f.check(f.user.Email, "a guess", "", ""), fault.Throttled) {
				checked.Add(1)
			}
		})
	}
	guesses.Wait()
	if checked.Load() != account.AttemptsPerAccount {
		t.Errorf("%d guesses were checked", checked.Load())
	}
}

func TestACodeWorksOnceAndOnlyAtItsTime(t *testing.T) {
	f := setUp(t)
	app := f.enrol()
	if _, ok := errors.AsType[*account.CodeNeeded](f.check(f.user.Email, apptest.Password, "", "")); !ok {
		t.Fatal("a password alone was not asked for a code")
	}
	f.refused(f.check(f.user.Email, "a guess", app(0), ""), fault.Unauthenticated)
	f.refused(f.check(f.user.Email, apptest.Password, app(-time.Minute), ""), fault.Unauthenticated)
	f.Must(f.check(f.user.Email, apptest.Password, app(-30*time.Second), ""))
	f.Must(f.check(f.user.Email, apptest.Password, app(0)[:3]+" "+app(0)[3:], ""))
	f.refused(f.check(f.user.Email, apptest.Password, app(0), ""), fault.Unauthenticated)
}

func TestTheRightPasswordDoesNotBuyMoreGuessesAtTheCode(t *testing.T) {
	f := setUp(t)
	app := f.enrol()
	for range account.AttemptsPerAccount {
		f.refused(f.check(f.user.Email, apptest.Password, "", ""), fault.Unauthenticated)
		f.refused(f.check(f.user.Email, apptest.Password, "guess", ""), fault.Unauthenticated)
	}
	f.refused(f.check(f.user.Email, apptest.Password, app(0), ""), fault.Throttled)
}

func TestARequiredSecondFactorHoldsBelowThePages(t *testing.T) {
	f := setUp(t)
	f.Must(f.Accounts.RequireSecondFactor(t.Context(), permission.CommandLine(f.company.ID), true))
	f.refused(f.check(f.user.Email, apptest.Password, "", ""), fault.Forbidden)
	f.refused(f.session().Actor().Require(permission.Read), fault.Forbidden)
	app := f.enrol()
	f.Must(f.check(f.user.Email, apptest.Password, app(0), ""))
}

func TestALinkKeepsTheSecondFactorAndTheOperatorsResetDoesNot(t *testing.T) {
	f := setUp(t)
	f.enrol()
	link, err := f.Accounts.IssueLink(t.Context(), permission.CommandLine(f.company.ID), f.user.ULID)
	f.Must(err)
	if session, err := f.Accounts.UseLink(t.Context(), link.Token, "from the link", account.Client{}); session != "" || err != nil {
		t.Fatalf("the link gave the session %q and %v", session, err)
	}
	f.refused(f.check(f.user.Email, "from the link", "", ""), fault.Unauthenticated)
	f.Must(f.Accounts.ResetPassword(t.Context(), f.user.Email, "caf\u00e9 au lait"))
	f.Must(f.check(f.user.Email, "cafe\u0301 au lait", "", ""))
}

func TestAPasswordOutlivesAChangeOfCost(t *testing.T) {
	f := setUp(t)
	f.Config.PasswordCost = account.Cost{MemoryKiB: 16, Passes: 2}
	f.Reopen()
	f.Must(f.check(f.user.Email, apptest.Password, "", ""))
}

func TestOnlyTheCompanysOwnAdminChangesItsTeam(t *testing.T) {
	f := setUp(t)
	rival := f.Company("Rival Storage")
	admin, theirs := permission.CommandLine(f.company.ID), f.Location(rival, "Far Side")
	role, err := f.Accounts.AddStaffRole(t.Context(), permission.CommandLine(rival.ID), account.StaffRoleInput{Name: "Cleaner"})
	f.Must(err)
	edit := func(by permission.Actor, p account.Profile) error {
		return f.Accounts.EditPerson(t.Context(), by, f.user.ULID, p, "")
	}

	f.refused(edit(account.ActorOf(f.user, domain.ViaAPI), account.Profile{Role: permission.Admin}), fault.Forbidden)
	f.refused(edit(permission.CommandLine(rival.ID), account.Profile{Role: permission.Staff}), fault.NotFound)
	f.refused(edit(admin, account.Profile{Role: permission.Staff, Limited: true, Locations: []string{theirs.ULID}}), fault.NotFound)
	f.refused(edit(admin, account.Profile{Role: permission.Staff, StaffRole: role.ULID}), fault.Invalid)
	f.refused(edit(admin, account.Profile{Role: "owner"}), fault.Invalid)
}

func TestTwoAdminsCannotRemoveEachOtherAtOnce(t *testing.T) {
	f := setUp(t)
	var removed atomic.Int32
	var removals sync.WaitGroup
	for _, admin := range []domain.User{f.User(f.company, permission.Admin), f.User(f.company, permission.Admin)} {
		removals.Go(func() {
			if f.Accounts.Deactivate(t.Context(), permission.CommandLine(f.company.ID), admin.ULID) == nil {
				removed.Add(1)
			}
		})
	}
	removals.Wait()
	if removed.Load() != 1 {
		t.Errorf("%d of two admins were removed", removed.Load())
	}
}

func TestTheOperatorDeactivatesSupportThatReadsEveryCompany(t *testing.T) {
	f := setUp(t)
	f.user = f.User(domain.Company{}, permission.Support)
	token, err := f.Accounts.SignIn(t.Context(), account.Credentials{Email: f.user.Email, Password: apptest.Password})
	f.Must(err)
	f.refused(f.Accounts.Deactivate(t.Context(), permission.CommandLine(f.company.ID), f.user.ULID), fault.NotFound)
	f.refused(f.Accounts.DeactivateByEmail(t.Context(), "nobody@example.test"), fault.NotFound)

	f.Must(f.Accounts.DeactivateByEmail(t.Context(), strings.ToUpper(f.user.Email)))
	f.refused(f.check(f.user.Email, apptest.Password, "", ""), fault.Unauthenticated)
	f.Must(f.Accounts.ReactivateByEmail(t.Context(), f.user.Email))
	f.Must(f.check(f.user.Email, apptest.Password, "", ""))
	_, err = f.Accounts.Session(t.Context(), token)
	f.refused(err, fault.Unauthenticated)

	f.refused(f.Accounts.DeactivateByEmail(t.Context(), f.User(f.company, permission.Admin).Email), fault.Conflict)
}

func TestForgetExpiredKeepsWhatIsLive(t *testing.T) {
	f := setUp(t)
	began := f.Clock.Now()
	f.session()
	f.Clock.Advance(account.SessionLifetime)
	live := f.session()
	f.Must(f.Accounts.DeleteExpired(t.Context()))
	f.Clock.Set(began)
	security, err := f.Accounts.Security(t.Context(), live)
	f.Must(err)
	if len(security.Sessions) != 1 || security.Sessions[0].ULID != live.Session.ULID {
		t.Errorf("left %+v", security.Sessions)
	}
}
