package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A condition is one rule's test, for each engine.
type condition struct {
	rules  string // the rules language, on a parameter p
	golang string
	script string // expr and CEL, on the fields as variables
}

// conditions returns count random rules. Each tests three or four fields, in any order.
func conditions(count int) []condition {
	r := rand.New(rand.NewPCG(2, 2))
	word := func(field, prefix string, values int) condition {
		first := r.IntN(values)
		a, b := fmt.Sprintf(`"%s%d"`, prefix, first), fmt.Sprintf(`"%s%d"`, prefix, (first+1+r.IntN(values-1))%values)
		if r.IntN(3) > 0 {
			return alike(field + " == " + a)
		}
		list := fmt.Sprintf("%s in [%s, %s]", field, a, b)
		return condition{"p." + list, fmt.Sprintf("(p.%s == %s || p.%[1]s == %[3]s)", field, a, b), list}
	}
	number := func(field string, limit int) condition {
		switch n := r.IntN(limit / 5); r.IntN(3) {
		case 0:
			return alike(fmt.Sprint(field, " <= ", n))
		case 1:
			return alike(fmt.Sprint(field, " > ", limit-n))
		default:
			low := r.IntN(limit - n)
			return all(alike(fmt.Sprint(field, " >= ", low)), alike(fmt.Sprint(field, " < ", low+n+1)))
		}
	}

	list := make([]condition, count)
	for i := range list {
		places := []condition{word("Origin", "depot", depots), word("Destination", "depot", depots), word("Sender", "sender", senders)}
		r.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
		tests := append(places[:2], []condition{number("Grams", maxGrams), number("Cents", maxCents)}[r.IntN(2)])
		switch r.IntN(4) {
		case 0:
			tests = append(tests, alike("Fragile"))
		case 1:
			tests = append(tests, word("Service", "service", services))
		}
		r.Shuffle(len(tests), func(i, j int) { tests[i], tests[j] = tests[j], tests[i] })
		list[i] = all(tests...)
	}
	return list
}

// alike is a test that starts with a field, and that all engines write the same way.
func alike(test string) condition { return condition{"p." + test, "p." + test, test} }

func all(tests ...condition) condition {
	var rules, golang, script []string
	for _, test := range tests {
		rules, golang, script = append(rules, test.rules), append(golang, test.golang), append(script, test.script)
	}
	return condition{strings.Join(rules, " and "), strings.Join(golang, " && "), strings.Join(script, " && ")}
}
