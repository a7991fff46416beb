package serve

import (
	"strings"
	"testing"
	"time"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
)

func TestChatStatementsWaitOnlyWhereTheFlowNeedsIt(t *testing.T) {
	flow := &ir.Flow{Header: ir.Header{Name: "Ask"}, States: []*ir.State{{Name: "main", Listen: &ir.Listen{Within: 10 * time.Second, After: 1500 * time.Millisecond}}}}
	step := func(do driver.Action, text string, deadline time.Duration, said ...string) chatStep {
		return chatStep{driver.Move{Do: do, Text: text}, driver.Turn{State: "main", Timed: true, Deadline: time.Unix(1e9, 0).Add(deadline), Said: said}}
	}
	got, err := chatStatements(flow, []string{"7"}, []chatStep{
		step(driver.Start, "", 10*time.Second, "Hello", "Well?"),
		step(driver.Hear, "ye", 1500*time.Millisecond), // before the minimum
		step(driver.Tick, "", 1500*time.Millisecond),   // too early
		step(driver.Tick, "", 10*time.Second),
		step(driver.Hear, "s", 14*time.Second, "Well?"),
		step(driver.Hear, "what", 14*time.Second), // after the minimum
		step(driver.Skip, "", 24*time.Second, "Well?"),
	})
	must(t, err)
	want := `start Ask(7); expect said == "Hello\nWell?"; hear "ye"; expect said == ""; wait 1s500ms; expect said == ""; hear "s"; expect said == "Well?"; ` +
		`wait 1s500ms; hear "what"; expect said == ""; wait 8s500ms; expect said == "Well?"; expect state == "main" and not done`
	if strings.Join(got, "; ") != want {
		t.Errorf("got %s\nwant %s", strings.Join(got, "; "), want)
	}
}
