// Checkout screens, scores and prices orders, and says which rules fired. It reads one JSON
// object a line from standard input:
//
//	cd examples/checkout
//	go run . < orders.jsonl
//
// The thresholds and the block list are in policy.json. To see them change with no rebuild, run
// it with no input, paste an order, edit that file, and paste the order again.
package main

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
)

func main() {
	path := flag.String("policy", "policy.json", "the `file` of thresholds and blocked countries, read again when it changes")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "usage: checkout [-policy file] < orders.jsonl")
		os.Exit(2)
	}
	if err := run(*path, os.Stdin, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "checkout:", err)
		os.Exit(1)
	}
}

// maxLine is the longest order, in bytes.
const maxLine = 1 << 20

// run writes a line to out for each order. A bad order is reported to log, and the rest still run.
func run(policyPath string, orders io.Reader, out, log io.Writer) error {
	file := &policyFile{path: policyPath}
	if _, err := file.reload(); err != nil {
		return err
	}
	lines := bufio.NewScanner(orders)
	lines.Buffer(nil, maxLine)
	number, failed := 1, 0
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if changed, err := file.reload(); err != nil {
			fmt.Fprintln(log, "keeping the last good policy:", err)
		} else if changed {
			fmt.Fprintln(log, "reloaded", policyPath)
		}
		verdict, err := judge(lines.Bytes(), file.policy)
		if err != nil {
			fmt.Fprintf(log, "line %d: %v\n", number, err)
			failed++
		} else if _, err := fmt.Fprintln(out, verdict); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	if failed > 0 {
		return fmt.Errorf("%d of the orders failed", failed)
	}
	return nil
}

func judge(line []byte, policy *Policy) (string, error) {
	var order Order
	if err := decode(line, &order); err != nil {
		return "", err
	}
	decision, reasons, err := ExplainScreen(&order, policy)
	if err != nil {
		return "", err
	}
	verdict := fmt.Sprintf("%s: %s%s", order.ID, decision, because(reasons))
	if decision == Deny {
		return verdict, nil
	}
	risk, signs, err := ExplainRisk(&order)
	if err != nil {
		return "", err
	}
	price, offers, err := ExplainPrice(&order, policy)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s, risk %d%s, price %s%s", verdict, risk, because(signs), price.Fixed(2), because(offers)), nil
}

func because(fired []rulegen.Fired) string {
	if len(fired) == 0 {
		return ""
	}
	var rules []string
	for _, rule := range fired {
		rules = append(rules, fmt.Sprintf("%s, %s:%d", rule.Rule, rule.File, rule.Line))
	}
	return " (" + strings.Join(rules, "; ") + ")"
}
