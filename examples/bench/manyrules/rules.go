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
	cells  string // in CSV, if it is a row of a table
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
		return condition{rules: "p." + list, golang: fmt.Sprintf("(p.%s == %s || p.%[1]s == %[3]s)", field, a, b), script: list}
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

const tableHeader = "p.Origin,p.Destination,p.Service,p.Grams,p.Fragile,then"

// rows returns count random rows of a table of six columns. Some leave the service or the fragility open.
func rows(count int) []condition {
	r := rand.New(rand.NewPCG(3, 3))
	list := make([]condition, count)
	for i := range list {
		origin, destination := fmt.Sprint("depot", r.IntN(depots)), fmt.Sprint("depot", r.IntN(depots))
		low := 1000 * r.IntN(maxGrams/1000)
		high := low + 1000*(1+r.IntN(20))
		tests := []condition{alike(fmt.Sprintf("Origin == %q", origin)), alike(fmt.Sprintf("Destination == %q", destination))}
		service, fragile := "-", "-"
		if r.IntN(2) == 0 {
			service = fmt.Sprint("service", r.IntN(services))
			tests = append(tests, alike(fmt.Sprintf("Service == %q", service)))
		}
		tests = append(tests, alike(fmt.Sprint("Grams > ", low)), alike(fmt.Sprint("Grams <= ", high)))
		if r.IntN(4) == 0 {
			fragile, tests = "yes", append(tests, alike("Fragile"))
		}
		list[i] = all(tests...)
		list[i].cells = fmt.Sprintf("%s,%s,%s,(%d..%d],%s", origin, destination, service, low, high, fragile)
	}
	return list
}

// alike returns the condition for a test such as "Grams > 5", which starts with a field of Parcel
// and which all engines write the same way.
func alike(test string) condition {
	return condition{rules: "p." + test, golang: "p." + test, script: test}
}

func all(tests ...condition) condition {
	var rules, golang, script []string
	for _, test := range tests {
		rules, golang, script = append(rules, test.rules), append(golang, test.golang), append(script, test.script)
	}
	return condition{rules: strings.Join(rules, " and "), golang: strings.Join(golang, " && "), script: strings.Join(script, " && ")}
}
