package matching

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKernelsFindCandidates(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for length := FactorSize; length <= windowSize+100; length += 1 + length/128*7 {
		for range 4 {
			checkCandidates(t, r, make([]byte, length))
		}
	}
}

// checkCandidates fills text, and compares both kernels with the table's meaning, a sample at a time.
func checkCandidates(t *testing.T, r *rand.Rand, text []byte) {
	t.Helper()
	table := &GramTable{
		Entries: make([]uint32, 2<<r.IntN(8)), Open: r.Uint32() & r.Uint32() & r.Uint32(),
		Mask: 0x1F1F1F1F1F1F1F1F >> (8 * r.IntN(6)), Multiplier: r.Uint64(), Stride: 1 << r.IntN(3),
	}
	for i := range table.Entries {
		table.Entries[i] = r.Uint32() & r.Uint32()
	}
	for i := range text {
		text[i] = byte(r.IntN(128))
	}
	text[r.IntN(len(text))] |= byte(r.IntN(2) << 7)
	size := min(len(text)+gramLag*table.Stride, 8*candidateWords*table.Stride)
	if r.IntN(3) == 0 {
		size = 1 + r.IntN(size)
	}

	samples := ((size+table.Stride-1)/table.Stride + gramBlock - 1) / gramBlock * gramBlock
	padded := slices.Concat(text, make([]byte, 128))
	var want [candidateWords]uint64
	var wantNonZero uint64
	for j := range samples - gramLag {
		lanes := byte(0xFF)
		for k := range gramLag + 1 {
			entry := table.Entries[table.Hash(load8(View(padded), (j+k)*table.Stride))] | table.Open
			lanes &= byte(entry >> (8 * (gramLag - k)))
		}
		if n := j + gramLag; lanes != 0 {
			want[n/8] |= uint64(lanes) << (n % 8 * 8)
			wantNonZero |= 1 << (n / 8)
		}
	}
	wantASCII := slices.Max(padded[:samples*table.Stride+FactorSize]) < 0x80
	for _, kernel := range []func(*GramTable, string, int, []uint64) (uint64, bool){findCandidates, findCandidatesPortable} {
		var got [candidateWords]uint64
		if nonZero, isASCII := kernel(table, View(text), size, got[:]); got != want || nonZero != wantNonZero || isASCII != wantASCII {
			t.Fatalf("%d of %d bytes at stride %d: candidates %x, %x and %t, want %x, %x and %t", size, len(text), table.Stride, got, nonZero, isASCII, want, wantNonZero, wantASCII)
		}
	}
}
