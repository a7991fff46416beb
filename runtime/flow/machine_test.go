package flow

import (
	"runtime"
	"strings"
	"testing"
	"time"
)

func wantDeadline(t *testing.T, m *Machine[desk], seconds int) {
	t.Helper()
	if got, ok := m.Deadline(); !ok || !got.Equal(at(seconds)) {
		t.Fatalf("Deadline = %v, %v; want %v", got, ok, at(seconds))
	}
}

func TestCasesWaitForTheLeastTime(t *testing.T) {
	m := startedDesk(t)
	wantDeadline(t, m, 10)
	says(m.Hear(at(0), "me"))(t)
	says(m.Hear(at(1), "nu"))(t)
	wantDeadline(t, m, 2)
	says(m.Tick(at(2).Add(-1)))(t)
	says(m.Tick(at(2)))(t, "choose")
	if _, ok := m.Deadline(); ok || m.State() != "menu" {
		t.Fatalf("state %s, deadline %v", m.State(), ok)
	}
}

func TestPiecesMatchAcrossEarlierTests(t *testing.T) {
	m := startedDesk(t)
	const text = "well 再见"
	for i := range len(text) - 1 {
		says(m.Hear(at(3), text[i:i+1]))(t)
	}
	says(m.Hear(at(3), text[len(text)-1:]))(t, "bye")
}

func TestUntimedListenTestsEachInputAlone(t *testing.T) {
	m := startedDesk(t)
	says(m.Hear(at(2), "menu"))(t, "choose")
	says(m.Hear(at(3), "再"))(t)
	says(m.Hear(at(4), "见"))(t)
	says(m.Tick(at(1000)))(t)
	says(m.Hear(at(1001), "再见"))(t, "bye")
}

func TestGreatestTime(t *testing.T) {
	m := startedDesk(t)
	says(m.Hear(at(1), "hm"))(t)
	says(m.Hear(at(10), "menu"))(t, "what is hm", "hello") // too late to count
	says(m.Hear(at(13), ""))(t)
	says(m.Tick(at(50)))(t, "hello") // silence: empty text is nothing
	wantDeadline(t, m, 60)
	says(m.Hear(at(51), "menu"))(t)
	says(m.Tick(at(99)))(t, "choose") // a late tick still tests the cases
}

func TestNoLeastTimeIgnoresAClockBehind(t *testing.T) {
	m := newDesk()
	m.script.after = 0
	says(m.Start(at(5)))(t, "hello")
	says(m.Hear(at(4), "menu"))(t, "choose")
}

func TestCallsOutOfOrder(t *testing.T) {
	m := newDesk()
	fails(m.Hear(at(0), "x"))(t, ErrNotStarted)
	fails(m.Tick(at(0)))(t, ErrNotStarted)
	says(m.Start(at(0)))(t, "hello")
	fails(m.Start(at(0)))(t, ErrStarted)
	says(m.Hear(at(2), "再见"))(t, "bye")
	fails(m.Hear(at(3), "x"))(t, ErrEnded)
	says(m.Tick(at(99)))(t)
	if _, ok := m.Deadline(); ok || !m.Done() || m.State() != "bye" {
		t.Fatalf("deadline %v, done %v, state %s", ok, m.Done(), m.State())
	}
}

func TestFailedStepLeavesNoTrace(t *testing.T) {
	m := startedDesk(t)
	says(m.Hear(at(3), "a"))(t)
	says(m.Hear(at(3), "b"))(t)
	before := stored(t, m)
	fails(m.Hear(at(4), "fail"))(t, errService)
	fails(m.Hear(at(4), strings.Repeat("x", MaxHeard-1)))(t, ErrTooMuchHeard)
	func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic was caught")
			}
		}()
		m.Hear(at(4), "panic")
	}()
	if after := stored(t, m); after != before {
		t.Fatalf("before %s\nafter  %s", before, after)
	}
	says(m.Hear(at(5), "c"))(t)
	says(m.Tick(at(10)))(t, "what is abc", "hello")
}

func TestCopiesGoTheirOwnWays(t *testing.T) {
	m := startedDesk(t)
	says(m.Hear(at(0), "a"))(t)
	says(m.Hear(at(0), "b"))(t)
	twin := *m
	says(m.Hear(at(0), "c"))(t)
	says(twin.Hear(at(0), "d"))(t)
	says(m.Tick(at(10)))(t, "what is abc", "hello")
	says(twin.Tick(at(10)))(t, "what is abd", "hello")
}

func TestGotoLimit(t *testing.T) {
	m := startedDesk(t)
	m.script.loops = MaxGotos + 1
	fails(m.Hear(at(2), "loop"))(t, ErrTooManyGotos)
	m.script.loops = MaxGotos
	says(m.Hear(at(2), "loop"))(t)
	if !m.Done() {
		t.Fatal("not done")
	}
}

func TestSmallPiecesUpToTheLimitTakeLinearMemory(t *testing.T) {
	m := startedDesk(t)
	const piece = "0123456789abcdef"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range MaxHeard / len(piece) {
		says(m.Hear(at(3), piece))(t)
	}
	runtime.ReadMemStats(&after)
	if total := after.TotalAlloc - before.TotalAlloc; total > 64*MaxHeard {
		t.Errorf("allocated %d bytes", total)
	}
	fails(m.Hear(at(3), "x"))(t, ErrTooMuchHeard)
}

func TestSimulationActsOnEveryDeadline(t *testing.T) {
	var s Simulation
	for _, step := range []struct {
		do   func() error
		said string
	}{
		{func() error { return s.Begin(newDesk()) }, "hello"},
		{func() error { return s.Deliver("hm") }, ""},
		{func() error { return s.Wait(9 * time.Second) }, ""},
		{func() error { return s.Wait(21 * time.Second) }, "what is hm\nhello\nhello\nbye"},
	} {
		if err := step.do(); err != nil || s.Said() != step.said {
			t.Fatalf("said %q, %v; want %q", s.Said(), err, step.said)
		}
	}
	if s.Wait(-1) == nil {
		t.Error("waited a negative time")
	}
}
