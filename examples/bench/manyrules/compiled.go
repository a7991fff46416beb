package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed shared.go
var sharedSource string

const mainSource = `package main

import (
	"encoding/json"
	"os"
)

func main() {
	list := parcels()
	json.NewEncoder(os.Stdout).Encode([]Measurement{
		measure(func(i int) int { lane, _ := Route(&list[i]); return lane }, len(list), %d),
		measure(func(i int) int { return chain(&list[i]) }, len(list), %[1]d),
	})
}
`

// measureCompiled builds the rules and their if-chain as a program in dir, and runs it.
// The Go for 10,000 rules is megabytes, so it is made here and not kept.
func measureCompiled(dir, generator string, rules []condition, round time.Duration) ([]Measurement, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	set, table := ruleSet(rules)
	for name, content := range map[string]string{
		"go.mod":      "module example.com/route\n\ngo 1.24\n",
		"main.go":     fmt.Sprintf(mainSource, round),
		"shared.go":   sharedSource,
		"route.rules": set,
		"route.csv":   table,
		"chain.go":    ifChain(rules),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			return nil, err
		}
	}
	if _, err := run(dir, generator); err != nil {
		return nil, err
	}
	output, err := run(dir, "go", "run", ".")
	if err != nil {
		return nil, err
	}
	var measurements []Measurement
	err = json.Unmarshal(output, &measurements)
	return measurements, err
}

func run(dir, name string, args ...string) ([]byte, error) {
	var complaints strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, &complaints)
	}
	return output, nil
}

func ruleSet(rules []condition) (set, table string) {
	var text, rows strings.Builder
	for i, rule := range rules {
		fmt.Fprintf(&text, "    when %s then %d\n", rule.rules, i)
		fmt.Fprintf(&rows, "%s,%d\n", rule.cells, i)
	}
	body := text.String()
	if rules[0].cells != "" {
		body, table = "    table \"route.csv\"\n", tableHeader+"\n"+rows.String()
	}
	return "ruleset Route(p *Parcel) first int {\n" + body + "    otherwise -1\n}\n", table
}

// ifChain returns Go source for a function chain, which returns the index of the first of rules
// that holds, or -1. It starts a new function every 100 rules, as the Go compiler is slow on a very
// long one.
func ifChain(rules []condition) string {
	var text strings.Builder
	text.WriteString("package main\n\nfunc chain(p *Parcel) int {\n")
	for i, rule := range rules {
		if i > 0 && i%100 == 0 {
			fmt.Fprintf(&text, "return from%d(p)\n}\n\nfunc from%[1]d(p *Parcel) int {\n", i)
		}
		fmt.Fprintf(&text, "if %s { return %d }\n", rule.golang, i)
	}
	return text.String() + "return -1\n}\n"
}
