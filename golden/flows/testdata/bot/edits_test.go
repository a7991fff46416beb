package bot

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"
)

type dialogue interface {
	Start(time.Time) ([]string, error)
	Hear(time.Time, string) ([]string, error)
}

var flowName = regexp.MustCompile(`"flow":"\w+"`)

// restoreAs stores before, and restores it as the edited flow after.
func restoreAs(after, before dialogue) error {
	unstarted, _ := json.Marshal(after)
	stored, _ := json.Marshal(before)
	return json.Unmarshal(flowName.ReplaceAll(stored, flowName.Find(unstarted)), after)
}

func TestAPendingCallNeverGoesOnInAnotherBranch(t *testing.T) {
	const refused = "the call of ask in main"
	for i, c := range []struct {
		before, after dialogue
		want          string
	}{
		{NewShip(), NewShip(), "by sea"},
		{NewShip(), NewShipInverted(), "by sea"},
		{NewShipInverted(), NewShip(), "by sea"},
		{NewShip(), NewShipReworded(), "by boat"},
		{NewShip(), NewShipWithThirdBranch(), "by boat"},
		{NewShip(), NewSeaAsks(), "by sea"},
		{NewShip(), NewShipInvertedAndReworded(), refused},
		{NewSeaAsks(), NewAirAsks(), refused},
		{NewSeaAsksInMatch(), NewAirAsksInMatch(), refused},
		{NewFromThenTo(), NewFromThenTo(), "got from"},
		{NewFromThenTo(), NewToThenFrom(), refused},
		{NewFromThenToWithTries(), NewToThenFromWithTries(), refused},
		{NewFromThenToByPrompt(), NewToThenFromByPrompt(), refused},
		{NewNameThenTown(), NewTownThenName(), refused},
		{NewNameThenTown(), NewNameThenTownWithHint(), "got name"},
		{NewOneQuestion(), NewTwoQuestions(), "Town?"},
		{NewTwoQuestions(), NewThreeQuestions(), "Town?"},
		{NewTwoQuestions(), NewOneQuestion(), "Thanks"},
		{NewOneQuestion(), NewTitleFirst(), "Thanks"},
		{NewTwoQuestions(), NewTitleFirst(), refused},
		{NewFromThenToInIfs(), NewToThenFromInIfs(), refused},
		{NewFromThenToWithBeeps(), NewToThenFromWithBeeps(), refused},
		{NewOneQuestion(), NewTitleThenMaybeName(), refused},
		{NewTwoQuestions(), NewTitleThenMaybeName(), refused},
		{NewGiftThenInsurance(), NewOnlyInsurance(), refused},
		{NewOneQuestion(), NewOtherQuestion(), "got town"},
		{NewThank(), NewThankOnlyByAir(), refused},
		{NewGreets(), NewGreetsRenamed(), "got town"},
		{NewAskTwice(), NewAskTwiceRenamed(), "first"},
		{NewMenu("pay"), NewMenuWithMoreWords(""), "billed"},
		{NewMenu("x"), NewMenuWithMoreWords(""), "leftover"},
		{NewMenu("x"), NewMenuWithoutHelp(""), "leftover"},
		{NewMenuWithMoreWords("bill"), NewMenu(""), refused},
	} {
		c.before.Start(epoch)
		var got string
		if err := restoreAs(c.after, c.before); err != nil {
			got = err.Error()
		} else if said, _ := c.after.Hear(epoch, "yes"); len(said) > 0 {
			got = said[0]
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestVersion2IsStoredAgainAsVersion3(t *testing.T) {
	const version2 = `{"version":2,"flow":"Ship","status":"waiting","state":"ask","variables":{"express":false},"heard":"",` +
		`"clock":{"entered":{"time":"2026-01-31T09:00:00Z"}},"calls":[{"state":"main","in":"main","callee":"ask","under":"else","only":false}]}`
	ship := NewShip()
	if err := json.Unmarshal([]byte(version2), ship); err != nil {
		t.Fatal(err)
	}
	// Stored flows hold this hash, so it must never change.
	const calls = `"calls":[{"state":"main","in":"main","callee":"ask","under":"else","context":["unless express"],"then":"67431357adfda3f5"}]}`
	if stored, _ := json.Marshal(ship); !strings.HasPrefix(string(stored), `{"version":3,`) || !strings.HasSuffix(string(stored), calls) {
		t.Errorf("got %s", stored)
	}

	movedToElse := strings.NewReplacer(`"Ship"`, `"AirAsksInMatch"`, `"else","only":false`, `"match express / case false","only":true`)
	if err := json.Unmarshal([]byte(movedToElse.Replace(version2)), NewAirAsksInMatch()); err == nil {
		t.Error("the only call of version 2 went on in another branch")
	}
}

func TestACallThatFitsSeveralBranchesIsNotStoredAsOneOfThem(t *testing.T) {
	first, second, third := NewThank(), NewThankRespelled(), NewThankByBranch()
	first.Start(epoch)
	if err := restoreAs(second, first); err != nil {
		t.Fatal(err)
	}
	if restoreAs(third, second) == nil {
		if said, _ := third.Hear(epoch, "yes"); said[0] != "by sea" {
			t.Errorf("said %q", said)
		}
	}
}

func TestTheOnlyCallOfVersion2GoesOnUnlessItsConditionWasInverted(t *testing.T) {
	for under, goesOn := range map[string]bool{
		"": true, "if n > 2": true, "if n >= 3": true, "if n != 0": true, "if not (n <= 3)": true,
		"if n <= 3": false, "if n < 3": false, "if not (n > 3)": false, "if !(n > 3)": false, "else": false,
	} {
		stored := `{"version":2,"flow":"LargeAsks","status":"waiting","state":"ask","variables":{},"heard":"",` +
			`"clock":{"entered":{"time":"2026-01-31T09:00:00Z"}},"calls":[{"state":"main","in":"main","callee":"ask","under":"` + under + `","only":true}]}`
		if err := json.Unmarshal([]byte(stored), NewLargeAsks(0)); (err == nil) != goesOn {
			t.Errorf("under %q, got the error %v", under, err)
		}
	}
}

// Version 2 finds a call by its headings alone, so no change to the compiler may spell them otherwise.
func TestHeadingsAreStoredAsWritten(t *testing.T) {
	f := NewHeadings()
	f.Start(epoch)
	for _, want := range []string{"match next / case > 1 + 2", "match n / else", "match 1 + 2 / case 3"} {
		quoted, _ := json.Marshal(want)
		if stored, _ := json.Marshal(f); !strings.Contains(string(stored), `"under":`+string(quoted)) {
			t.Errorf("%s lacks %s", stored, want)
		}
		f.Hear(epoch, "yes")
	}
}
