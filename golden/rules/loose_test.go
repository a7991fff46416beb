package rules

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// ownTypes are declared at the top of each random file.
const ownTypes = `type Code in ["a", "ab", "12"]  type Pair { n int64, s string, opt *int16 }`

const looseNumber = "f.Loose.n"

// held returns f.Loose[key] in the model, and panics with absent if that is missing or nil.
func held(s *state, key string) any {
	if s.Loose[key] == nil {
		panic(absent)
	}
	return s.Loose[key]
}

func heldAs[T any](x any) T {
	typed, ok := x.(T)
	if !ok {
		panic(otherFailure)
	}
	return typed
}

func heldNumber(x any) number {
	if _, isBool := x.(bool); isBool {
		panic(otherFailure)
	}
	return decimal(fmt.Sprint(x))
}

func looseSubject(*generator) subject {
	n := numericOf(fraction, func(s *state) number { return heldNumber(held(s, "n")) }, looseNumber)
	return subject{n, &unit{fractions.near, []thresholdTest{against, against, between, among}}}
}

// looseCondition returns a random condition on a value of type any, an IP address, the enumeration
// Code or the record Pair.
func (g *generator) looseCondition(depth int) expr[bool] {
	op, limit, text := pick(g, comparisons...), pick(g, "0", "3", "0.1", "19.99", "0.10000000000000000001"), pick(g, "a", "ab", "12")
	networks := []string{"10.0.0.0/8", "10.1.0.0/16", "192.0.2.128/25", "fd00::/8", "::/0"}
	g.Shuffle(len(networks), func(i, j int) { networks[i], networks[j] = networks[j], networks[i] })
	networks = networks[:1+g.IntN(3)]
	n := g.number(integer, depth)
	return pick(g,
		exprOf(func(s *state) bool { return compare(op, heldNumber(held(s, "n")), decimal(limit)) }, "(f.Loose.n %s %s)", op, limit),
		exprOf(func(s *state) bool { return compare(op, heldNumber(held(s, "n")), whole(s.I8)) }, "(f.Loose.n %s f.I8)", op),
		exprOf(func(s *state) bool {
			return compare(op, exactOp("*", heldNumber(held(s, "n")), whole(3)), decimal(limit))
		}, "(f.Loose.n * 3 %s %s)", op, limit),
		exprOf(func(s *state) bool { return heldAs[string](held(s, "s")) == text }, "(f.Loose.s == %q)", text),
		exprOf(func(s *state) bool { return s.Loose["n"] == nil }, "(f.Loose.n == nil)"),
		exprOf(func(s *state) bool {
			if s.Loose["inner"] == nil {
				return s.B
			}
			b := heldAs[map[string]any](s.Loose["inner"])["b"]
			return b == nil && s.B || b != nil && heldAs[bool](b)
		}, "(f.Loose.inner.b ?? f.B)"),
		exprOf(func(s *state) bool {
			addr, err := netip.ParseAddr(s.Addr)
			if err != nil {
				return slices.Contains(networks, s.Addr)
			}
			return slices.ContainsFunc(networks, func(network string) bool { return netip.MustParsePrefix(network).Contains(addr.Unmap()) })
		}, `(f.Addr in ["%s"])`, strings.Join(networks, `", "`)),
		exprOf(func(s *state) bool {
			if !slices.Contains([]string{"a", "ab", "12"}, s.S) {
				panic(otherFailure)
			}
			return ordered(op, strings.Compare(s.S, text))
		}, "(Code(f.S) %s %q)", op, text),
		exprOf(func(s *state) bool {
			return n.eval(s).int64() == int64(s.I8) && s.S == text && s.Opt == nil
		}, "(Pair({n: int(%s), s: f.S, opt: f.Opt}) == {n: f.I8, s: %q})", n, text),
	)
}
