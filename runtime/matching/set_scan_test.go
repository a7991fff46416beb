package matching

import (
	"math/rand/v2"
	"testing"
)

func TestKernelsRaiseAlarms(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for length := gramBlock + gramLag; length <= 8*alarmBatch+gramLag; length += gramBlock {
		for range 8 {
			checkAlarms(t, r, make([]byte, length))
		}
	}
}

// checkAlarms fills batch, and compares both kernels with the table's meaning, a position at a time.
func checkAlarms(t *testing.T, r *rand.Rand, batch []byte) {
	t.Helper()
	w := &Windows{Grams: make([]uint32, 1<<r.IntN(11)), GramMask: 0xDFDFDFDF >> (8 * r.IntN(2)), Factor: r.Uint32(), Stride: 1 + r.IntN(2)}
	for i := range w.Grams {
		w.Grams[i] = r.Uint32() | r.Uint32()
	}
	for i := range batch {
		batch[i] = byte(r.Uint32())
	}
	before, size := uint64(r.Uint32()>>8), len(batch)-gramLag
	refused := make([]byte, size+8)
	for k := range gramLag {
		refused[k] = byte(before >> (8 * k))
	}
	for at := 0; at < size; at += w.Stride {
		entry := w.Grams[GramHash(uint32(eightBytes(string(batch[at:at+4])))&w.GramMask, w.Factor)%uint(len(w.Grams))]
		for k := range 4 {
			refused[at+k] |= byte(entry >> (8 * k))
		}
	}
	var want [alarmBatch]uint64
	var wantRaised uint64
	for n := range size / 8 {
		if want[n] = ^eightBytes(string(refused[8*n:][:8])); want[n] != 0 {
			wantRaised |= 1 << n
		}
	}
	for _, kernel := range []func(*Windows, string, uint64, *[alarmBatch]uint64) (uint64, uint64){raiseAlarms, raiseAlarmsPortable} {
		var got [alarmBatch]uint64
		if raised, after := kernel(w, View(batch), before, &got); got != want || raised != wantRaised || after != eightBytes(string(refused[size:])) {
			t.Fatalf("%d bytes at stride %d: alarms %x, %x and %x, want %x and %x", size, w.Stride, got, raised, after, want, wantRaised)
		}
	}
}
