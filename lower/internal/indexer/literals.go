package indexer

import (
	"slices"

	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/valueset"
	"github.com/rulegen/rulegen/lower/internal/aho"
	"github.com/rulegen/rulegen/lower/internal/regexset"
)

// numberLiterals adds to p.Scans one scan for each text or list in which the index searches for
// literals. It numbers those literals, and records in each conjunction the numbers of those that
// must be found for it to hold.
//
// A text is scanned by a regex set if the rule set uses `matches`, and otherwise by an Aho-Corasick
// automaton, which needs far less support code.
func (p *planner) numberLiterals(switches ir.Switches) {
	searches := map[*cond.Fact][]*cond.Fact{} // by subject
	needs := map[*cond.Fact][]uint32{}
	for _, box := range p.boxes {
		for _, test := range box.Tests {
			if _, seen := needs[test.Fact]; seen || !p.isScanned(test.Fact, test.Set[0].Lo) {
				continue
			}
			subject := test.Fact.Subject
			if searches[subject] == nil {
				p.Scans = append(p.Scans, &index.Scan{Source: subject})
			}
			needs[test.Fact], searches[subject] = nil, append(searches[subject], test.Fact)
		}
	}

	usesRegexes := slices.ContainsFunc(p.Conditions.Facts, (*cond.Fact).IsRegexMatch)
	first, hinted := 0, map[uint32]bool{}
	for _, scan := range p.Scans {
		scan.First = first
		numbers, set := map[string]uint32{}, new(ir.RegexSet)
		need := func(search *cond.Fact, literal string) {
			if _, ok := numbers[literal]; !ok {
				numbers[literal] = uint32(first + len(scan.Literals))
				scan.Literals, set.Members = append(scan.Literals, literal), append(set.Members, ir.SetMember{Pattern: p.patterns[search]})
			}
			needs[search] = append(needs[search], numbers[literal])
		}
		isSet := scan.Source.Kind == valueset.Text && usesRegexes
		for _, search := range searches[scan.Source] {
			if isSet {
				need(search, p.patterns[search].Source)
				continue
			}
			for _, literal := range search.Needs[0] {
				need(search, literal.Text)
			}
			slices.Sort(needs[search])
			needs[search] = slices.Compact(needs[search])
		}
		if isSet {
			scan.Set = regexset.Lower(set, switches)
			for _, search := range searches[scan.Source] {
				member := &scan.Set.Members[int(needs[search][0])-first]
				member.Unverified = member.Unverified || search.GroupsAreRead() && member.Route == match.Scanned
				// The scan runs a pattern with lookaround only in relaxed form, and its rule does the rest.
				hinted[needs[search][0]] = member.Unverified || member.Exact != nil
			}
		} else if scan.Source.Kind == valueset.Text {
			planPhrases(scan, searches[scan.Source])
		}
		first += (len(scan.Literals) + 63) &^ 63
	}

	for i, box := range p.boxes {
		conjunction := &p.Conjunctions[i]
		for _, test := range box.Tests {
			if p.isScanned(test.Fact, test.Set[0].Lo) {
				conjunction.Needs = append(conjunction.Needs, needs[test.Fact])
				inSet := test.Fact.Subject.Kind == valueset.Text && usesRegexes
				if !inSet && !test.Fact.Equivalent || hinted[needs[test.Fact][0]] {
					p.Rules[conjunction.Rule].Decided = false
				}
			}
		}
	}
}

// planPhrases builds the Aho-Corasick automaton of a scan whose searches are all `contains` or
// `endsWith`. If all are `endsWith`, only the end of the text is scanned.
func planPhrases(scan *index.Scan, searches []*cond.Fact) {
	words := slices.Clone(scan.Literals)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	scan.Phrases = aho.Build(words, 0)
	if !slices.ContainsFunc(searches, func(search *cond.Fact) bool { return search.Equivalent }) {
		scan.Reach = len(words[0])
	}
}

// literalShares estimates, for each conjunction, the fraction of inputs that meet the rarest of its
// Needs, scaled so that the constant always is 1. A need is a list of literals, one of which must
// occur. The rarest is moved to the front. A literal that many rules need is assumed to occur in
// many texts.
func (p *planner) literalShares() []int64 {
	uses, total := make([]int, 64*p.LiteralWords()), 0
	for _, conjunction := range p.Conjunctions {
		for _, need := range conjunction.Needs {
			for _, literal := range need {
				uses[literal]++
				total++
			}
		}
	}
	shares := make([]int64, len(p.Conjunctions))
	for i, conjunction := range p.Conjunctions {
		shares[i] = always
		for j, need := range conjunction.Needs {
			sum := 0
			for _, literal := range need {
				sum += uses[literal]
			}
			if share := int64(sum) * always / int64(total); share < shares[i] {
				shares[i] = share
				conjunction.Needs[0], conjunction.Needs[j] = need, conjunction.Needs[0]
			}
		}
	}
	return shares
}
