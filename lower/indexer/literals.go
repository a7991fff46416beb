package indexer

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/cond"
	"github.com/rulegen/rulegen/ir/pattern/required"
	"github.com/rulegen/rulegen/ir/valueset"
	"github.com/rulegen/rulegen/lower/aho"
)

// numberLiterals makes a scan for each text that a box needs literals of, and gives the clauses their needs.
func (p *planner) numberLiterals() {
	var searches []*cond.Fact
	needs := map[*cond.Fact][][]uint32{}
	scans := map[*cond.Fact]*index.Scan{}
	for _, box := range p.boxes {
		for _, test := range box.Tests {
			if _, seen := needs[test.Fact]; seen || !p.isScanned(test.Fact, test.Set[0].Lo) {
				continue
			}
			needs[test.Fact], searches = nil, append(searches, test.Fact)
			for _, need := range test.Fact.Needs {
				if scans[need.Subject] == nil {
					scans[need.Subject] = &index.Scan{Source: need.Subject}
					p.Scans = append(p.Scans, scans[need.Subject])
				}
				if slices.ContainsFunc(need.AnyOf, func(l required.Literal) bool { return l.Fold }) {
					scans[need.Subject].Fold = true
				}
			}
		}
	}

	inexact := map[*cond.Fact]bool{}
	first := 0
	for _, scan := range p.Scans {
		scan.First = first
		numbers := map[string]uint32{}
		for _, search := range searches {
			if search.Needs[0].Subject != scan.Source {
				continue
			}
			inexact[search] = !search.Equivalent
			for _, need := range search.Needs {
				var list []uint32
				for _, literal := range need.AnyOf {
					text := literal.Text
					if scan.Fold {
						text = required.LowerASCII(text)
						inexact[search] = inexact[search] || strings.ContainsFunc(text, func(c rune) bool { return 'a' <= c && c <= 'z' })
					}
					if _, ok := numbers[text]; !ok {
						numbers[text] = uint32(first + len(scan.Literals))
						scan.Literals = append(scan.Literals, text)
					}
					list = append(list, numbers[text])
				}
				slices.Sort(list)
				needs[search] = append(needs[search], slices.Compact(list))
			}
		}
		if scan.Source.Kind == valueset.Text {
			scan.Automaton = aho.Build(match.WordSet, scan.Literals, aho.Options{FoldASCII: scan.Fold})
		}
		first += (len(scan.Literals) + 63) &^ 63
	}

	for i, box := range p.boxes {
		clause := &p.Clauses[i]
		for _, test := range box.Tests {
			if p.isScanned(test.Fact, test.Set[0].Lo) {
				clause.Needs = append(clause.Needs, needs[test.Fact]...)
				if inexact[test.Fact] {
					p.Rules[clause.Rule].Decided = false
				}
			}
		}
	}
}

// literalShares moves the rarest need of each clause to the front, and returns the
// share of facts that are expected to meet it. A literal
// that many rules need is taken to be in many texts.
func (p *planner) literalShares() []int64 {
	uses, total := make([]int, 64*p.LiteralWords()), 0
	for _, clause := range p.Clauses {
		for _, need := range clause.Needs {
			for _, literal := range need {
				uses[literal]++
				total++
			}
		}
	}
	shares := make([]int64, len(p.Clauses))
	for i, clause := range p.Clauses {
		shares[i] = always
		for j, need := range clause.Needs {
			sum := 0
			for _, literal := range need {
				sum += uses[literal]
			}
			if share := int64(sum) * always / int64(total); share < shares[i] {
				shares[i] = share
				clause.Needs[0], clause.Needs[j] = need, clause.Needs[0]
			}
		}
	}
	return shares
}
