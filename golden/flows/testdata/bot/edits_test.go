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
	} {
		unstarted, _ := json.Marshal(c.after)
		c.before.Start(epoch)
		stored, _ := json.Marshal(c.before)
		var got string
		if err := json.Unmarshal(flowName.ReplaceAll(stored, flowName.Find(unstarted)), c.after); err != nil {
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
