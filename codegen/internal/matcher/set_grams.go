package matcher

import (
	"encoding/binary"
	"math"
	"math/bits"
	"math/rand/v2"
	"strings"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/runtime/matching"
)

// packGrams builds the table of n-grams for the factors that the vector filter does not find. It
// tries several hash multipliers, and keeps the one that gives the fewest candidates in common text.
// One unlucky collision would make a candidate of every " the ", or of every byte of every indentation.
func packGrams(factors []ownedFactor, layout match.GramLayout) (best matching.GramTable) {
	const tries = 12
	samples, open := samplesOf(factors, layout)
	multipliers, fewest := rand.NewPCG(1, 1), math.MaxInt
	for try := 0; try < tries && fewest > 0; try++ {
		table := matching.GramTable{
			Entries: make([]uint32, 1<<layout.Bits), Open: open, Stride: layout.Stride,
			Mask: 0x1F1F1F1F1F1F1F1F >> (64 - 8*layout.Length), Multiplier: multipliers.Uint64() | 1,
		}
		for i := range samples {
			if open&samples[i].bit == 0 {
				enter(&table, samples[i].grams[:layout.Length], 0, samples[i].bit)
			}
		}
		if candidates := countCandidates(&table, commonBytes); candidates < fewest {
			best, fewest = table, candidates
		}
	}
	return best
}

// A gramSample is the n-grams that one factor can have at one offset, with the bit that they set in
// their entries of the table.
type gramSample struct {
	grams match.Grams
	bit   uint32
}

// samplesOf returns the distinct samples of factors. open has the bits that would be set by too many
// n-grams to be of use.
func samplesOf(factors []ownedFactor, layout match.GramLayout) (samples []gramSample, open uint32) {
	var counts [8 * match.Samples]float64 // how many n-grams set each bit
	seen := map[gramSample]bool{}
	for i := range factors {
		for phase := 0; phase < layout.Stride && factors[i].Bucket < matching.FirstFilterBucket; phase++ {
			for k := range match.Samples {
				place := 8*(match.Samples-1-k) + phase*layout.Buckets() + factors[i].Bucket
				s := gramSample{factors[i].Grams(k*layout.Stride-phase, layout.Length), 1 << place}
				if open&s.bit != 0 || seen[s] {
					continue
				}
				samples, seen[s] = append(samples, s), true
				if counts[place] += s.grams.Count(); counts[place] > float64(layout.MostGrams()) {
					open |= s.bit
				}
			}
		}
	}
	return samples, open
}

// enter sets bit in the entry of each n-gram that has one of symbols[i] at each offset i, and then
// the bytes of rest.
func enter(table *matching.GramTable, symbols []uint32, rest uint64, bit uint32) {
	if len(symbols) == 0 {
		table.Entries[table.Hash(rest)] |= bit
		return
	}
	for last := symbols[len(symbols)-1]; last != 0; last &= last - 1 {
		enter(table, symbols[:len(symbols)-1], rest<<8|uint64(bits.TrailingZeros32(last)), bit)
	}
}

// countCandidates counts the candidates that table finds in text, wherever the samples begin.
func countCandidates(table *matching.GramTable, text []byte) (count int) {
	for ; len(text) >= match.Samples*matching.MaxStride+8; text = text[1:] {
		lanes := byte(0xFF)
		for k := range match.Samples {
			entry := table.Entries[table.Hash(binary.LittleEndian.Uint64(text[k*table.Stride:]))] | table.Open
			lanes &= byte(entry >> (8 * (match.Samples - 1 - k)))
		}
		count += bits.OnesCount8(lanes)
	}
	return count
}

// commonBytes is [match.CommonText] after some runs of one byte, such as indentation.
var commonBytes = func() (text []byte) {
	const run = 24
	for _, b := range " \t-=*/#_.\n0" {
		text = append(text, strings.Repeat(string(b), run)...)
	}
	return append(text, match.CommonText...)
}()
