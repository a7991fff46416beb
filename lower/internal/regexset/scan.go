package regexset

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/internal/matcher"
	"github.com/rulegen/rulegen/lower/technique"
)

const (
	// gramCost is for looking up the gram at one byte, and alarmCost for finding an alarm false.
	gramCost, alarmCost = 0.38, 8
	// fewWindows is how many a vector kernel may be able to tell from common text.
	fewWindows          = 64
	buckets             = 8
	shortGram, longGram = 3, 4 // bytes
)

// chooseScan picks the first step of the scan, and gives each window its bucket.
func chooseScan(set *match.Set, switches ir.Switches) {
	var byTightness [buckets][]*match.Window
	var rows [][]pattern.ByteSet
	for _, member := range set.Members {
		for i := range member.Windows {
			w := &member.Windows[i]
			w.Bucket = max(w.Tight(), 1) - 1
			byTightness[w.Bucket], rows = append(byTightness[w.Bucket], w), append(rows, w.Bytes)
		}
	}
	if len(rows) == 0 {
		return
	}
	if len(rows) <= fewWindows && !switches.Off[technique.SetFilter] {
		if filter, cost := matcher.FilterFor(rows, alarmCost, switches); filter != nil && (cost < gramCost || switches.Force[technique.SetFilter]) {
			set.Filter = filter
			return
		}
	}

	least := math.Inf(1)
	for length := shortGram; length <= longGram; length++ {
		groups := intoBuckets(byTightness[:], length)
		// A table may be larger than the least that does, up to what the second-level cache holds with ease.
		const leastBits, mostBits, cachedBits, entriesPerWindow = 10, 15, 13, 4
		fewestBits := min(max(bits.Len(uint(entriesPerWindow*len(rows))), leastBits), mostBits)
		for tableBits := fewestBits; tableBits <= mostBits; tableBits++ {
			for stride := 1; stride <= 2; stride++ {
				if !allows(switches, technique.SetStride, stride == 2) || !allows(switches, technique.SetLongGrams, length == longGram) {
					continue
				}
				cost := gramCost / float64(stride) * (1 + 0.03*float64(tableBits-fewestBits) + 0.05*float64(max(tableBits-cachedBits, 0)))
				for _, g := range groups {
					cost += alarmCost * g.alarmRate(tableBits, stride)
				}
				if cost < least {
					least, set.GramLength, set.GramBits, set.Stride = cost, length, tableBits, stride
					for bucket, g := range groups {
						for _, w := range g.windows {
							w.Bucket = bucket
						}
					}
				}
			}
		}
	}
}

// allows reports whether switches permit a plan that uses the named technique or, if used is false, does without it.
func allows(switches ir.Switches, name string, used bool) bool {
	if used {
		return !switches.Off[name]
	}
	return !switches.Force[name]
}

// A bucket is windows that raise one alarm.
type bucket struct {
	windows []*match.Window
	length  int        // of a gram
	grams   [4]float64 // how many the windows may have at each offset
	rates   [4]float64 // at which those are expected in text
}

func newBucket(windows []*match.Window, length int) bucket {
	b := bucket{windows: windows, length: length}
	for _, w := range windows {
		for offset := range b.grams {
			b.grams[offset] += float64(w.Grams(offset, length))
			b.rates[offset] += rateOf(w.Bytes[min(offset, len(w.Bytes)):min(offset+length, len(w.Bytes))])
		}
	}
	return b
}

// rateOf guesses at what share of positions a row of bytes stands.
func rateOf(row []pattern.ByteSet) float64 {
	rate := 1.0
	for i, set := range row {
		rate *= atOffset(match.Frequency(set), i)
	}
	return rate
}

// intoBuckets gives one to the windows of each tightness, and spends the rest on halving the worst.
func intoBuckets(byTightness [][]*match.Window, length int) (all []bucket) {
	for _, windows := range byTightness {
		if len(windows) > 0 {
			// Windows that begin alike stay together.
			windows = slices.Clone(windows)
			slices.SortStableFunc(windows, func(a, b *match.Window) int { return cmp.Compare(a.Folded(0).First(), b.Folded(0).First()) })
			all = append(all, newBucket(windows, length))
		}
	}
	gain := func(b bucket) float64 {
		const usualBits = 14
		return b.alarmRate(usualBits, 2) * min(float64(len(b.windows)-1), 1)
	}
	for len(all) < buckets {
		slices.SortStableFunc(all, func(a, b bucket) int { return cmp.Compare(gain(b), gain(a)) })
		worst := all[0].windows
		if len(worst) < 2 {
			break
		}
		all = slices.Replace(all, 0, 1, newBucket(worst[:len(worst)/2], length), newBucket(worst[len(worst)/2:], length))
	}
	return all
}

// alarmRate guesses at what share of positions the table raises an alarm for the bucket.
func (b bucket) alarmRate(tableBits, stride int) (rate float64) {
	const alike = 0.7 // texts seldom have all the words of the patterns' language
	for first := range stride {
		passing := 1.0
		for offset := first; offset < len(b.grams); offset += stride {
			passing *= 1 - math.Exp(-b.grams[offset]/math.Exp2(float64(tableBits))-alike*b.rates[offset])
		}
		rate += passing / float64(stride)
	}
	return rate
}
