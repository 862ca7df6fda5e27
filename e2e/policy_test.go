package e2e

import (
	"net/http"
	"slices"
	"testing"

	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
)

func init() {
	guard(routes{"GET /locations/{location}/policy": everyRole, "POST /locations/{location}/policy": managers, "/policies": everyRole, "/policies/apply": managers}, nil)
}

func TestAPolicyIsPreviewedAndThenDecidesTheWholeLocation(t *testing.T) {
	o := openFilledOffice(t)
	form := o.Get("/").Follow("Policy").Says("access ends as Jun 1 begins", "Local law may require a wait")
	form.Submit("Preview the change", "timezone", "Mars/Olympus").Rejects("timezone", "not a timezone")

	preview := form.Submit("Preview the change", "grace_period_days", "5", "blanket_delinquency", "true", "respect_pms_lockout", "")
	losing, gaining := preview.Texts("#losing tbody th"), preview.Texts("#gaining tbody th")
	if !slices.Equal(losing, []string{"A10"}) || !slices.Equal(gaining, []string{"B1"}) {
		t.Errorf("%v lose and %v gain", losing, gaining)
	}
	preview.Submit("Keep editing").Says("access ends as Jun 6 begins").Lacks("Local law")
	o.expect("A10", access.Active)

	preview.Submit("Save the policy").Says("A10 is now denied", "B1 is now permitted").Within("#history").Says("Grace days 0 → 5")
	o.expect("A10", access.Blanket)
	o.site.As(o.company, permission.Staff).Get(form.URL.Path).Says("Jun 6").Lacks("Preview the change")
}

func TestAPreviewThatIsOutOfDateIsShownAgain(t *testing.T) {
	o := openFilledOffice(t)
	form := o.Get("/").Follow("Policy")
	preview := form.Submit("Preview the change", "respect_pms_lock_exempt", "")
	o.unit("A2").Follow("Edit facts").Submit("Save", "pms_lock_exempt", "true")

	again := preview.Submit("Save the policy").Says("Units changed while you were looking", "Losing access today: 2 units")
	o.expect("B2", access.PMSExempt)
	again.Submit("Save the policy")
	o.expect("B2", access.Delinquent)

	// A rejected form must not quietly become current.
	form.Submit("Preview the change", "grace_period_days", "-9").Rejects("grace_period_days", "from 0 to").
		Submit("Preview the change", "grace_period_days", "9").Expect(http.StatusConflict).Says("exempt flag on → off").
		Submit("Preview the change").Says("Confirm the policy")
}
