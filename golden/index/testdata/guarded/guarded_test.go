package guarded

import (
	"strings"
	"testing"

	"example.com/scratch/internal/rulegen"
)

type set = func(*Order) (int, error)

func TestACostlyTextIsNotBuiltPastAGuard(t *testing.T) {
	long := strings.Repeat("A", 1000)
	for name, pick := range map[string]set{"Left": Left, "Above": Above, "Let": Let, "Called": Called, "Inside": Inside, "Choice": Choice, "Joined": Joined} {
		o := &Order{Text: long}
		if n := testing.AllocsPerRun(2, func() { pick(o) }); n > 0 {
			t.Errorf("%s allocates %v times", name, n)
		}
		if got, err := pick(&Order{Ready: true, Text: "k7"}); got != 7 || err != nil {
			t.Errorf("%s gives %d, %v", name, got, err)
		}
	}

	o := new(Order)
	if n := testing.AllocsPerRun(2, func() { *o = Order{Text: "x", Next: long}; AfterGo(o) }); n > 0 {
		t.Errorf("AfterGo allocates %v times", n)
	}
	if got, err := AfterGo(&Order{Text: "x", Next: "k7"}); got != 7 || err != nil {
		t.Errorf("AfterGo gives %d, %v", got, err)
	}
}

// Only the race detector could see a read of the map from outside, so this looks at what the index read.
func TestAMapIsNotReadPastAGuard(t *testing.T) {
	o := &Order{Flags: map[string]int{"k7": 7, "n": 7}}
	var keys keysFacts
	keysRead(o, new(keysLets), &keys)
	if keys.flags != nil {
		t.Error("Keys takes the map")
	}
	var entry entryFacts
	entryRead(o, new(entryLets), &entry)
	if entry != (entryFacts{}) {
		t.Errorf("Entry reads %+v", entry)
	}
	var size sizeFacts
	sizeRead(o, new(sizeLets), &size)
	if size != (sizeFacts{}) {
		t.Errorf("Size reads %+v", size)
	}
	o.Ready = true
	for name, pick := range map[string]set{"Keys": Keys, "Entry": Entry} {
		if got, err := pick(o); got != 7 || err != nil {
			t.Errorf("%s gives %d, %v", name, got, err)
		}
	}
}

// The rule that reads a guarded fact lets the index read it too, so a trace skips the rules in between.
func TestATraceUsesTheIndexPastAGuard(t *testing.T) {
	for _, pick := range []func(*Order) (int, rulegen.Trace, error){TraceLeft, TraceAbove, TraceLet, TraceCalled, TraceChoice, TraceJoined, TraceKeys, TraceEntry} {
		got, trace, err := pick(&Order{Ready: true, Text: "k7", Flags: map[string]int{"k7": 7, "n": 7}})
		if steps := trace.Steps(); got != 7 || err != nil || len(steps) > 3 || steps[len(steps)-1].Outcome != "fired" {
			t.Errorf("got %d, %v from %v", got, err, trace)
		}
	}
}
