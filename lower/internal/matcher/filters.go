package matcher

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// filters returns the possible filters, of each kind and size, that accept every position at which
// one of prefixes begins. items are the nodes that the prefixes were taken from. They are needed
// only for run filters, and may be nil.
func (p *planner) filters(prefixes []prefix, items []*pattern.Node) (filters []*match.Filter) {
	if len(prefixes) == 0 {
		return nil
	}
	depth := len(slices.MinFunc(prefixes, func(a, b prefix) int { return cmp.Compare(len(a.sets), len(b.sets)) }).sets)
	var bytes, sets, teddy []match.Probe
	buckets := intoBuckets(prefixes, depth)
	for offset := range depth {
		probe := match.Probe{Offset: offset}
		for i, bucket := range buckets {
			for b := range bucket[offset].All() {
				probe.Buckets.Low[b&15] |= 1 << i
				probe.Buckets.High[b>>4] |= 1 << i
			}
			probe.Bytes = probe.Bytes.Union(bucket[offset])
		}
		teddy, sets = append(teddy, probe), append(sets, match.Probe{Offset: offset, Bytes: probe.Bytes})
		if widened := maskable(probe.Bytes); widened.Len() <= 32 {
			bytes = append(bytes, match.Probe{Offset: offset, Bytes: widened})
		}
	}
	if p.Force[technique.TeddyFilter] {
		return rarest(match.TeddyFilter, teddy, match.TeddyProbes)
	}
	if !p.Off[technique.BytesFilter] {
		filters = append(filters, rarest(match.BytesFilter, bytes, 3)...)
	}
	if !p.Off[technique.SetsFilter] {
		filters = append(filters, rarest(match.SetsFilter, sets, 4)...)
	}
	if !p.Off[technique.TeddyFilter] && len(buckets) > 1 {
		filters = append(filters, rarest(match.TeddyFilter, teddy, match.TeddyProbes)...)
	}
	if !p.Off[technique.RunFilter] {
		filters = append(filters, runFilters(items)...)
	}
	return filters
}

// maskable returns the smallest superset of set that a test of the form b|mask == value accepts.
func maskable(set pattern.ByteSet) (widened pattern.ByteSet) {
	or, value, exact := set.Masked()
	if exact {
		return set
	}
	for b := range 256 {
		if byte(b)|or == value {
			widened[b>>6] |= 1 << (b & 63)
		}
	}
	return widened
}

// intoBuckets cuts the prefixes to depth bytes, and merges them into at most match.TeddyBuckets buckets.
// A bucket holds the union of its prefixes at each offset. Once all buckets are in use, a prefix
// joins the one to which it adds the fewest bytes.
func intoBuckets(prefixes []prefix, depth int) (buckets [][]pattern.ByteSet) {
	for _, p := range prefixes {
		sets := p.sets[:depth]
		best, leastGrowth := 0, math.MaxInt
		for i, bucket := range buckets {
			growth := 0
			for offset := range min(depth, match.TeddyProbes) {
				growth += bucket[offset].Union(sets[offset]).Len() - bucket[offset].Len()
			}
			if growth < leastGrowth {
				best, leastGrowth = i, growth
			}
		}
		if leastGrowth > 0 && len(buckets) < match.TeddyBuckets {
			buckets = append(buckets, slices.Clone(sets))
			continue
		}
		for offset, set := range sets {
			buckets[best][offset] = buckets[best][offset].Union(set)
		}
	}
	return buckets
}

// rarest returns filters with one probe, two probes and so on, up to most. It chooses greedily:
// each filter adds to the one before it the probe that leaves the fewest candidates.
func rarest(kind match.FilterKind, probes []match.Probe, most int) (filters []*match.Filter) {
	unused := make([]weighed, len(probes))
	for i, probe := range probes {
		unused[i] = weigh(kind, probe)
	}
	var chosen []weighed
	for len(chosen) < most && len(unused) > 0 {
		best, least := 0, math.Inf(1)
		for i, probe := range unused {
			if candidates := jointRate(append(chosen, probe)); candidates < least {
				best, least = i, candidates
			}
		}
		chosen = append(chosen, unused[best])
		unused = slices.Delete(unused, best, best+1)
		filter := &match.Filter{Kind: kind}
		for _, probe := range chosen {
			filter.Probes = append(filter.Probes, probe.Probe)
		}
		slices.SortFunc(filter.Probes, func(a, b match.Probe) int { return cmp.Compare(a.Offset, b.Offset) })
		if kind != match.BytesFilter {
			filter.Rare = rareProbe(filter.Probes)
		}
		filters = append(filters, filter)
	}
	return filters
}

