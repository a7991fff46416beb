package dates

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
)

func TestJSON(t *testing.T) {
	var stay Stay
	err := json.Unmarshal([]byte(`{"from": "2024-02-29"}`), &stay)
	if again, _ := json.Marshal(map[string]any{"a": stay.From}); err != nil || string(again) != `{"a":"2024-02-29"}` {
		t.Error(string(again), err)
	}
	for _, bad := range []string{`{}`, `{"from": null}`, `{"from": 20240229}`, `{"from": "2023-02-29"}`} {
		if json.Unmarshal([]byte(bad), &stay) == nil {
			t.Errorf("%s was read", bad)
		}
	}
}

func TestStoredFlow(t *testing.T) {
	before, after, now := NewBooking(), NewBooking(), time.Unix(0, 0)
	before.Start(now)
	before.Hear(now, "2")
	stored, _ := json.Marshal(before)
	if err := json.Unmarshal(stored, after); err != nil || fmt.Sprint(after.Variables()) != "{2026-03-02 [2026-02-28]}" {
		t.Error(string(stored), after.Variables(), err)
	}
}

func TestZonesDoNotAllocate(t *testing.T) {
	zone := fmt.Sprint("Europe/", "Berlin")
	if n := testing.AllocsPerRun(10, func() { Day(time.Unix(0, 0), zone) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
