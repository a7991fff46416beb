package main

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/rulegen/rulegen/runtime/exact"
)

// randomLines returns lists of the given length, with 100,000 lines in all, so that the processor cannot learn one order.
func randomLines(length int) (lists [][]SaleLine) {
	r := rand.New(rand.NewPCG(3, 4))
	lines := make([]SaleLine, 100_000)
	for i := range lines {
		lines[i] = SaleLine{fmt.Sprintf("SKU-%06d", r.IntN(1e6)), fmt.Sprint("kind ", r.IntN(3+length/1000)), exact.Ratio(r.Int64N(50_000), 100), 1 + r.IntN(99)}
	}
	return slices.Collect(slices.Chunk(lines, length))
}

func dearestFirstByHand(lines []SaleLine) ([]SaleLine, error) {
	sorted := slices.Clone(lines)
	slices.SortStableFunc(sorted, func(a, b SaleLine) int {
		if sign := b.Net.Compare(a.Net); sign != 0 {
			return int(sign)
		}
		return cmp.Compare(a.Sku, b.Sku)
	})
	return sorted, nil
}

func byQuantityByHand(lines []SaleLine) ([]SaleLine, error) {
	sorted := slices.Clone(lines)
	slices.SortStableFunc(sorted, func(a, b SaleLine) int { return cmp.Compare(a.Quantity, b.Quantity) })
	return sorted, nil
}

func byKindByHand(lines []SaleLine) (map[string][]SaleLine, error) {
	groups := map[string][]SaleLine{}
	for _, line := range lines {
		groups[line.Kind] = append(groups[line.Kind], line)
	}
	return groups, nil
}

type monthByHand struct {
	number            int
	interest, balance decimal.Decimal
}

func scheduleByHand(balance, rate, payment decimal.Decimal, months int) []monthByHand {
	schedule := make([]monthByHand, months)
	for i := range schedule {
		interest := balance.Mul(rate).Round(2)
		balance = balance.Add(interest).Sub(payment)
		schedule[i] = monthByHand{i + 1, interest, balance}
	}
	return schedule
}

// bestTimes returns the least nanoseconds per call of each function, over rounds in which they take
// turns. Each call gets the number of calls before it in the round.
func bestTimes(duration time.Duration, callsPerLook int, functions ...func(call int)) []float64 {
	best := make([]float64, len(functions))
	for round := range rounds {
		for i, run := range functions {
			calls, began := 0, time.Now()
			for calls == 0 || time.Since(began) < duration {
				for range callsPerLook {
					run(calls)
					calls++
				}
			}
			if ns := float64(time.Since(began)) / float64(calls); round == 0 || ns < best[i] {
				best[i] = ns
			}
		}
	}
	return best
}

// reportOnLines checks that generated and byHand agree, and prints their times for short and for long lists.
func reportOnLines[Result any](out io.Writer, duration time.Duration, name string, generated, byHand func([]SaleLine) (Result, error)) error {
	for _, length := range []int{10, 100_000} {
		lists := randomLines(length)
		got, err := generated(lists[0])
		if want, _ := byHand(lists[0]); err != nil || !reflect.DeepEqual(got, want) {
			return fmt.Errorf("%s: the results for %d lines differ (error: %v)", name, length, err)
		}
		ns := bestTimes(duration, max(batch/length, 1),
			func(call int) { generated(lists[call%len(lists)]) },
			func(call int) { byHand(lists[call%len(lists)]) })
		fmt.Fprintf(out, "| %s, %d lines | %.2f | %.2f | %.2f |\n", name, length, ns[0]/1000, ns[1]/1000, ns[0]/ns[1])
	}
	return nil
}

// reportLists times sorting and grouping beside plain Go, and a schedule beside shopspring/decimal.
func reportLists(out io.Writer, duration time.Duration) error {
	fmt.Fprintln(out, "\n| µs for one list | rulegen | By hand | Ratio of times |\n|---|--:|--:|--:|")
	err := cmp.Or(
		reportOnLines(out, duration, "Sort by a decimal and text", DearestFirst, dearestFirstByHand),
		reportOnLines(out, duration, "Sort by an integer", ByQuantity, byQuantityByHand),
		reportOnLines(out, duration, "Group by text", ByKind, byKindByHand))
	if err != nil {
		return err
	}

	// Loans of 100,000 to 400,000 at 0.25% to 0.55% a month.
	const months = 360
	terms := func(loan int) (cents, rate, payment int64) {
		cents, rate = 10_000_000+int64(loan%1000)*30_011, 250+int64(loan%301)
		return cents, rate, cents * (rate + 130) / 100_000
	}
	generated := func(loan int) ([]Month, error) {
		cents, rate, payment := terms(loan)
		return Schedule(exact.Ratio(cents, 100), exact.Ratio(rate, 100_000), exact.Ratio(payment, 100), months)
	}
	byHand := func(loan int) []monthByHand {
		cents, rate, payment := terms(loan)
		return scheduleByHand(decimal.New(cents, -2), decimal.New(rate, -5), decimal.New(payment, -2), months)
	}
	for loan := range 20 {
		got, err := generated(loan)
		if err != nil || got[months-1].Balance.String() != byHand(loan)[months-1].balance.String() {
			return fmt.Errorf("the schedules of loan %d differ (error: %v)", loan, err)
		}
	}
	ns := bestTimes(duration, 1, func(loan int) { generated(loan) }, func(loan int) { byHand(loan) })
	fmt.Fprintf(out, "| Schedule of %d months | %.2f | %.2f | %.2f |\n", months, ns[0]/1000, ns[1]/1000, ns[0]/ns[1])
	return nil
}
