package rules

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/rules/facts"
	"github.com/rulegen/rulegen/lower"
)

var sets = flag.Int("sets", 2, "random sets of thresholds for each choice of passes")

// TestThresholdsAgreeWithTheModel tries rule sets that compare a few subjects with many thresholds,
// on inputs at each threshold and one step to either side. Small sets have the index forced on,
// with each pass off in turn; large ones are generated as they are for users.
func TestThresholdsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	ofSize := func(least, most int) func(*file, string, int) declaration {
		return func(f *file, name string, i int) declaration {
			return f.thresholdSet(name, modes[i%len(modes)], least+f.IntN(most-least+1))
		}
	}
	small := func(off []string, force ...string) variant {
		return variant{off: off, force: append([]string{lower.RuleIndex}, force...), count: *sets, declare: ofSize(2, 7)}
	}
	variants := []variant{{count: max(3, *sets/8), declare: ofSize(100, 110)}, small(nil), small(passes), small(nil, lower.Forcible...)}
	for _, pass := range passes {
		variants = append(variants, small([]string{pass}))
	}
	traced := small(nil)
	traced.traced = true
	variants = append(variants, traced)
	m := agreeWithTheModel(t, variants)
	for i, v := range variants {
		indexes := strings.Count(m.Read(fmt.Sprint("variant", i, "/random_rules.go")), "ruleindex.Cursor\n")
		if indexes == 0 || i > 0 && indexes < v.count {
			t.Errorf("with %v off, %d of %d sets have an index", v.off, indexes, v.count)
		}
	}
}

// An aimer writes the conditions of one set, and collects the inputs that lie at their edges.
type aimer struct {
	*file
	subjects []subject
	inputs   []facts.Input
}

func (f *file) thresholdSet(name, mode string, size int) declaration {
	a := &aimer{file: f}
	f.calm = true
	for i := range 1 + f.IntN(3) {
		x := pick(&f.generator, subjects...)(&f.generator)
		if x.unit == integers && f.IntN(4) == 0 {
			x.numeric = f.called(fmt.Sprint(name, "Part", i), x.numeric)
		}
		a.subjects = append(a.subjects, x)
	}
	eval := f.ruleSet(name, mode, func() (whens []expr[bool]) {
		if len(f.lets) > 0 {
			a.subjects = append(a.subjects, plain(f.lets[0]))
		}
		for i, x := range a.subjects {
			if f.IntN(3) == 0 {
				a.subjects[i].numeric = f.let(x.numeric)
				f.lets = f.lets[:len(f.lets)-1] // its unit may be no number
			}
		}
		for range size {
			whens = append(whens, a.when(size))
		}
		return whens
	})
	return declaration{isSet: true, eval: eval, inputs: a.inputs}
}

// called writes a rule with the given name whose body is the integer expression x, and returns an
// expression that calls it.
func (f *file) called(name string, x numeric) numeric {
	line := f.line("rule %s(f *facts.Facts) int64 = %s", name, x)
	return numericOf(integer, func(s *state) number {
		caller := s.line
		s.line = line
		n := x.eval(s).narrowed()
		s.line = caller
		return n
	}, "%s(f)", name)
}

// when returns a condition for a set of size rules: a threshold test, alone or joined to a second
// one or to an arbitrary condition. Arbitrary conditions are rare in a large set, which would
// otherwise fail early or get no index.
func (a *aimer) when(size int) expr[bool] {
	seed := a.IntN(1000)
	x, y := a.threshold(seed), expr[bool]{}
	switch choice := a.IntN(4); {
	case choice == 0:
		return x
	case choice == 1 || size > 50 && a.IntN(16) > 0:
		y = a.threshold(seed)
	default:
		y = a.condition(a.IntN(2))
	}
	if a.IntN(2) == 0 {
		x, y = y, x
	}
	and := exprOf(func(s *state) bool { return x.eval(s) && y.eval(s) }, "%s and %s", x, y)
	return pick(&a.generator, and, and, and,
		exprOf(func(s *state) bool { return x.eval(s) || y.eval(s) }, "%s or %s", x, y),
		exprOf(func(s *state) bool { return !x.eval(s) && y.eval(s) }, "not %s and %s", x, y))
}

// threshold returns a condition that compares one of a.subjects with constants near values that it
// can have, starting from the facts of seed. If no input changes the subject, it returns an
// arbitrary condition.
func (a *aimer) threshold(seed int) expr[bool] {
	x := pick(&a.generator, a.subjects...)
	for try := range 5 {
		if starts := a.movers(x, seed+try); len(starts) > 0 {
			return pick(&a.generator, x.tests...)(&a.generator, x.numeric, a.limit(x, starts), a.limit(x, starts))
		}
	}
	return a.condition(0)
}

// limitAt returns a constant near the value that x has on an input, if it has one.
func limitAt(x subject, in facts.Input) (limit numeric, ok bool) {
	attempt(func() { limit, ok = x.near(x.eval(newState(in))) })
	return limit, ok
}

// movers returns a pair of inputs for each of [facts.Dials] that it finds to change x. The two are
// the facts of seed with that dial at different positions, and give x different values.
func (a *aimer) movers(x subject, seed int) (starts []facts.Input) {
	for i, dial := range facts.Dials {
		anywhere := func() facts.Input {
			return facts.Input{Seed: seed, Turned: true, Dial: i, Position: dial.Min + a.Int64N(dial.Max-dial.Min)}
		}
		one, other := anywhere(), anywhere()
		first, ok := limitAt(x, one)
		second, alsoOK := limitAt(x, other)
		if ok && alsoOK && first.text != second.text {
			starts = append(starts, one, other)
		}
	}
	return starts
}

// limit returns a constant near the value of x on one of starts, which are pairs from
// [aimer.movers]. For each pair's dial, it adds to a.inputs the inputs just on either side of where
// x crosses that constant.
func (a *aimer) limit(x subject, starts []facts.Input) numeric {
	at := pick(&a.generator, starts...)
	limit, _ := limitAt(x, at)
	k := max(x.kind, limit.kind)
	below, above := compared(k, x.numeric, "<", limit), compared(k, x.numeric, ">", limit)
	for pair := range slices.Chunk(starts, 2) {
		in := pair[0]
		if in.Dial == at.Dial {
			in = at
		}
		side := func(position int64) (side string) {
			in.Position = position
			failed := attempt(func() { side = fmt.Sprint(below.eval(newState(in)), above.eval(newState(in))) })
			return side + string(failed)
		}
		start, dial := in.Position, facts.Dials[in.Dial]
		for _, end := range []int64{dial.Min, dial.Max} {
			for _, in.Position = range edge(start, end, side) {
				a.inputs = append(a.inputs, in)
			}
		}
	}
	return limit
}

// edge bisects between from and to for a point where the result of side changes. It returns the
// last position before the change and the two after it, or nil if side is the same at both ends.
func edge(from, to int64, side func(int64) string) []int64 {
	start := side(from)
	if side(to) == start {
		return nil
	}
	for to-from > 1 || from-to > 1 {
		if middle := from + (to-from)/2; side(middle) == start {
			from = middle
		} else {
			to = middle
		}
	}
	return []int64{from, to, to + (to - from)}
}
