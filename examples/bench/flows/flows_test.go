package flows

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
)

var now = time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)

func started(t testing.TB) *Helpdesk {
	desk := NewHelpdesk("Li", nil)
	if _, err := desk.Start(now); err != nil {
		t.Fatal(err)
	}
	return desk
}

// sentences returns enough different inputs that the processor cannot learn them.
// Each matches one of the three cases.
func sentences() []string {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"hello", "I", "would", "like", "to", "ask", "about", "my", "please", "um", "last", "你好", "the"}
	all := make([]string, 65_536)
	for i := range all {
		for range 3 + random.IntN(8) {
			all[i] += words[random.IntN(len(words))] + " "
		}
		all[i] += []string{"bill", "账单", fmt.Sprint("order ", random.IntN(1e6)), "Human"}[random.IntN(4)]
	}
	return all
}

// BenchmarkStep hears a sentence, finds its case, says a constant line and listens again.
func BenchmarkStep(b *testing.B) {
	desk, inputs := started(b), sentences()
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if said, err := desk.Hear(now, inputs[i%len(inputs)]); err != nil || len(said) != 1 {
			b.Fatal(said, err)
		}
	}
}

func BenchmarkStoreAndRestore(b *testing.B) {
	desk := started(b)
	for b.Loop() {
		stored, err := json.Marshal(desk)
		if err == nil {
			err = json.Unmarshal(stored, desk)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

// bytesPerWaitingFlow starts count flows, and returns the heap bytes that each takes on average,
// including the pointer to it.
func bytesPerWaitingFlow(t testing.TB, count int) float64 {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := heap()
	waiting := make([]*Helpdesk, count)
	for i := range waiting {
		waiting[i] = started(t)
	}
	after := heap()
	runtime.KeepAlive(waiting)
	return (after - before) / float64(count)
}

func BenchmarkMillionWaiting(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(bytesPerWaitingFlow(b, 1_000_000), "bytes/flow")
	}
}

func TestWaitingFlowsAreSmall(t *testing.T) {
	if size := bytesPerWaitingFlow(t, 100_000); size >= 300 {
		t.Errorf("a waiting flow takes %.0f bytes", size)
	}
}
