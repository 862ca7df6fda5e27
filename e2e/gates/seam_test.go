package gates

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/internal/app"
)

// The made-up key and device that Seam's fake is seeded with.
const seededKey, seededDevice = "seam_apikey1_token", "august_device_1"

// Its codes never get beyond "setting", so this cannot show a code being confirmed. It lists unmanaged codes, but has no call to delete one.
func TestAgainstSeamsOwnFake(t *testing.T) {
	address := os.Getenv("HASP_TEST_SEAM")
	if address == "" {
		t.Skip("run by .ci/with-seam")
	}
	s := newSite(t, func(c *app.Config) { c.Clock = time.Now })
	call := func(path, device, fields string) (codes []string) {
		t.Helper()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address+path, strings.NewReader(`{"device_id": "`+device+`"`+fields+`}`))
		s.Must(err)
		request.Header = http.Header{"Authorization": {"Bearer " + seededKey}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(request)
		s.Must(err)
		defer response.Body.Close()
		var reply struct {
			OK    bool
			Codes []struct {
				Code   string
				Device string `json:"device_id"`
			} `json:"access_codes"`
		}
		if s.Must(json.NewDecoder(response.Body).Decode(&reply)); !reply.OK {
			t.Fatalf("%s answered %s", path, response.Status)
		}
		for _, c := range reply.Codes {
			if c.Device == device {
				codes = append(codes, c.Code)
			}
		}
		return slices.Sorted(slices.Values(codes))
	}
	holds := func(codes ...string) {
		t.Helper()
		s.reconcile()
		if got, want := call("/access_codes/list", seededDevice, ""), slices.Sorted(slices.Values(append(codes, fireCode))); !slices.Equal(got, want) || s.status().Failures > 0 {
			t.Fatalf("Seam has %v, want %v: %s", got, want, s.page().Words())
		}
	}
	call("/access_codes/simulate/create_unmanaged_access_code", seededDevice, `, "code": "`+fireCode+`", "name": "Fire service"`)
	call("/access_codes/create", seededDevice, `, "code": "`+adaCode+`", "name": "Quill A1"`)
	call("/access_codes/create", "august_device_2", `, "code": "24681357", "name": "Another door A2"`)

	s.link = "seam"
	s.preview([]string{"base_url", address, "api_key", "seam_wrong_token", "device_id", seededDevice}).Says("did not accept the credentials")
	s.preview([]string{"base_url", address, "api_key", seededKey}).Says("Enter the id", seededDevice)
	s.preview([]string{"base_url", address, "api_key", seededKey, "device_id", "ecobee_device_1"}).Says("cannot be programmed online")
	s.preview([]string{"base_url", address, "api_key", seededKey, "device_id", seededDevice}).Says("Ada Quill", "Fire service").Lacks("Another door").Submit("Connect")
	holds(adaCode, boCode)
	s.unitPage("A2").Says("the gate has not heard yet")

	s.setCode("A1", "13572468")
	holds("13572468", boCode)
	s.lockOut("A2")
	holds("13572468")
	s.unitPage("A2").Says("Shut out, as last read from the gate")
	s.letBack("A2")
	holds("13572468", boCode)
	s.post("A2", "/move-out")
	holds("13572468")

	s.post("A1", "/passes", "kind", "guest", "name", "Cy Quill", "code", fireCode)
	holds("13572468")
	s.page().Says("The gate already has this code in another entry")

	call("/locks/unlock_door", seededDevice, "")
	s.Config.Clock = func() time.Time { return time.Now().Add(3 * time.Minute) }
	s.Restart()
	holds("13572468")
	s.api("read:logs").Get("/access-logs").Is(200, "data.#.key", `["entry_point.open_successful"]`)
}