// rareProbe returns the rarest of probes that suits strings.IndexAny, or nil if none does.
func rareProbe(probes []match.Probe) (rare *match.Probe) {
	const fewBytes = 16
	least := cost.RareForIndexAny
	for i, probe := range probes {
		if share := match.Frequency(probe.Bytes); share < least && probe.Bytes.Len() <= fewBytes && !probe.Bytes.Overlaps(pattern.HighBytes) {
			rare, least = &probes[i], share
		}
	}
	return rare
}

// runFilters returns filters that look for a run of bytes from the first items, as [a-z]{14} must
// begin with 14 letters. There is one filter for each number of items that gives a long enough run.
func runFilters(items []*pattern.Node) (filters []*match.Filter) {
	const shortest, longest = 5, 32 // for a shorter run, a Sets filter does the same job
	var bytes pattern.ByteSet
	length := 0
	for _, item := range items {
		least, _ := item.Length()
		bytes, length = bytes.Union(item.Alphabet().Bytes()), min(length+least, longest)
		if length >= shortest && least > 0 {
			filters = append(filters, &match.Filter{Kind: match.RunFilter, Length: length, Probes: []match.Probe{{Bytes: bytes}}})
		}
		if length == longest || bytes.Has(' ') && bytes.Has('e') {
			break // nearly all text is a run of these bytes
		}
	}
	return filters
}

// weighed is a probe together with the estimated share of a text's bytes that pass it, for each
// bucket. Only a Teddy filter uses more than the first bucket.
type weighed struct {
	match.Probe
	shares [match.TeddyBuckets]float64
}

func weigh(kind match.FilterKind, probe match.Probe) weighed {
	w := weighed{Probe: probe}
	if kind != match.TeddyFilter {
		w.shares[0] = match.Frequency(probe.Bytes)
		return w
	}
	used := byte(0)
	for _, buckets := range probe.Buckets.High {
		used |= buckets
	}
	for i := range bits.Len8(used) {
		w.shares[i] = match.Frequency(probe.Buckets.Members(1 << i))
	}
	return w
}

// jointRate estimates the share of positions that pass all the probes. The probes are not
// independent: bytes that stand together in a pattern also do so in text more often than by chance.
// So each later probe counts for less, the closer it is to an earlier one.
func jointRate(probes []weighed) (total float64) {
	for bucket := range match.TeddyBuckets {
		share := probes[0].shares[bucket]
		for i := 1; i < len(probes) && share > 0; i++ {
			gap := math.MaxInt
			for _, other := range probes[:i] {
				gap = min(gap, max(probes[i].Offset-other.Offset, other.Offset-probes[i].Offset))
			}
			share = float64(share * root(probes[i].shares[bucket], 0.9-0.25/float64(gap)))
		}
		total += share
	}
	return min(total, 1)
}

// root returns x to the power of an exponent between 0 and 1. It replaces math.Pow, whose last
// digits depend on the machine, as the choice of filter must not. For the same reason this package
// wraps a product in float64() before adding to it, which stops the compiler from fusing the two
// operations.
func root(x, exponent float64) float64 {
	power := 1.0
	for range 16 { // each binary place of the exponent is one more square root
		x, exponent = math.Sqrt(x), exponent*2
		if exponent >= 1 {
			power, exponent = power*x, exponent-1
		}
	}
	return power
}

// rate estimates the fraction of the positions in ordinary text that filter accepts as possible
// matches.
func rate(filter *match.Filter) float64 {
	if filter.Kind == match.RunFilter {
		// Words end, so the chance that a run goes on is less than the frequency of its bytes
		// suggests.
		set := filter.Probes[0].Bytes
		share := match.Frequency(set)
		if !set.Has(' ') {
			share = min(share, 0.8)
		}
		return share * math.Pow(max(share*0.9, min(0.5, share*8)), float64(filter.Length-1))
	}
	probes := make([]weighed, len(filter.Probes))
	for i, probe := range filter.Probes {
		probes[i] = weigh(filter.Kind, probe)
	}
	slices.SortStableFunc(probes, func(a, b weighed) int { return cmp.Compare(a.shares[0], b.shares[0]) })
	return jointRate(probes)
}

// scanCost returns the time in nanoseconds that the filter's kernel takes for each byte that it
// passes over.
func scanCost(filter *match.Filter) float64 {
	probes := float64(len(filter.Probes))
	switch filter.Kind {
	case match.RunFilter:
		return cost.RunFilter
	case match.BytesFilter:
		return []float64{cost.BytesFilterOneProbe, cost.BytesFilterTwoProbes, cost.BytesFilterThreeProbes}[len(filter.Probes)-1]
	case match.TeddyFilter:
		return cost.TeddyFilterBase + float64(cost.SetProbe*probes)
	}
	return cost.SetsFilterBase + float64(cost.SetProbe*probes)
}
