// Package gate draws keypads and their links, codes, and passes.
package gate

import (
	"slices"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/domain"
	"hasp/internal/report/gateside"
	"hasp/views/ui"
)

// URL returns the address of a keypad's page.
func URL(k *domain.Keypad) string { return "/keypads/" + k.ULID }

// ListURL returns the address of a location's keypads.
func ListURL(location string) string { return "/locations/" + location + "/keypads" }

// PassesURL returns the address of a location's passes.
func PassesURL(at domain.Location) string { return "/locations/" + at.ULID + "/passes" }

func back(k *domain.Keypad) ui.Link { return ui.Link{Label: k.Name, Href: URL(k)} }

// Trouble words why a keypad needs attention: what follows its name, and then the cause.
func Trouble(s *domain.KeypadStatus, trouble domain.GateTrouble) (problem, why string) {
	switch trouble {
	case domain.GateRejected:
		return "is not being told of changes", s.Error + " An admin can correct the settings. Nothing is lost meanwhile."
	case domain.GateFailing:
		return "cannot be reached", s.Error + " Hasp keeps trying, and nothing is lost."
	case domain.GateRefusing:
		return "has a problem with " + text.Count(s.Problems, "code"), "Its page gives the cause of each."
	default:
		return "is out of step", "It has yet to confirm " + text.Count(s.Waiting, "change") + "."
	}
}

func health(s *domain.KeypadStatus, f *ui.Frame) (ui.Health, string) {
	switch trouble := s.Trouble(f.Now); {
	case trouble == domain.GateRejected:
		return ui.LinkRefused, "Settings refused"
	case trouble == domain.GateFailing:
		return ui.LinkRetrying, "Retrying"
	case trouble == domain.GateRefusing:
		return ui.LinkWaiting, text.Count(s.Problems, "problem")
	case trouble == domain.GateBehind:
		return ui.LinkLate, "Out of step"
	case s.WatchOnly:
		return ui.LinkIdle, "Watching only"
	case s.Waiting > 0 && s.Link == domain.ByHand:
		return ui.LinkWaiting, text.Number(s.Waiting) + " to do"
	case s.Waiting > 0:
		return ui.LinkBusy, text.Number(s.Waiting) + " waiting"
	case s.CheckedAt.IsZero():
		return ui.LinkNew, "Nothing confirmed yet"
	case s.Link == domain.ByHand:
		return ui.LinkWell, "All ticked"
	case s.Link == domain.ByList:
		return ui.LinkWell, "Collected"
	}
	return ui.LinkWell, "In step"
}

func checkedWords(k *domain.Keypad) string {
	switch k.Link {
	case domain.ByHand:
		return "Last tick"
	case domain.ByList:
		return "Last collected"
	}
	return "Last read in full"
}

// joined sets out those of the parts that are not blank.
func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

var stepWords = map[domain.Step]string{
	domain.AddCode: "Add", domain.RemoveCode: "Remove", domain.ChangeCode: "Change", domain.SuspendCode: "Suspend", domain.RestoreCode: "Restore", "": "Confirm",
}

func stepTone(step domain.Step) ui.Tone {
	if step == domain.RemoveCode || step == domain.SuspendCode {
		return ui.Danger
	}
	return ui.Info
}

func whose(w *domain.Want) string {
	if w.Pass != "" {
		return strings.TrimSpace(ui.Capital(string(w.Pass)) + " " + text.List(w.Units))
	}
	return text.List(w.Units)
}

var sideWords = map[domain.GateSide]string{
	domain.StillAdmits: "Denied, but the gate still has their code",
	domain.NotHeard:    "Permitted, but the gate has not heard yet",
	domain.CopyAdmits:  "Denied, but an entry that is not Hasp's has their code",
	domain.OldCode:     "The gate still has their old code",
}

// whyBehind says what a keypad that is out of step is waiting for.
func whyBehind(k gateside.AtKeypad) string {
	switch {
	case k.Side == domain.CopyAdmits:
		return "Remove that entry in the gate system's own console."
	case k.Problem != "" || k.Keypad.Error != "":
		return strings.TrimSpace(k.Problem + " " + k.Keypad.Error)
	case k.Keypad.WatchOnly:
		return "Hasp only watches this gate, and sends it nothing."
	case k.Keypad.Link == domain.ByHand:
		return "It is on the to-do list for the keypad."
	case k.Keypad.Link == domain.ByList:
		return "Its software has yet to collect the list."
	}
	return "The change is on its way."
}

func passBehind(k gateside.AtKeypad) string {
	if k.Side == domain.NotHeard {
		return "does not have the code yet."
	}
	return "still has the code."
}

func confirmation(s gateside.Standing, k gateside.AtKeypad) string {
	switch {
	case s.ByOtherUnit(k) && k.Side == domain.NotHeard:
		return "Allowed for another unit, but the gate has not heard yet"
	case s.ByOtherUnit(k) && k.Side == domain.InStep:
		return "Allowed for another unit"
	case k.Side != domain.InStep:
		return sideWords[k.Side]
	case !k.Opens && k.Keypad.Called():
		return "Shut out, as last read from the gate"
	case !k.Opens:
		return "Shut out, though Hasp cannot check the keypad"
	case k.Keypad.Link == domain.ByHand:
		return "Ticked by hand; Hasp cannot check the keypad"
	case k.Keypad.Link == domain.ByList:
		return "Collected; Hasp cannot check the keypad"
	}
	return "Works, as last read from the gate"
}

// ForCaller returns what to add to the caller's sentence when a gate is out of step. It begins with a space, unless it is blank.
func ForCaller(s gateside.Standing) (said string) {
	for _, k := range s.Behind() {
		switch {
		case k.Side == domain.CopyAdmits || k.Side == domain.StillAdmits && k.Keypad.WatchOnly: // nothing is being done about it
		case k.Side == domain.NotHeard:
			said += " The keypad at " + k.Keypad.Name + " has not heard yet, so your code may not work there."
		case k.Side == domain.OldCode:
			said += " The keypad at " + k.Keypad.Name + " does not have your new code yet."
		default:
			said += " Your code is being taken off the keypad at " + k.Keypad.Name + "."
		}
	}
	return said
}

func fateOf(a *gatesync.Adoption) string {
	switch {
	case a.Fate == gatesync.Surplus:
		return "Not needed, so it is removed"
	case !a.Want.Opens:
		return "Stops until they have access"
	case a.Fate == gatesync.Overruled:
		return "Replaced by their code in Hasp"
	case a.Fate == gatesync.Lends:
		return "Becomes their code"
	}
	return "Keeps working"
}

// masked hides an entry's code where somebody has put it in the label.
func masked(label string, code domain.Code) string {
	if code == "" {
		return label
	}
	return strings.ReplaceAll(label, code.Digits(), "••••")
}
