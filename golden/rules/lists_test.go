package rules

import (
	"math"
	"math/big"
	"slices"
	"strings"
)

// This file draws lists that are sorted, grouped, cut and carried on, and text that is edited. The
// model computes them in the plainest way, such as by an insertion sort, and with no code of the product's.

// nestedLoop is [generator.loop], sometimes with a second loop inside, whose x hides that of the first.
func (g *generator) nestedLoop(depth int) expr[func(body func() bool)] {
	outer := g.loop(depth)
	if g.IntN(4) > 0 {
		return outer
	}
	inner := g.loop(depth - 1)
	return exprOf(func(s *state) func(func() bool) {
		return func(body func() bool) {
			goesOn := true
			outer.eval(s)(func() bool {
				inner.eval(s)(func() bool { goesOn = body(); return goesOn })
				return goesOn
			})
		}
	}, "%s %s", outer, inner)
}

// keyLess reports whether the sort keys a come before b. descending says for each key whether the greatest comes first.
func keyLess(a, b []number, descending []bool) bool {
	for i := range a {
		if !compare("==", a[i], b[i]) {
			return compare("<", a[i], b[i]) != descending[i]
		}
	}
	return false
}

// sortedList returns `[value for … order by …]`, with keys of each kind of number.
func (g *generator) sortedList(depth int) expr[[]number] {
	loop, x := g.nestedLoop(depth), as(integer, g.number(integer, depth))
	var keys []numeric
	var descending []bool
	var texts []string
	for range 1 + g.IntN(3) {
		k := kind(g.IntN(3))
		key := as(k, g.number(k, depth))
		if g.IntN(2) == 0 { // a key that varies, and has ties
			key = numericOf(integer, func(s *state) number { return whole(s.element % 3) }, "x %% 3")
		}
		direction := pick(g, "", " asc", " desc")
		keys, descending, texts = append(keys, key), append(descending, direction == " desc"), append(texts, key.text+direction)
	}
	return exprOf(func(s *state) (list []number) {
		var rows [][]number
		loop.eval(s)(func() bool {
			value, row := x.eval(s), []number{}
			for _, key := range keys {
				row = append(row, key.eval(s))
			}
			if slices.ContainsFunc(row, func(n number) bool { return math.IsNaN(n.float) }) {
				panic(otherFailure)
			}
			at := len(rows)
			for at > 0 && keyLess(row, rows[at-1], descending) {
				at--
			}
			rows, list = slices.Insert(rows, at, row), slices.Insert(list, at, value)
			return true
		})
		return list
	}, "[%s %s order by %s]", x, loop, strings.Join(texts, ", "))
}

// runningList returns `[p op value for … with p = start]`.
func (g *generator) runningList(depth int) expr[[]number] {
	start := as(integer, g.operand(integer, 0))
	loop, op, x := g.nestedLoop(depth), pick(g, "+", "-", "xor"), as(integer, g.number(integer, depth))
	return exprOf(func(s *state) (list []number) {
		previous := start.eval(s)
		loop.eval(s)(func() bool {
			previous = integerOp(op, previous.int64(), x.eval(s).int64())
			list = append(list, previous)
			return true
		})
		return list
	}, "[p %s %s %s with p = %s]", op, x, loop, start)
}

// mapValues returns the values of a map with `for`, or of all the groups of a `group by`, in the order of the keys.
func (g *generator) mapValues(depth int) expr[[]number] {
	loop, x, grouped, modulus := g.nestedLoop(depth), as(integer, g.number(integer, depth)), g.IntN(2) == 0, pick[int64](g, 2, 5, 1000)
	format := "values({x %% %[3]d: %[1]s %[2]s})"
	if grouped {
		format = "[member for members in values({%s %s group by x %% %d}) for member in members]"
	}
	return exprOf(func(s *state) (list []number) {
		var keys []int64
		loop.eval(s)(func() bool {
			key, value := s.element%modulus, x.eval(s)
			if !grouped && slices.Contains(keys, key) {
				panic(otherFailure)
			}
			at := len(keys)
			for at > 0 && key < keys[at-1] {
				at--
			}
			keys, list = slices.Insert(keys, at, key), slices.Insert(list, at, value)
			return true
		})
		return list
	}, format, x, loop, modulus)
}

// part returns elements from to end of list, without end. It fails as a slice does.
func part[T any](list []T, from, end int) []T {
	if from < 0 || end < from || end > len(list) {
		panic(absent)
	}
	return list[from:end]
}

