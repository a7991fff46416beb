// Manyrules measures a first-match rule set of 10 to 10,000 rules, and a decision table, beside a
// hand-written if-chain, expr and cel-go, and checks that all give the same answers.
//
//	go -C examples/bench run ./manyrules
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"
)

func main() {
	sets := [][]condition{conditions(10), conditions(100), conditions(1000), conditions(10_000), rows(10_000)}
	if err := report(os.Stdout, sets, 200*time.Millisecond); err != nil {
		log.Fatal(err)
	}
}

var engines = []string{"rulegen", "if-chain", "expr", "cel-go"}

// report writes a Markdown table with a row for each set of rules.
func report(out io.Writer, sets [][]condition, round time.Duration) error {
	scratch, err := os.MkdirTemp("", "manyrules")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	generator := filepath.Join(scratch, "rulegen.exe")
	if _, err := run(".", "go", "build", "-o", generator, "github.com/rulegen/rulegen/cmd/rulegen"); err != nil {
		return err
	}

	fmt.Fprint(out, "Nanoseconds for one evaluation.\n\n| Rules |")
	for _, engine := range engines {
		fmt.Fprintf(out, " %s |", engine)
	}
	fmt.Fprint(out, "\n|--:|--:|--:|--:|--:|\n")
	list := parcels()
	for _, rules := range sets {
		size := fmt.Sprint(len(rules))
		if rules[0].cells != "" {
			size += " in a table"
		}
		measurements, err := measureCompiled(filepath.Join(scratch, "route"), generator, rules, round)
		if err != nil {
			return err
		}
		for _, prepare := range []func([]condition, []Parcel) (func(int) int, error){withExpr, withCEL} {
			route, err := prepare(rules, list)
			if err != nil {
				return err
			}
			measurements = append(measurements, measure(route, len(list), round))
		}
		fmt.Fprintf(out, "| %s |", size)
		for i, m := range measurements {
			if !slices.Equal(m.Answers, measurements[0].Answers) {
				return fmt.Errorf("with %s rules, %s and %s give different answers", size, engines[0], engines[i])
			}
			fmt.Fprintf(out, " %.0f |", m.Nanoseconds)
		}
		fmt.Fprintln(out)
	}
	return nil
}
