package deadrule

import (
	"go/constant"
	"go/token"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
)

// checkFlow warns of the cases of a flow that can never be chosen.
func checkFlow(warnings *diag.List, flow *ir.Flow, source *diag.Source, effects *ir.Effects) {
	place := func(c *ir.Case) diag.Range { return source.Range(int(c.Pos.Start), int(c.Pos.End)) }
	check := func(cases []*ir.Case) {
		for _, finding := range findCases(cases, effects) {
			at := place(cases[finding.Rule])
			if len(finding.TakenBy) == 0 {
				warnings.Warnf(at, "this case can never be chosen: it never holds")
				continue
			}
			warning := warnings.Warnf(at, "this case can never be chosen: whenever it holds, an earlier one does").Hintf("move it up, or remove it")
			for _, taker := range finding.TakenBy[:min(len(finding.TakenBy), maxNotes)] {
				warning.Notef(place(cases[taker]), "this one comes first")
			}
		}
	}
	for _, listen := range flow.Listens() {
		check(listen.Cases)
	}
	flow.Walk(func(s ir.Stmt) {
		if match, ok := s.(*ir.Match); ok {
			check(match.Cases)
		}
	})
}

// findCases returns the cases of a `listen` or `match` that can never be chosen. It analyses them
// as the rules of a `first` set.
func findCases(cases []*ir.Case, effects *ir.Effects) []Finding {
	set := &ir.RuleSet{Mode: ir.ModeFirst}
	for _, c := range cases {
		set.Clauses = append(set.Clauses, &ir.Clause{Pos: c.Pos, When: c.Cond, Then: &ir.Const{Node: ir.Node{Typ: ir.Bool}, Value: constant.MakeBool(true)}})
	}
	findings := append(Find(set, cond.Timeline(set, effects)), findSaid(cases)...)
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Rule - b.Rule })
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Rule == b.Rule })
}

// A phrase is the test `subject says "words"`, with the words in lower case and separated by single
// spaces.
type phrase struct {
	words   string
	subject *ir.Var
}

// findSaid returns the cases that can never be chosen because each of their phrases contains a
// phrase of an earlier case. Whoever says "pay a bill", for example, also says "pay".
func findSaid(cases []*ir.Case) (findings []Finding) {
	taken := map[phrase]int{}
	for i, c := range cases {
		parts := ir.Terms(c.Cond, token.LAND)
		terms, guarded := ir.Terms(parts[0], token.LOR), len(parts) > 1
		var takers []int
		for _, term := range terms {
			said, ok := phraseOf(term)
			if taker, found := said.takenBy(taken); ok && found && taker < i {
				takers = append(takers, taker)
			} else if ok && !found && !guarded {
				taken[said] = i
			}
		}
		if len(takers) == len(terms) {
			slices.Sort(takers)
			findings = append(findings, Finding{Rule: i, TakenBy: slices.Compact(takers)})
		}
	}
	return findings
}

func phraseOf(e ir.Expr) (phrase, bool) {
	says, ok := e.(*ir.Builtin)
	if !ok || says.Func != ir.FuncSays {
		return phrase{}, false
	}
	subject, isRef := says.Args[0].(*ir.Ref)
	text, isConst := says.Args[1].(*ir.Const)
	if !isRef || !isConst {
		return phrase{}, false
	}
	return phrase{strings.Join(strings.Fields(strings.ToLower(constant.StringVal(text.Value))), " "), subject.Var}, true
}

// maxWords is how many words of a phrase are examined, since the work is quadratic in their number.
const maxWords = 12

// takenBy looks for a run of consecutive words of p that is itself a phrase in taken, on the same
// subject. taken maps the phrases of earlier cases to the numbers of those cases. It returns that
// number, or false if there is no such run.
func (p phrase) takenBy(taken map[phrase]int) (int, bool) {
	words := strings.Fields(p.words)
	words = words[:min(len(words), maxWords)]
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			if taker, ok := taken[phrase{strings.Join(words[start:end], " "), p.subject}]; ok {
				return taker, true
			}
		}
	}
	return 0, false
}
