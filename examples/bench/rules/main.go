// Rules times generated rules beside hand-written Go, expr and cel-go, checks that they agree,
// and prints a Markdown table.
package main

//go:generate go run ./writeroutes
//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"testing"
	"time"
)

func main() {
	duration := flag.Duration("time", 100*time.Millisecond, "how long to run each engine in each of five rounds")
	flag.Parse()
	if err := report(os.Stdout, *duration); err != nil {
		log.Fatal(err)
	}
}

const (
	rounds = 5   // engines take turns, and each keeps its best, so that a busy moment favours none
	batch  = 256 // evaluations between two looks at the clock
)

func report(out io.Writer, duration time.Duration) error {
	orders := randomOrders()
	compileCEL, err := celCompiler(orders)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "| ns for one evaluation | rulegen | By hand | expr | cel-go | Time against by hand | Speed against the faster interpreter | Allocations |")
	fmt.Fprintln(out, "|---|--:|--:|--:|--:|--:|--:|--:|")
	all, speedUps := workloads(orders), 1.0
	for _, w := range all {
		withExpr, err := interpret(exprCompiler(orders), w.expr)
		if err != nil {
			return err
		}
		withCEL, err := interpret(compileCEL, w.cel)
		if err != nil {
			return err
		}
		ns, err := race(duration, 2, w.slack, w.generated, w.byHand, withExpr, withCEL)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		answers := make([]int64, batch)
		allocations := testing.AllocsPerRun(10, func() { w.generated(0, answers) }) / batch
		speedUp := min(ns[2], ns[3]) / ns[0]
		speedUps *= speedUp
		fmt.Fprintf(out, "| %s | %.1f | %.1f | %.0f | %.0f | %.2f× | %.0f× | %g |\n", w.name, ns[0], ns[1], ns[2], ns[3], ns[0]/ns[1], speedUp, allocations)
	}
	fmt.Fprintf(out, "| Geomean | | | | | | %.0f× | |\n", math.Pow(speedUps, 1/float64(len(all))))
	err = reportInvoice(out, duration)
	if err != nil {
		return err
	}
	err = reportLists(out, duration)
	if err != nil {
		return err
	}
	err = reportEvents(out, duration)
	if err != nil {
		return err
	}
	return reportFloats(out, duration)
}

// race returns the nanoseconds that each engine takes for an order, and compares its answers with
// those of engines[0]. The first exact engines must agree exactly, and the rest to within slack.
func race(duration time.Duration, exact int, slack int64, engines ...engine) ([]float64, error) {
	want := make([]int64, inputs)
	if err := engines[0](0, want); err != nil {
		return nil, err
	}
	best := make([]float64, len(engines))
	for round := range rounds {
		for i, run := range engines {
			ns, answers, err := measure(run, duration)
			if err != nil {
				return nil, err
			}
			for order, got := range answers {
				if off := max(got-want[order], want[order]-got); off > slack || off > 0 && i < exact {
					return nil, fmt.Errorf("engine %d answers %d for order %d, not %d", i, got, order, want[order])
				}
			}
			if round == 0 || ns < best[i] {
				best[i] = ns
			}
		}
	}
	return best, nil
}

// measure calls run on the orders, over and over, for at least duration. It returns the nanoseconds
// per order, and the answers for the orders that it reached.
func measure(run engine, duration time.Duration) (ns float64, answers []int64, err error) {
	answers = make([]int64, inputs)
	done, began := 0, time.Now()
	for ; done == 0 || time.Since(began) < duration; done += batch {
		start := done % inputs
		if err := run(start, answers[start:start+batch]); err != nil {
			return 0, nil, err
		}
	}
	return float64(time.Since(began)) / float64(done), answers[:min(done, inputs)], nil
}
