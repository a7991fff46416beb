package matching

import (
	"math/rand/v2"
	"testing"
)

func TestKernelsFindCandidates(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for length := gramBlock + gramLag; length <= 8*candidateBatch+gramLag; length += gramBlock {
		for range 8 {
			checkCandidates(t, r, make([]byte, length))
		}
	}
}

// checkCandidates fills batch, and compares both kernels with the table's meaning, a position at a time.
func checkCandidates(t *testing.T, r *rand.Rand, batch []byte) {
	t.Helper()
	w := &Factors{Grams: make([]uint32, 1<<r.IntN(11)), GramMask: 0xDFDFDFDF >> (8 * r.IntN(2)), Multiplier: r.Uint32(), Stride: 1 + r.IntN(2)}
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
		entry := w.Grams[GramHash(uint32(eightBytes(string(batch[at:at+4])))&w.GramMask, w.Multiplier)%uint(len(w.Grams))]
		for k := range 4 {
			refused[at+k] |= byte(entry >> (8 * k))
		}
	}
	var want [candidateBatch]uint64
	var wantNonZero uint64
	for n := range size / 8 {
		if want[n] = ^eightBytes(string(refused[8*n:][:8])); want[n] != 0 {
			wantNonZero |= 1 << n
		}
	}
	for _, kernel := range []func(*Factors, string, uint64, *[candidateBatch]uint64) (uint64, uint64){findCandidates, findCandidatesPortable} {
		var got [candidateBatch]uint64
		if nonZero, after := kernel(w, View(batch), before, &got); got != want || nonZero != wantNonZero || after != eightBytes(string(refused[size:])) {
			t.Fatalf("%d bytes at stride %d: candidates %x, %x and %x, want %x and %x", size, w.Stride, got, nonZero, after, want, wantNonZero)
		}
	}
}
