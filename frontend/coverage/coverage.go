// Package coverage finds overlaps (inputs for which two rules of a `unique` set hold, or two
// of an `any` set with different results) and gaps
// (inputs for which no rule holds, in a set with no `otherwise`).
//
// It works on the boxes of package cond. If the rules' boxes cover all inputs, the set is proved to
// have no gap. The converse does not follow, so a gap or an overlap is reported only with a
// concrete input, on which the conditions were evaluated. If neither succeeds, the message says
// that the question is undecided.
package coverage

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/deadrule"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/cond"
)

// Overlaps names the switch by which tests turn off the search for overlaps, so that they can see
// how an overlap fails at run time.
const Overlaps = "refuse-overlaps"

// Check reports the gaps (inputs for which no rule holds) of the program's exhaustive rule sets,
// and the overlaps (inputs for which two rules hold) of its `unique` and `any` sets. sources are the .rules
// files, and timelines caches the analysis of each set. off[Overlaps] turns off the search for
// overlaps.
func Check(program *ir.Program, sources []*diag.Source, timelines cond.Timelines, off map[string]bool) diag.List {
	var problems diag.List
	effects := ir.NewEffects(program.Package)
	for _, file := range program.Files {
		source := sources[slices.IndexFunc(sources, func(s *diag.Source) bool { return filepath.Base(s.Name) == file.Name })]
		for _, decl := range file.Decls {
			set, ok := decl.(*ir.RuleSet)
			unique := ok && (set.Mode == ir.ModeUnique || set.Mode == ir.ModeAny) && !off[Overlaps]
			if !ok || !unique && !set.Exhaustive {
				continue
			}
			r := &reporter{List: &problems, set: set, source: source, description: timelines.Of(set, effects)}
			for rule := range set.Clauses {
				for _, box := range r.description.Holds(rule) {
					r.pieces = append(r.pieces, &piece{box, rule})
				}
			}
			if unique {
				r.overlaps()
			}
			if set.Exhaustive {
				r.gap()
			}
		}
	}
	return problems
}

// A reporter writes the messages about the gaps and overlaps of one rule set.
type reporter struct {
	*diag.List
	set         *ir.RuleSet
	source      *diag.Source
	description *cond.Description
	pieces      []*piece
}

func (r *reporter) head() diag.Range { return r.source.Range(int(r.set.Pos.Start), int(r.set.Pos.End)) }

// noun returns the word that messages use for a rule of this set: "cell" if all come from grids,
// "row" if all come from tables, and otherwise "rule".
func (r *reporter) noun() string {
	if len(r.set.Clauses) > 0 && !slices.ContainsFunc(r.set.Clauses, func(c *ir.Clause) bool { return c.Row == nil || c.Row.Column == 0 }) {
		return "cell"
	}
	if len(r.set.Clauses) > 0 && !slices.ContainsFunc(r.set.Clauses, func(c *ir.Clause) bool { return c.Row == nil }) {
		return "row"
	}
	return "rule"
}

func (r *reporter) overlaps() {
	known := slices.DeleteFunc(slices.Clone(r.pieces), func(p *piece) bool { return !p.CanEvaluate() })
	results := resultsOf(r.set)
	overlaps, capped := findOverlaps(r.description, known, results)
	for _, o := range overlaps {
		first, second := r.set.Clauses[o.rules[0]], r.set.Clauses[o.rules[1]]
		d := r.Errorf(deadrule.PlaceOf(r.source, second), "%s and %s both hold%s", deadrule.Name(first), deadrule.Name(second), when(o.Example)).
			Hintf("in %s, which is `unique`, only one may: narrow one of them, or make it `first` to let the higher one win", r.set.Name).
			Notef(deadrule.PlaceOf(r.source, first), "%s is here", deadrule.Name(first))
		if results != nil {
			d.Message += ", with different results"
			d.Hintf("in %s, which is `any`, %ss that hold together must agree: narrow one of them, or make it `first` to let the higher one win", r.set.Name, r.noun())
		}
		d.Case = r.caseOf(diag.Overlap, o.Example, o.rules[:])
	}
	if capped && overlaps == nil {
		r.Warnf(r.head(), "could not check %s for overlaps: its %ss are too complex to compare them all", r.set.Name, r.noun()).
			Hintf("two that hold together are still an error when it runs; to have them compared, split it into smaller rule sets")
	}
}

