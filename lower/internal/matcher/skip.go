package matcher

import (
	"slices"
	"unicode/utf8"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// maxCuts limits the search for an inner filter to the first so many items of a pattern.
const maxCuts = 24

// skip returns the cheapest way to find the starts that are worth trying, or nil if trying every
// position is cheapest.
//
// A filter need not look for the start of a match. Cutting the pattern in two anywhere gives a
// filter for the second half: \w+@x is found by its @. Every match contains a candidate of that
// filter. So stepping back from the first candidate, here over \w, leads to a position before which
// no match can start. Trying the starts from there onwards still finds the leftmost match first.
func (p *planner) skip() *match.Skip {
	items := sequence(p.pattern.Bare)
	start := p.pattern.Bare.Start(pattern.Accept)
	c := newContest(start)
	prefixes := prefixesOf(items)
	c.enter(p.filters(prefixes, items), 0, nil)
	if !p.Off[technique.LookFilter] {
		p.enterLookbehinds(c, items, prefixes)
	}
	if before, ok := byteBefore(p.pattern.Bare, start); ok {
		for i, prefix := range prefixes {
			prefixes[i].sets = slices.Insert(slices.Clone(prefix.sets), 0, before)
		}
		c.enter(p.filters(prefixes, nil), -1, nil)
	}
	if !p.Off[technique.InnerFilter] {
		p.enterCuts(c, items, 1)
		p.enterBranchCuts(c, items)
	}
	if !p.Off[technique.LookFilter] {
		p.enterLookaheads(c, items)
	}
	if prefix := p.pattern.Program.Prefix(); c.best != nil && !probesAll(c.best, len(prefix)) {
		c.best.Prefix = prefix
	}
	if skip := c.best; skip != nil && skip.Filter.Kind == match.BytesFilter && skip.Distance == 0 && skip.Back == nil {
		skip.Filter.Prefix = rarePrefix(p.pattern.Program.Prefix())
	}
	if c.best != nil && c.best.Back != nil && c.best.Prefix == "" && !start.End && !p.Off[technique.FirstByteScan] {
		if first := start.Chars.FirstBytes(); match.Frequency(first) < cost.RareFirstBytes {
			c.best.FirstBytes = first
		}
	}
	if c.best != nil && c.best.Back != nil {
		// If all that precedes the candidate is optional, as \s* is, the pattern is not one for a whole text.
		c.best.TryFirst = c.best.Distance > 0 || distanceBack(c.best.Back) > cost.ShortRun
	}
	return c.best
}

// rarePrefix returns the beginning of prefix if strings.Index would find that quickly, and otherwise
// "". strings.Index searches for the first byte, so that byte must be rare.
func rarePrefix(prefix string) string {
	if len(prefix) < 2 || prefix[0] >= utf8.RuneSelf || match.Frequency(pattern.OneByte(prefix[0])) > cost.RareForIndex {
		return ""
	}
	return prefix[:min(len(prefix), prefixDepth)]
}

// contest compares the possible filters for one pattern, and keeps the cheapest as best.
type contest struct {
	best *match.Skip
	// The estimated time for each byte of text: least with best, and unfiltered with no filter.
	least, unfiltered float64
}

func newContest(start pattern.FirstSet) *contest {
	unfiltered := cost.FailedStart + match.Frequency(start.Chars.FirstBytes())*cost.Attempt
	return &contest{least: unfiltered, unfiltered: unfiltered}
}

// enter adds filters to the contest, and reports whether one of them is the cheapest so far.
// distance and back lead from their candidates to the start of a match, as in [match.Skip].
func (c *contest) enter(filters []*match.Filter, distance int, back []*match.Step) (leads bool) {
	perCandidate := cost.Attempt
	if len(back) > 0 {
		perCandidate += cost.StepBack*float64(len(back)) + distanceBack(back)*c.unfiltered/2
	}
	for _, filter := range filters {
		candidates := rate(filter)
		if candidates == 1 {
			continue
		}
		// One call of a kernel reports all the candidates in 64 bytes, so it restarts at most once
		// for 64 bytes.
		if total := scanCost(filter) + float64(min(candidates, 1.0/64)*cost.KernelRestart) + float64(candidates*perCandidate); total < c.least {
			c.least, c.best, leads = total, &match.Skip{Filter: filter, Distance: distance, Back: back}, true
		}
	}
	return leads
}

// enterCuts splits items, the consecutive nodes of a pattern, at each index cut from first on and
// below maxCuts. It lets c compare the filters that search for items[cut:] with its cheapest so
// far. It returns the last cut whose filter became the cheapest, or 0 if none did.
func (p *planner) enterCuts(c *contest, items []*pattern.Node, first int) (best int) {
	for cut := first; cut < min(len(items), maxCuts); cut++ {
		distance, back := p.wayBack(items[:cut])
		if c.enter(p.filters(prefixesOf(items[cut:]), items[cut:]), distance, back) {
			best = cut
		}
	}
	return best
}

// enterBranchCuts handles a pattern that begins with an alternation. It finds the best cut for each
// branch separately, and enters one filter for all of them: \w+@\w+|\d+:\d+ is found by its @ or
// its colon.
func (p *planner) enterBranchCuts(c *contest, items []*pattern.Node) {
	at := slices.IndexFunc(items, func(n *pattern.Node) bool { return !isZeroWidth(n) })
	if at < 0 || items[at].Op != pattern.Alternate || len(items[at].Subs) > match.TeddyBuckets || c.least < cost.GoodEnoughFilter {
		return
	}
	heads := &pattern.Node{Op: pattern.Alternate}
	var prefixes []prefix
	for _, branch := range items[at].Subs {
		row := &pattern.Node{Op: pattern.Concat, Subs: slices.Concat(sequence(branch), items[at+1:])}
		cut := p.enterCuts(newContest(row.Start(pattern.Accept)), row.Subs, 0)
		heads.Subs = append(heads.Subs, &pattern.Node{Op: pattern.Concat, Subs: row.Subs[:cut]})
		prefixes = append(prefixes, prefixesOf(row.Subs[cut:])...)
	}
	distance, back := p.wayBack([]*pattern.Node{heads})
	c.enter(p.filters(merged(prefixes), nil), distance, back)
}

// wayBack says how to get from a filter's hit to the start of the match, if head is the part of the
// pattern before the hit. distance is the least length of head in bytes. back holds the steps that
// lead backwards over head, and is nil if head has a fixed length.
func (p *planner) wayBack(head []*pattern.Node) (distance int, back []*match.Step) {
	distance, most := (&pattern.Node{Op: pattern.Concat, Subs: head}).Length()
	if distance != most {
		back = p.stepsBack(head)
	}
	return distance, back
}

// probesAll reports whether the filter tests each of the first n bytes of a match.
func probesAll(skip *match.Skip, n int) bool {
	probes := skip.Filter.Probes
	return n == 0 || skip.Distance == 0 && skip.Back == nil && n <= len(probes) && probes[n-1].Offset == n-1
}

// sequence returns the items that every match of n consists of, in order. It unrolls the first
// required iteration of a loop, so that a filter can be sought inside it: (?:ab)+ gives ab and
// (?:ab)*.
func sequence(n *pattern.Node) (items []*pattern.Node) {
	for _, item := range n.Items() {
		if item.Op == pattern.Atomic {
			items = append(items, sequence(item.Subs[0])...)
			continue
		}
		if _, isSet := item.SetLoop(); isSet || item.Op != pattern.Repeat || item.Min == 0 {
			items = append(items, item)
			continue
		}
		rest := &pattern.Node{Op: pattern.Repeat, Subs: item.Subs, Min: item.Min - 1, Max: item.Max}
		if item.Max != pattern.Unbounded {
			rest.Max--
		}
		items = append(append(items, sequence(item.Subs[0])...), rest)
	}
	return items
}

// byteBefore returns the bytes that can stand just before a match, other than one at the start of
// the text. It reports false unless the pattern begins with an assertion that restricts that byte.
func byteBefore(tree *pattern.Node, start pattern.FirstSet) (pattern.ByteSet, bool) {
	if tree.BeginsWith(pattern.BeginLine) {
		return pattern.OneByte('\n'), true
	}
	return pattern.WordChars.Bytes().Not(), start.Boundary && !start.End && start.Chars.Within(pattern.WordChars)
}

// stepsBack returns steps that lead backwards from the end of any match of items to its start, or
// to a position before that. The steps are monotonic: from a later position they never lead further
// back. So the bound found from one candidate also holds for all later candidates.
func (p *planner) stepsBack(items []*pattern.Node) (steps []*match.Step) {
	// worthScanning: if an item's length varies by no more bytes than this, it is cheaper to step
	// back by its greatest length than to test the bytes.
	const worthScanning = 4
	// worthCounting: a step counts characters if that can make it shorter by more bytes than this.
	const worthCounting = 8
	anyByte := pattern.ByteSet{}.Not()
	for _, item := range slices.Backward(items) {
		least, most := item.Length()
		step := &match.Step{Bytes: anyByte, Max: most}
		if most == pattern.Unbounded || most-least > worthScanning {
			step.Bytes = item.Alphabet().Bytes()
		}
		if _, isSet := item.SetLoop(); isSet && most-item.Max > worthCounting && !p.Off[technique.CharSteps] {
			step.Chars = item.Max
		}
		if last := len(steps) - 1; last >= 0 && steps[last].Bytes == step.Bytes && steps[last].Chars+step.Chars == 0 {
			steps[last].Max = pattern.AddBounds(steps[last].Max, most)
		} else if most != 0 {
			steps = append(steps, step)
		}
	}
	return steps
}

// distanceBack estimates how many bytes the steps lead back in ordinary text.
func distanceBack(steps []*match.Step) (size float64) {
	const typicalLine = 60
	for _, step := range steps {
		run := 1 / max(1-match.Frequency(step.Bytes), 1.0/typicalLine)
		if step.Max != pattern.Unbounded && (step.Bytes.Len() == 256 || float64(step.Max) < run) {
			run = float64(step.Max)
		}
		size += run
	}
	return size
}
