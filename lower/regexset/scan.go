package regexset

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/matcher"
)

const (
	// gramCost is for looking up the trigram at one byte, and alarmCost for finding an alarm false.
	gramCost, alarmCost = 0.4, 5
	// fewWindows is how many a vector kernel may be able to tell from common text.
	fewWindows = 64
	buckets    = 8
)

// chooseScan picks the first step of the scan, and gives each window its bucket.
func chooseScan(set *match.Set, off map[string]bool) {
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
	// With the unions off, tests want the faster ways whatever they cost.
	forced := off[UseUnions]
	if len(rows) <= fewWindows && !off[UseFilter] {
		if filter, cost := matcher.FilterFor(rows, 2*alarmCost, off); filter != nil && (cost < gramCost || forced) {
			set.Filter = filter
			return
		}
	}

	const leastBits, mostBits, entriesPerWindow = 9, 15, 4
	entries := entriesPerWindow * len(rows)
	for _, w := range slices.Concat(byTightness[0], byTightness[1]) {
		entries = max(entries, 2*trigrams(w, 0), 1<<12)
	}
	set.GramBits = min(max(bits.Len(uint(entries)), leastBits), mostBits)
	size := float64(int(1) << set.GramBits)
	groups := slices.DeleteFunc(byTightness[:], func(group []*match.Window) bool { return len(group) == 0 })
	// Spare buckets halve the most crowded ones. Windows that begin alike stay together.
	for len(groups) < buckets {
		worst := slices.MaxFunc(groups, func(a, b []*match.Window) int {
			return cmp.Compare(alarmRate(a, size, 2)*float64(len(a)-1), alarmRate(b, size, 2)*float64(len(b)-1))
		})
		if len(worst) < 2 {
			break
		}
		slices.SortStableFunc(worst, func(a, b *match.Window) int { return cmp.Compare(a.Folded(0).First(), b.Folded(0).First()) })
		i := slices.IndexFunc(groups, func(group []*match.Window) bool { return group[0] == worst[0] })
		groups = slices.Replace(groups, i, i+1, worst[:len(worst)/2], worst[len(worst)/2:])
	}
	everyByte, everyOther := gramCost, gramCost/2
	for bucket, group := range groups {
		for _, w := range group {
			w.Bucket = bucket
		}
		everyByte += alarmCost * alarmRate(group, size, 1)
		everyOther += alarmCost * alarmRate(group, size, 2)
	}
	set.Stride = 1
	if !off[UseStride] && (everyOther < everyByte || forced) {
		set.Stride = 2
	}
}

// trigrams counts those that a window may have at an offset.
func trigrams(w *match.Window, offset int) int {
	return w.Folded(offset).Len() * w.Folded(offset+1).Len() * w.Folded(offset+2).Len()
}

// alarmRate guesses at what share of positions the table of trigrams raises an alarm for a bucket.
func alarmRate(bucket []*match.Window, size float64, stride int) (rate float64) {
	// Windows are often words, and text is made of few trigrams: about this many cover most of it.
	const commonTrigrams, offsets = 4000, 4
	for first := range stride {
		passing := 1.0
		for offset := first; offset < offsets; offset += stride {
			count := 0
			for _, w := range bucket {
				count += trigrams(w, offset)
			}
			passing *= 1 - math.Exp(-float64(count)/size-float64(len(bucket))/commonTrigrams)
		}
		rate += passing / float64(stride)
	}
	return rate
}