// integerList returns a random list of integers.
func (g *generator) integerList(depth int) expr[[]number] {
	defer func(outer bool) { g.inLoop = outer }(g.inLoop)
	switch g.IntN(8) {
	case 0, 1:
		return g.sortedList(depth)
	case 2:
		return g.runningList(depth)
	case 3:
		return g.mapValues(depth)
	case 4:
		return exprOf(func(s *state) (list []number) {
			for _, n := range s.List {
				list = append(list, whole(n))
			}
			return list
		}, "f.List")
	}
	inner, n := g.integerList(depth-1), g.IntN(3)
	rearranged := func(place func(before []number, x number) int) func(*state) []number {
		return func(s *state) (list []number) {
			for _, x := range inner.eval(s) {
				if at := place(list, x); at >= 0 {
					list = slices.Insert(list, at, x)
				}
			}
			return list
		}
	}
	return pick(g,
		exprOf(rearranged(func([]number, number) int { return 0 }), "reverse(%s)", inner),
		exprOf(rearranged(func(before []number, x number) int {
			return len(slices.DeleteFunc(slices.Clone(before), func(y number) bool { return compare(">", y, x) }))
		}), "sort(%s)", inner),
		exprOf(rearranged(func(before []number, x number) int {
			if slices.ContainsFunc(before, func(y number) bool { return compare("==", x, y) }) {
				return -1
			}
			return len(before)
		}), "distinct(%s)", inner),
		exprOf(func(s *state) []number { list := inner.eval(s); return list[:min(n, len(list))] }, "take(%s, %d)", inner, n),
		exprOf(func(s *state) []number { return part(inner.eval(s), n, 2) }, "%s[%d..1]", inner, n),
		exprOf(func(s *state) []number { list := inner.eval(s); return part(list, n, len(s.Items)) }, "%s[%d..<len(f.Items)]", inner, n),
	)
}

// shares is the model of allocate(amount, weights, 0) for integers. It hands out the units that are left one by one.
func shares(amount int64, weights []number) (result []number) {
	total := new(big.Rat)
	for _, weight := range weights {
		if weight.exact.Sign() < 0 {
			panic(otherFailure)
		}
		total.Add(total, weight.exact)
	}
	if total.Sign() == 0 {
		panic(otherFailure)
	}
	var lost []*big.Rat
	left, unit := amount, int64(big.NewInt(amount).Sign())
	for _, weight := range weights {
		due := new(big.Rat).Mul(big.NewRat(amount, 1), new(big.Rat).Quo(weight.exact, total))
		share := rounded("trunc", number{exact: due})
		result, lost, left = append(result, share), append(lost, due.Abs(due.Sub(due, share.exact))), left-share.int64()
	}
	for ; left != 0; left -= unit {
		i := slices.Index(lost, slices.MaxFunc(lost, (*big.Rat).Cmp))
		result[i], lost[i] = whole(result[i].int64()+unit), new(big.Rat)
	}
	return result
}

// fromList returns an integer that depends on a random list, most often on all its values and their order.
func (g *generator) fromList(depth int) numeric {
	list := g.integerList(depth)
	if weights := list; g.IntN(8) == 0 {
		list = exprOf(func(s *state) []number { amount := int64(s.I32); return shares(amount, weights.eval(s)) }, "allocate(f.I32, %s, 0)", weights)
	}
	digest := numericOf(integer, func(s *state) number {
		var mixed int64
		for _, n := range list.eval(s) {
			mixed = mixed%1000003*31 + n.int64()%1009
		}
		return whole(mixed)
	}, "(last([mixed %% 1000003 * 31 + n %% 1009 for n in %s with mixed = 0]) ?? 0)", list)
	return pick(g, digest, digest, digest,
		numericOf(integer, func(s *state) number { return part(list.eval(s), 0, 1)[0] }, "first(%s)", list),
		numericOf(integer, func(s *state) number { all := list.eval(s); return part(all, len(all)-1, len(all))[0] }, "last(%s)", list),
	)
}

// edited returns the text x with a part cut out, replaced or added.
func (g *generator) edited(x expr[string]) expr[string] {
	n := g.IntN(6)
	characters := func(s *state) []string { return strings.Split(x.eval(s), "") }
	fill := func(text string) string { return string([]rune("é-é-é-")[:max(n-len([]rune(text)), 0)]) }
	replaced := func(s *state) (text string) {
		for _, c := range characters(s) {
			if c == "a" {
				c = "<>"
			}
			text += c
		}
		return text
	}
	return pick(g,
		exprOf(func(s *state) string { return strings.Join(part(characters(s), n/4, n/2), "") }, "%s[%d..<%d]", x, n/4, n/2),
		exprOf(func(s *state) string { text := x.eval(s); return fill(text) + text }, `padLeft(%s, %d, "é-")`, x, n),
		exprOf(func(s *state) string { text := x.eval(s); return text + fill(text) }, `padRight(%s, %d, "é-")`, x, n),
		exprOf(replaced, `replace(%s, "a", "<>")`, x),
		exprOf(replaced, `join(split(%s, "a"), "<>")`, x),
	)
}
