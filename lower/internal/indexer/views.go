package indexer

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/ir/valueset"
)

const (
	// maxViewBits makes a view have at most 32 rows, so that a set of rows fits in a uint32.
	maxViewBits = 5
	// maxRows limits the rows of all views together, because each row takes one bit for every entry
	// of every bucket.
	maxRows = 256
)

// chooseViews sets p.Views. A view is a few bits of the number of a fact's class, by which a lookup
// rules out many conjunctions at once. It finds the best view of each fact, and keeps those that
// rule out the most, up to index.MaxViews.
func (p *planner) chooseViews() {
	if len(p.Groups) == 0 {
		return
	}
	sets := make([][]valueset.Set, len(p.Keys))
	grouped := 0
	for _, conjunction := range p.Conjunctions {
		if !conjunction.Waits {
			grouped++
			for _, test := range conjunction.Tests {
				sets[test.Key] = append(sets[test.Key], test.Classes)
			}
		}
	}
	for width := maxViewBits; ; width-- {
		gain := make([]int64, len(p.Keys))
		p.Views = nil
		for key := range p.Keys {
			var view index.View
			// Every conjunction pays for a view's rows, so a view must rule out at least one in
			// leastShare.
			const leastShare = 256
			view, gain[key] = bestView(key, p.Keys[key].Classes, width, sets[key])
			if gain[key] > max(always, int64(grouped)*always/leastShare) {
				p.Views = append(p.Views, view)
			}
		}
		slices.SortStableFunc(p.Views, func(a, b index.View) int { return cmp.Compare(gain[b.Key], gain[a.Key]) })
		p.Views = p.Views[:min(len(p.Views), index.MaxViews)]
		rows := 0
		for _, view := range p.Views {
			rows += view.Rows
		}
		if rows <= maxRows {
			break
		}
	}
	if len(p.Views) == 0 {
		// Without a useful view, one trivial row still tells a block's entries from its padding.
		p.Views = []index.View{{Rows: 1}}
	}
}

// bestView chooses the width adjacent bits of a class number that are expected to rule out the most
// of sets. Each of sets holds the classes that one test accepts, of the fact with the number key,
// which has the given number of classes. most is the expected number of sets ruled out, times the
// constant always.
//
// Low bits suit single values, and high bits suit wide ranges. Low bits win a near tie, because
// they also separate the neighbouring classes that share a bucket.
func bestView(key, classes, width int, sets []valueset.Set) (best index.View, most int64) {
	for shift := 0; shift <= max(0, bits.Len(uint(classes-1))-width); shift++ {
		view := index.View{Key: key, Shift: shift, Bits: width, Rows: min(1<<width, (classes-1)>>shift+1)}
		var refused int64
		for _, set := range sets {
			refused += int64(view.Rows - bits.OnesCount32(view.Allows(set)))
		}
		if gain := refused * always / int64(view.Rows); gain > most+most/32 {
			best, most = view, gain
		}
	}
	return best, most
}