func (r *reporter) gap() {
	const unshown = "%s needs an `otherwise`: could not tell whether its %ss cover every case"
	const ending = `end it with: otherwise VALUE, or otherwise fail("why")`
	switch g := findGap(r.description, r.pieces); {
	case g.Example != nil:
		d := r.Errorf(r.head(), "no %s of %s holds%s", r.noun(), r.set.Name, when(g.Example)).
			Hintf("add a %s for that case, or end the rule set with: otherwise VALUE", r.noun())
		if r.noun() == "cell" {
			d.Hintf("fill in the cell for that case, adding a row or a column if it needs one, or end the rule set with: otherwise VALUE")
		}
		if slices.ContainsFunc(g.Inputs, func(s cond.Setting) bool { return s.Value == "NaN" }) {
			d.Hintf(`NaN is "not a number", which a Go float may hold and no comparison lets through; write the last range with not, as in %s`,
				map[bool]string{false: "not(< 100) for >= 100", true: "not (x < 100) for x >= 100"}[r.noun() == "rule"])
		}
		near := neighbours(r.pieces, g.Example)
		if empty := r.emptyCell(g.Example); empty != nil {
			d.Notef(deadrule.PlaceOf(r.source, empty), "%s has no result", deadrule.Name(empty))
		} else {
			for _, rule := range near {
				d.Notef(deadrule.PlaceOf(r.source, r.set.Clauses[rule]), "%s comes close", deadrule.Name(r.set.Clauses[rule]))
			}
		}
		d.Case = r.caseOf(diag.Gap, g.Example, near)
	case g.capped:
		r.Errorf(r.head(), unshown+", since they are too complex", r.set.Name, r.noun()).Hintf(ending)
	case g.doubt != nil:
		r.Errorf(r.head(), unshown+"%s", r.set.Name, r.noun(), obstacle(*g.doubt)).Hintf(ending)
	}
}

// obstacle returns the end of a message, such as ", since that depends on f(x)", that names the
// first expression tested by box that is computed rather than a plain input. It returns "" if there
// is none. Such an expression is the likely reason why the search found no input that passes the
// tests of box.
func obstacle(box cond.Box) string {
	for _, test := range box.Tests {
		if !test.Fact.IsInput() {
			return ", since that depends on " + test.Fact.Source().Base().Quote()
		}
	}
	return ""
}

func (r *reporter) caseOf(fault diag.Fault, example *cond.Example, rules []int) *diag.Case {
	c := &diag.Case{Fault: fault, Set: r.set.Name}
	for _, input := range example.Inputs {
		c.Facts = append(c.Facts, diag.Fact(input))
	}
	for _, rule := range rules {
		c.Rules = append(c.Rules, deadrule.PlaceOf(r.source, r.set.Clauses[rule]))
	}
	return c
}

// when returns the end of a message that describes example, such as " when grams is 501".
func when(example *cond.Example) string {
	switch {
	case len(example.Inputs) == 0:
		return ", whatever the facts are"
	case example.Lets == nil:
		return " when " + list(example.Inputs)
	}
	return " when " + list(example.Inputs) + ", so that " + list(example.Lets)
}

// maxListed is the most values of an example that a message lists. The message's [diag.Case] has
// them all.
const maxListed = 24

func list(settings []cond.Setting) string {
	var parts []string
	for _, setting := range settings[:min(len(settings), maxListed)] {
		parts = append(parts, setting.Name+" is "+setting.Value)
	}
	if len(settings) > maxListed {
		parts = append(parts, "so on")
	}
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}
