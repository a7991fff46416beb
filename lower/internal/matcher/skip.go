package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// maxCuts is at how many places in a pattern a filter is sought.
const maxCuts = 24

// skip returns the cheapest way to find the starts worth trying, or nil if
// that is to try them all.
//
// Cutting the pattern in two anywhere gives a filter for the second part. A
// match that starts at x has a hit of that filter after it, so the first hit
// bounds x from below, and trying the starts from that bound upwards finds
// the leftmost match first.
func (p *planner) skip() *match.Skip {
	items := sequence(p.pattern.Bare)
	start := p.pattern.Bare.Start(pattern.Accept)
	c := newContest(start)
	prefixes := prefixesOf(items)
	c.enter(p.filters(prefixes, items), 0, nil)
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
	if prefix := p.pattern.Program.Prefix(); c.best != nil && !probesAll(c.best, len(prefix)) {
		c.best.Prefix = prefix
	}
	if c.best != nil && c.best.Back != nil && c.best.Prefix == "" && !start.End && !p.Off[technique.FirstByteScan] {
		if first := start.Chars.FirstBytes(); match.Frequency(first) < cost.RareFirstBytes {
			c.best.FirstBytes = first
		}
	}
	return c.best
}

// contest keeps the cheapest of the skips entered for one pattern.
type contest struct {
	best *match.Skip
	// The cost for each byte of text: with best, and when every start is tried.
	least, unfiltered float64
}

func newContest(start pattern.FirstSet) *contest {
	unfiltered := cost.FailedStart + match.Frequency(start.Chars.FirstBytes())*cost.Attempt
	return &contest{least: unfiltered, unfiltered: unfiltered}
}

// enter reports whether one of the filters has taken the lead.
func (c *contest) enter(filters []*match.Filter, distance int, back []*match.Step) (leads bool) {
	perHit := cost.Attempt
	if len(back) > 0 {
		perHit += cost.StepBack*float64(len(back)) + distanceBack(back)*c.unfiltered/2
	}
	for _, filter := range filters {
		hits := rate(filter)
		if hits == 1 {
			continue
		}
		// One call of a kernel reports the hits in 64 bytes.
		if total := scanCost(filter) + float64(min(hits, 1.0/64)*cost.KernelRestart) + float64(hits*perHit); total < c.least {
			c.least, c.best, leads = total, &match.Skip{Filter: filter, Distance: distance, Back: back}, true
		}
	}
	return leads
}

// enterCuts enters the filters for each cut of items from first on, and
// returns the last cut that took the lead, or 0.
func (p *planner) enterCuts(c *contest, items []*pattern.Node, first int) (best int) {
	for cut := first; cut < min(len(items), maxCuts); cut++ {
		distance, back := p.wayBack(items[:cut])
		if c.enter(p.filters(prefixesOf(items[cut:]), items[cut:]), distance, back) {
			best = cut
		}
	}
	return best
}

// enterBranchCuts cuts each branch of a leading choice where it suits that
// branch: \w+@\w+|\d+:\d+ is found by its @ or its colon.
func (p *planner) enterBranchCuts(c *contest, items []*pattern.Node) {
	at := slices.IndexFunc(items, func(n *pattern.Node) bool { return n.Op != pattern.Assert })
	if at < 0 || items[at].Op != pattern.Alternate || len(items[at].Subs) > teddyBuckets || c.least < cost.GoodEnoughFilter {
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

// wayBack returns the Distance and the Back of a filter that follows head.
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

// sequence returns parts that every match is made of in a row. The first iteration
// of a loop is laid open, so that a filter can be sought inside it.
func sequence(n *pattern.Node) (items []*pattern.Node) {
	for _, item := range n.Items() {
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

// byteBefore returns what must stand before a match that is not at the start of the text.
func byteBefore(tree *pattern.Node, start pattern.FirstSet) (pattern.ByteSet, bool) {
	if tree.BeginsWith(pattern.BeginLine) {
		return pattern.OneByte('\n'), true
	}
	return pattern.WordChars.Bytes().Not(), start.Boundary && !start.End && start.Chars.Within(pattern.WordChars)
}

// stepsBack returns steps that lead from the end of any match of items to no
// later than its start. No step leads further back from a later position, so
// a bound found from one hit holds for all later hits.
func (p *planner) stepsBack(items []*pattern.Node) (steps []*match.Step) {
	const worthScanning = 4 // up to here, going back blindly costs less than looking
	const worthCounting = 8 // bytes that counting characters may save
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

// distanceBack guesses how far the steps lead back.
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
