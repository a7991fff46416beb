package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/golden/rules/facts"
)

var comparisons = []string{"==", "!=", "<", "<=", ">", ">="}

func (g *generator) comparison(depth int) expr[bool] {
	op, k := pick(g, comparisons...), pick(g, integer, integer, fraction, float)
	x, y := g.pair(k, depth)
	return compared(k, x, op, y)
}

// compared returns the comparison `x op y`. k is the later of the operands' kinds in the order
// integer, fraction, float.
func compared(k kind, x numeric, op string, y numeric) expr[bool] {
	return exprOf(func(s *state) bool {
		a, b := x.eval(s), y.eval(s)
		computed := func(n numeric, value number) bool {
			return n.kind == fraction && !n.constant || n.kind == float && (value.exact != nil || value.long)
		}
		switch {
		case k == float && (computed(x, a) || computed(y, b)):
			return compareComputed(op, a, b)
		case k == float && x.constant:
			a = number{float: a.float64()}
		case k == float && y.constant:
			b = number{float: b.float64()}
		}
		return compare(op, a, b)
	}, "(%s %s %s)", x, op, y)
}

func (g *generator) membership(depth int) expr[bool] {
	x := g.number(integer, depth)
	var listed []string
	for range pick(g, 1, 3, 6, 100) {
		listed = append(listed, strconv.FormatInt(pick(g, g.Int64N(200)-20, g.Int64N(200)-20, pick(g, facts.Integers...)), 10))
	}
	lo, hi := g.Int64N(20)-10, max(10, pick(g, facts.Integers...))
	return pick(g,
		exprOf(func(s *state) bool { return slices.Contains(listed, x.eval(s).exact.RatString()) }, "(%s in [%s])", x, strings.Join(listed, ", ")),
		exprOf(func(s *state) bool { n := x.eval(s); return compare(">=", n, whole(lo)) && compare("<=", n, whole(hi)) }, "(%s in %d..%d)", x, lo, hi),
		exprOf(func(s *state) bool {
			n := x.eval(s)
			return !slices.ContainsFunc(s.List, func(e int64) bool { return compare("==", n, whole(e)) })
		}, "(%s not in f.List)", x),
		exprOf(func(s *state) bool { return slices.Contains(listed, s.S) }, `(f.S in ["%s"])`, strings.Join(listed, `", "`)),
	)
}

func (g *generator) condition(depth int) expr[bool] {
	if g.IntN(10) == 0 {
		return g.looseCondition(depth - 1)
	}
	if depth <= 0 && g.IntN(2) == 0 {
		n, always := g.IntN(3), g.IntN(2) == 0
		return pick(g,
			exprOf(func(s *state) bool { return s.B }, "f.B"),
			exprOf(func(s *state) bool { return s.Next != nil }, "(f.Next != nil)"),
			exprOf(func(s *state) bool { return s.Opt == nil }, "(f.Opt == nil)"),
			exprOf(func(s *state) bool { return len(s.List) > n }, "(len(f.List) > %d)", n),
			exprOf(func(s *state) bool { return int(s.I8) == n }, "(f.I8 == %d)", n),
			exprOf(func(s *state) bool { return s.I != n }, "(f.I != %d)", n),
			exprOf(func(s *state) bool { return s.F32 == 0.1 }, "(f.F32 == 0.1)"),
			exprOf(func(s *state) bool { return !s.From.After(s.To) }, "(f.From <= f.To)"),
			exprOf(func(s *state) bool { _, ok := s.Map[s.S]; return ok }, "(f.S in f.Map)"),
			exprOf(func(s *state) bool { return s.B || always }, "(f.B or %v)", always),
			exprOf(func(s *state) bool { return s.B && always }, "(%v and f.B)", always),
		)
	}
	depth--
	switch choice := g.IntN(12); {
	case depth < 0 || choice < 3:
		return g.comparison(depth)
	case choice == 3:
		return g.membership(depth)
	case choice == 4:
		c := g.condition(depth)
		return exprOf(func(s *state) bool { return !c.eval(s) }, "(not %s)", c)
	case choice == 5:
		x, y, op := g.text(depth), g.text(depth-1), pick(g, comparisons...)
		return pick(g,
			exprOf(func(s *state) bool { return ordered(op, strings.Compare(x.eval(s), y.eval(s))) }, "(%s %s %s)", x, op, y),
			exprOf(func(s *state) bool { return strings.HasPrefix(x.eval(s), y.eval(s)) }, "(%s startsWith %s)", x, y))
	case choice == 6:
		defer func(outer bool) { g.inLoop = outer }(g.inLoop)
		name, loop := pick(g, "any", "all"), g.nestedLoop(depth)
		c := g.condition(depth)
		return exprOf(func(s *state) bool {
			result := name == "all"
			loop.eval(s)(func() bool { result = c.eval(s); return result == (name == "all") })
			return result
		}, "%s(%s %s)", name, c, loop)
	}
	word := pick(g, "and", "or")
	var terms []expr[bool]
	var texts []string
	for range 2 + g.IntN(3) {
		terms = append(terms, g.condition(depth-g.IntN(2)))
		texts = append(texts, terms[len(terms)-1].text)
	}
	return exprOf(func(s *state) bool {
		return slices.ContainsFunc(terms, func(c expr[bool]) bool { return c.eval(s) == (word == "or") }) == (word == "or")
	}, "(%s)", strings.Join(texts, " "+word+" "))
}
