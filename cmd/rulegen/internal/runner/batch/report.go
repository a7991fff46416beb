package batch

import (
	"fmt"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
)

// counted returns a phrase such as "1 rule" or "2 rules".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func printCoverage(printer *driver.Printer, c *Coverage) {
	if printer.JSON {
		printer.PrintJSON(c)
		return
	}
	most, rules, never := 0, 0, c.Never()
	for _, count := range c.Counts {
		most = max(most, count.Fired)
	}
	for _, count := range c.Counts {
		if count.Fired > 0 {
			fmt.Fprintf(printer.Out, "%*d  %v\n", max(len(fmt.Sprint(most)), len("never")), count.Fired, count.Rule)
		}
		if !count.Otherwise {
			rules++
		}
	}
	for _, rule := range never {
		fmt.Fprintf(printer.Out, "%*s  %v\n", len(fmt.Sprint(most)), "never", rule)
	}
	fmt.Fprintf(printer.Out, "%d of %s fired on %s", rules-len(never), counted(rules, "rule"), counted(c.Inputs, "input"))
	if c.Failed > 0 {
		fmt.Fprintf(printer.Out, ", of which %d failed", c.Failed)
	}
	fmt.Fprintln(printer.Out)
}
