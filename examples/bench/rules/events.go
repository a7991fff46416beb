package main

import (
	"encoding/json"
	"fmt"
	"io"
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
	fmt.Fprintln(out, "\n| ns for one evaluation on a map | rulegen | expr | Speed against it | Allocations |\n|---|--:|--:|--:|--:|")
	for _, w := range []struct {
		name, expr string
		generated  func(map[string]any) (bool, error)
	}{
		{"Three comparisons", `amount > 250.5 and channel in ["web", "app"] and customer.age < 30`, Suspect},
		{"Prices of a list", `any(lines, .price * .quantity > 500)`, Basket},
	} {
		program, err := expr.Compile(w.expr, expr.Env(events[0]))
		if err != nil {
			return err
		}
		var machine vm.VM
		generated := onEvents(events, w.generated)
		ns, err := race(duration, 2, 0, generated, onEvents(events, func(event map[string]any) (bool, error) {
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
