package matching

import "slices"

// A Substitute is a few vector filters that together find the same literal factors as a [GramTable].
//
// Where their candidates are rare, they pass over a long text several times as fast as the table.
// Whether they are rare depends on the text, which the generator does not know: "secret" and "github"
// in one bucket let "sith" and "geth" pass too. So the scan counts the candidates in each window, and
// goes back to the table for a while if they were many.
type Substitute struct {
	Filters []VectorFilter
	// Buckets has, for each filter, a bit for each bucket of the table from which it has a factor.
	Buckets []uint16
	// ShortestText is the least length of a text for which calling the filters pays.
	ShortestText int
}

// prefersSubstitute reports whether w.Substitute is to take the next window of a text of the given length.
func (space *scanSpace) prefersSubstitute(w *Factors, length int) bool {
	if space.tableWindows > 0 {
		space.tableWindows--
		return false
	}
	return useVector && len(w.Substitute.Filters) > 0 && length >= w.Substitute.ShortestText
}

// appendSubstituteHits appends to the empty list hits those that w.Substitute finds among the first size
// positions of window, in ascending order. mayFold is as for [scanSpace.findHits].
func (space *scanSpace) appendSubstituteHits(hits []uint64, w *Factors, window string, size int) (_ []uint64, mayFold bool) {
	candidates := 0
	for i, filter := range w.Substitute.Filters {
		var count int
		hits, count = w.appendFilterHits(hits, filter, w.Substitute.Buckets[i], window, size)
		candidates += count
	}
	if len(w.Substitute.Filters) > 1 && len(hits) > 1 {
		slices.Sort(hits)
		hits = slices.Compact(hits)
	}
	// A candidate takes as long as the table does for about this many samples. For each window's
	// worth of time that the filters have lost, the table gets some windows, which bounds the loss.
	const samplesPerCandidate, windowsPerLoss = 48, 16
	lost := candidates * samplesPerCandidate * w.Grams.Stride / max(size, windowSize/2)
	space.tableWindows = lost * windowsPerLoss
	if w.FoldsToASCII {
		_, mask := wideFoldStart.Next(Clip(window, size+FactorSize+1), 0)
		mayFold = mask != 0
	}
	return hits, mayFold
}

// wideFoldStart accepts the first two bytes of a long s and of a Kelvin sign, and few other characters.
var wideFoldStart = Bytes{
	Count: 2, Offset: [3]uint8{0, 1},
	Or:    [3]uint8{0xC5 ^ 0xE2, 0xBF ^ 0x84},
	Value: [3]uint8{0xC5 | 0xE2, 0xBF | 0x84},
}
