package person_test

import (
	"strings"
	"testing"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/person"
)

// described reads "id|name|phone|email|move-in".
func described(s string) person.Description {
	part := strings.Split(s, "|")
	d := person.Description{ID: part[0], Person: domain.Person{FirstName: part[1], Phone: part[2], Email: part[3]}}
	if part[4] != "" {
		d.MoveIn = civil.MustParse(part[4] + "-03-14")
	}
	return d
}

func TestCompare(t *testing.T) {
	const sitting = "7|Ada Sample|+12025550101|ada@example.test|2024"
	for row, want := range map[string]person.Verdict{
		"|Ada Sample|+12025550101||2026":                 person.Same,
		"|Ada Sample|||2026":                             person.Same,
		"|Ada Sample|+12025550102||2024":                 person.Same,
		"|Ada Sample|+12025550102||":                     person.Same,
		"|Ada Sample|+12025550102|ada@example.test|2026": person.Same,
		"|Ada Sample|+10000000000|none@none.com|2026":    person.Same,
		"||||":                            person.Same,
		"|Ada Sample|+12025550102||2026":  person.Different,
		"|Bo Fixture|+12025550101||2024":  person.Renamed,
		"|Bo Fixture||ada@example.test|":  person.Renamed,
		"|Bo Fixture|+12025550101||2026":  person.Different,
		"|Bo Fixture|+12025550102||2024":  person.Unsure,
		"|Bo Fixture|||2024":              person.Unsure,
		"|Bo Fixture|+12025550102||2026":  person.Different,
		"|Bo Fixture|||":                  person.Different,
		"7|Ada Sample|+12025550102||2026": person.Same,
		"7|Bo Fixture|||2026":             person.Renamed,
		"7|Bo Fixture|+12025550102||2026": person.Unsure,
		"8|Ada Sample|+12025550101||2024": person.Different,
	} {
		a, b := described(sitting), described(row)
		if got, back := (person.Rule{}).Compare(a, b), (person.Rule{}).Compare(b, a); got != want || back != want {
			t.Errorf("%s: got %d, and %d the other way, want %d", row, got, back, want)
		}
	}
	for row, want := range map[string]person.Verdict{"8|Ada Sample|+12025550101||2024": person.Unsure, "8|Ada Sample|+12025550101||": person.Different} {
		if got := (person.Rule{LooseIDs: true}).Compare(described(sitting), described(row)); got != want {
			t.Errorf("%s in a spreadsheet: got %d, want %d", row, got, want)
		}
	}
}

func TestAContactThatThreePeopleGiveProvesNothing(t *testing.T) {
	rule := person.Rule{Census: &person.Census{}}
	ada, bo := described("|Ada Sample|+12025550101||"), described("|Bo Fixture|+12025550101||")
	for _, d := range []person.Description{ada, bo, described("|Sample, A.|+12025550101||")} {
		rule.Census.Add(d.Person)
	}
	if got := rule.Compare(ada, bo); got != person.Renamed {
		t.Errorf("between two people: %d", got)
	}
	rule.Census.Add(described("|Cy Placeholder|+12025550101||").Person)
	if got := rule.Compare(ada, bo); got != person.Different {
		t.Errorf("among three: %d", got)
	}
}

func TestNamesAgree(t *testing.T) {
	for pair, want := range map[string]bool{
		"Gus Rayson|Gus T. Rayson": true, "RAYSON, Gus Thomas|Gus Rayson": true, "G. Rayson|Gus Rayson": true, "Rayson Gus T|Gus Thomas Rayson": true,
		"Renée O’Sample|renee osample": true, "Mary-Jo Sample|Maryjo Sample": true, "Dr. Ada Sample|Ada Sample": true, "Al Sample, Jr.|Al B. Sample Jr": true,
		"Ed Sample|Edward Sample": false, "Al Sample|Al Sample Jr": false, "Al Sample Sr|Al Sample Jr": false, "Gus P. Rayson|Gus T. Rayson": false,
		"A. Sample|Bo A. Sample": false, "Ada|Ada Sample": false, "A. S.|Ada Sample": false, "Crew 1|Crew 12": false, "Acme Crew|Acme Crew 2": false, "|": false, "?|-": false,
	} {
		a, b, _ := strings.Cut(pair, "|")
		if person.NamesAgree(a, b) != want || person.NamesAgree(b, a) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

func TestStandIns(t *testing.T) {
	for contact, standIn := range map[string]bool{
		"+10000000000": true, "+19999999999": true, "+11234567890": true, "+441111111111": true, "000-000-0000": true, "1 (555) 555-5555": true, "0": true,
		"+12025555555": false, "+12025550143": false,
		"none@none.com": true, "noemail@example.test": true, "no.email2@example.test": true, "ada@noemail.test": true, "na@na.test": true,
		"na@example.test": false, "nonesuch@example.test": false, "ada@email.test": false,
	} {
		p := domain.Person{Phone: contact}
		if strings.Contains(contact, "@") {
			p = domain.Person{Email: contact}
		}
		if got := person.WithoutStandIns(p) != p; got != standIn {
			t.Errorf("%s: stand-in is %v", contact, got)
		}
	}
}
