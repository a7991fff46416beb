package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
)

// reportEvents times rules on maps, as encoding/json gives them, beside expr on the same maps.
func reportEvents(out io.Writer, duration time.Duration) error {
	events := make([]map[string]any, inputs)
	for i, o := range randomOrders() {
		text := fmt.Appendf(nil, `{"amount": %[1]v, "channel": %q, "customer": {"age": %d}, "lines": [{"price": 9.99, "quantity": %d}, {"price": %[1]v, "quantity": 1}]}`,
			float64(o.Cents)/100, o.Channel, o.Age, o.Quantity)
		err := json.Unmarshal(text, &events[i])
		if err != nil {
			return err
		}
	}
	// All the maps take some 100 MB, so each is read from main memory. To model an event that was
	// just decoded and is still in the cache, cached repeats a few maps in an order too long for
	// the CPU to learn.
	const few = 256
	cached, r := make([]map[string]any, inputs), rand.New(rand.NewPCG(3, 4))
	for i := range cached {
		cached[i] = events[r.IntN(few)]
	}
	const suspect, basket = `amount > 250.5 and channel in ["web", "app"] and customer.age < 30`, `any(lines, .price * .quantity > 500)`
	fmt.Fprintln(out, "\n| ns for one evaluation on a map | rulegen | expr | Speed against it | Allocations |\n|---|--:|--:|--:|--:|")
	for _, w := range []struct {
		name, expr string
		generated  func(map[string]any) (bool, error)
		events     []map[string]any
	}{
		{"Three comparisons, in cache", suspect, Suspect, cached},
		{"Prices of a list, in cache", basket, Basket, cached},
		{"Three comparisons, from memory", suspect, Suspect, events},
		{"Prices of a list, from memory", basket, Basket, events},
	} {
		program, err := expr.Compile(w.expr, expr.Env(events[0]))
		if err != nil {
			return err
		}
		var machine vm.VM
		generated := onEvents(w.events, w.generated)
		ns, err := race(duration, 2, 0, generated, onEvents(w.events, func(event map[string]any) (bool, error) {
			result, err := machine.Run(program, event)
			return result == true, err
		}))
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		answers := make([]int64, batch)
		allocations := testing.AllocsPerRun(10, func() { generated(0, answers) }) / batch
		fmt.Fprintf(out, "| %s | %.0f | %.0f | %.1f× | %g |\n", w.name, ns[0], ns[1], ns[1]/ns[0], allocations)
	}
	return nil
}

func onEvents(events []map[string]any, rule func(map[string]any) (bool, error)) engine {
	return func(start int, answers []int64) error {
		for i := range answers {
			result, err := rule(events[start+i])
			if err != nil {
				return err
			}
			answers[i] = bit(result)
		}
		return nil
	}
}
