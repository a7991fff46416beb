package main

import (
	_ "embed"
	"regexp"
	"strconv"
	"strings"
)

// An engine evaluates a rule on consecutive orders, and stores the result for order start+i in
// answers[i].
type engine func(start int, answers []int64) error

// workload is one rule in each engine's form.
type workload struct {
	name              string
	generated, byHand engine
	expr, cel         []string
	// slack is how far an interpreter's answer may be off, since it computes money in floats.
	slack int64
}

//go:embed routes.rules
var routes string

func routeConditions() []string {
	var conditions []string
	for _, rule := range regexp.MustCompile(`when (.*) then`).FindAllStringSubmatch(routes, -1) {
		conditions = append(conditions, strings.ReplaceAll(rule[1], "o.", ""))
	}
	return conditions
}

func workloads(orders []Order) []workload {
	const eligible = `(Channel == "web" || Country == "C7") && (Cents >= 10000 || Age < 26)`
	return []workload{{
		name:      "Four comparisons",
		generated: test(orders, Eligible), byHand: test(orders, eligibleByHand),
		expr: []string{eligible}, cel: []string{eligible},
	}, {
		name:      "Prefix test",
		generated: test(orders, Current), byHand: test(orders, currentByHand),
		expr: []string{`Path startsWith "/api/v2/"`}, cel: []string{`Path.startsWith("/api/v2/")`},
	}, {
		name:      "Regex rule",
		generated: test(orders, Reachable), byHand: test(orders, reachableByHand),
		expr: []string{"Email matches " + strconv.Quote(emailPattern)}, cel: []string{"Email.matches(" + strconv.Quote(emailPattern) + ")"},
	}, {
		name:      "Price calculation",
		generated: compute(orders, Price), byHand: compute(orders, priceByHand),
		expr:  []string{`int(round(Cents * Quantity * (1 - Discount / 100) * 1.19)) + (Express ? 990 : 0)`},
		cel:   []string{`int(double(Cents * Quantity) * (1.0 - double(Discount) / 100.0) * 1.19 + 0.5) + (Express ? 990 : 0)`},
		slack: 1,
	}, {
		name:      "1,000 rules, first match",
		generated: compute(orders, Route), byHand: compute(orders, routeByHand),
		expr: routeConditions(), cel: routeConditions(),
	}}
}

// test and compute call generated and hand-written Go alike, through a function value.

func test(orders []Order, rule func(*Order) (bool, error)) engine {
	return func(start int, answers []int64) error {
		for i := range answers {
			holds, err := rule(&orders[start+i])
			if err != nil {
				return err
			}
			answers[i] = bit(holds)
		}
		return nil
	}
}

func compute(orders []Order, rule func(*Order) (int64, error)) engine {
	return func(start int, answers []int64) (err error) {
		for i := range answers {
			if answers[i], err = rule(&orders[start+i]); err != nil {
				return err
			}
		}
		return nil
	}
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
