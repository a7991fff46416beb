package main

import (
	"fmt"
	"io"
	"math"
	"testing"
	"time"
)

// Line is an order whose money is kept in floats.
type Line struct {
	Price, Discount float64
	Quantity        int64
}

// net returns the line's total after its discount. It uses plain float64 arithmetic, which is quick
// and sometimes a cent off.
func (l *Line) net() float64 { return l.Price * float64(l.Quantity) * (1 - l.Discount) }

// reportFloats times rules on floats, whose results are those of decimal arithmetic, beside plain
// float Go.
func reportFloats(out io.Writer, duration time.Duration) error {
	lines := make([]Line, inputs)
	for i, o := range randomOrders() {
		lines[i] = Line{Price: float64(o.Cents) / 100, Discount: float64(o.Discount) / 100, Quantity: o.Quantity}
	}
	same := func(n int64) int64 { return n }
	cents := func(x float64) int64 { return int64(x * 100) }
	fmt.Fprintln(out, "\n| ns for one evaluation on floats | rulegen | Plain float Go | Time against it | Allocations |\n|---|--:|--:|--:|--:|")
	for _, w := range []workload{{
		name:      "Two comparisons",
		generated: onLines(lines, Heavy, bit),
		byHand:    onLines(lines, func(l *Line) (bool, error) { return l.Price >= 250.5 && l.Discount < 0.15, nil }, bit),
	}, {
		name:      "Price against a limit",
		generated: onLines(lines, Affordable, bit),
		byHand:    onLines(lines, func(l *Line) (bool, error) { return l.net() <= 1500, nil }, bit),
	}, {
		name:      "Price in whole cents",
		generated: onLines(lines, GrossCents, same),
		byHand:    onLines(lines, func(l *Line) (int64, error) { return int64(math.Round(l.net() * 1.19 * 100)), nil }, same),
	}, {
		name:      "Price as a float",
		generated: onLines(lines, Gross, cents),
		byHand:    onLines(lines, func(l *Line) (float64, error) { return l.net() * 1.19, nil }, cents),
	}, {
		name:      "Price as a float with two places",
		generated: onLines(lines, Payable, cents),
		byHand:    onLines(lines, func(l *Line) (float64, error) { return math.Round(l.net()*1.19*100) / 100, nil }, cents),
	}, {
		name:      "Price divided by a fact",
		generated: onLines(lines, ListPrice, cents),
		byHand:    onLines(lines, func(l *Line) (float64, error) { return l.Price * float64(l.Quantity) / (1 - l.Discount), nil }, cents),
	}, {
		name:      "Compound interest with two places",
		generated: onLines(lines, Compounded, cents),
		byHand: onLines(lines, func(l *Line) (float64, error) {
			return math.Round(l.Price*math.Pow(1+l.Discount, float64(l.Quantity))*100) / 100, nil
		}, cents),
	}, {
		name:      "Sum of four prices",
		generated: onLines(lines, Instalments, cents),
		byHand: onLines(lines, func(l *Line) (total float64, _ error) {
			for n := range 4 {
				total += l.Price*(1-l.Discount) + float64(n+1)*0.25
			}
			return total, nil
		}, cents),
	}} {
		ns, err := race(duration, 1, 2, w.generated, w.byHand)
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		answers := make([]int64, inputs)
		allocations := testing.AllocsPerRun(1, func() { w.generated(0, answers) }) / inputs
		fmt.Fprintf(out, "| %s | %.1f | %.1f | %.2f× | %g |\n", w.name, ns[0], ns[1], ns[0]/ns[1], allocations)
	}
	return nil
}

// onLines returns an engine that calls rule on elements of lines, and converts each result with
// number. It is never inlined, so that neither a generated rule nor a hand-written one is inlined
// into the loop.
//
//go:noinline
func onLines[T bool | int64 | float64](lines []Line, rule func(*Line) (T, error), number func(T) int64) engine {
	return func(start int, answers []int64) error {
		for i := range answers {
			result, err := rule(&lines[start+i])
			if err != nil {
				return err
			}
			answers[i] = number(result)
		}
		return nil
	}
}
