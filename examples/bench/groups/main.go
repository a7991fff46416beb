// Groups measures the groups of a set's match beside those of a declared regex, and a lexer on
// LongestAt beside one on At. It prints the results as Markdown. From examples/bench:
//
//	go run ./groups
package main

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/rulegen/rulegen/examples/bench/regex/corpus"
	rulegen "github.com/rulegen/rulegen/runtime"
)

func main() {
	log.SetFlags(0)
	if err := report(os.Stdout, 1<<16, 9); err != nil {
		log.Fatal(err)
	}
}

// A workload is a pattern of the set shapes, as a declared regex, with lines to find it in.
type workload struct {
	declared rulegen.Regex
	lines    []string
}

// workloads returns one workload of count lines for each pattern of shapes, in their order.
func workloads(count int) []workload {
	r := rand.New(rand.NewPCG(1, 1))
	made := func(line func(word string) string) (lines []string) {
		for _, slug := range corpus.Slugs(count) {
			lines = append(lines, line(slug))
		}
		return lines
	}
	return []workload{
		{timestamp, corpus.Timestamps(count)},
		{pair, corpus.LogLines(count)},
		{address, corpus.URLs(count)},
		{request, corpus.AccessLines(count)},
		{browser, corpus.UserAgents(count)},
		{key, made(func(string) string { return fmt.Sprintf("shop_live_%016x%08x", r.Uint64(), r.Uint32()) })},
		{password, made(func(word string) string { return fmt.Sprintf(`%.12s_password = "%x"`, word, r.Uint64()) })},
		{file, corpus.Paths(count)},
		{quoted, corpus.AccessLines(count)},
		{price, made(func(string) string { return fmt.Sprintf("$%d.%02d", r.IntN(2000), r.IntN(100)) })},
		{call, strings.Split(source(count), "\n")},
	}
}

// report writes the tables of results to out. Each figure is the best of rounds, on count lines.
func report(out io.Writer, count, rounds int) error {
	fmt.Fprintln(out, "| Pattern | In a set, ns | Declared, ns | Ratio |\n|---|--:|--:|--:|")
	for pattern, w := range workloads(count) {
		inSet, declared, err := w.measure(pattern, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", shapes.Name(pattern), err)
		}
		fmt.Fprintf(out, "| %s | %.0f | %.0f | %.1f |\n", shapes.Name(pattern), inSet, declared, inSet/declared)
	}
	longest, first, err := measureLexers(source(count/8), rounds)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\nA token takes %.1f ns with `LongestAt`, and %.1f ns with `At`.\n", longest, first)
	return nil
}

// measure returns the nanoseconds that the groups of one match take in the set and in the declared
// regex. It fails if the two disagree.
func (w workload) measure(pattern, rounds int) (inSet, declared float64, err error) {
	// Each text is cut so that its match is at the front, which leaves the declared regex nothing to
	// search through. Only a lookbehind keeps the text before.
	var texts []string
	var starts []int
	for _, line := range w.lines {
		span := w.declared.FindStringIndex(line)
		if span == nil {
			continue
		}
		if rest := w.declared.FindStringIndex(line[span[0]:]); rest != nil && rest[0] == 0 {
			line, span = line[span[0]:], rest
		}
		texts, starts = append(texts, line), append(starts, span[0])
		if got, want := shapes.AppendGroups(nil, line, pattern, span[0]), w.declared.AppendGroups(nil, line); !slices.Equal(got, want) {
			return 0, 0, fmt.Errorf("the groups in %q are %v in the set, and %v in the regex", line, got, want)
		}
	}
	if len(texts) == 0 {
		return 0, 0, fmt.Errorf("none of %d lines matches", len(w.lines))
	}
	groups := make([]int, 0, 32)
	inSet, declared = race(rounds, len(texts), func() {
		for i, text := range texts {
			groups = shapes.AppendGroups(groups[:0], text, pattern, starts[i])
		}
	}, func() {
		for _, text := range texts {
			groups = w.declared.AppendGroups(groups[:0], text)
		}
	})
	return inSet, declared, nil
}

// source returns text like Go code, in count pieces.
func source(count int) string {
	var text strings.Builder
	r := rand.New(rand.NewPCG(2, 2))
	lines := []string{
		"// %[1]s returns item %[2]d.\nfunc %[1]s() error {\n", "\tif err := %s(%d); err != nil {\n\t\treturn err\n\t}\n",
		"\tfor key := range %s[%d] {\n\t\tformats[key]++\n\t}\n", "\tprint(%q, %d.5)\n}\n",
	}
	for _, slug := range corpus.Slugs(count) {
		fmt.Fprintf(&text, lines[r.IntN(len(lines))], strings.ReplaceAll(slug, "-", "_"), r.IntN(1000))
	}
	return text.String()
}

// measureLexers returns the nanoseconds that one token of text takes with LongestAt and with At.
// It fails if their tokens differ.
func measureLexers(text string, rounds int) (longest, first float64, err error) {
	count := 0
	for offset := 0; offset < len(text); count++ {
		kind, end, ok := longestTokens.LongestAt(text, offset)
		if firstKind, firstEnd, _ := firstTokens.At(text, offset); !ok || kind != firstKind || end != firstEnd {
			return 0, 0, fmt.Errorf("the lexers fail or disagree at %.20q", text[offset:])
		}
		offset = end
	}
	longest, first = race(rounds, count, func() {
		for offset := 0; offset < len(text); {
			_, offset, _ = longestTokens.LongestAt(text, offset)
		}
	}, func() {
		for offset := 0; offset < len(text); {
			_, offset, _ = firstTokens.At(text, offset)
		}
	})
	return longest, first, nil
}

// race runs a and b in turns, so that a busy moment slows both. Each does count operations, and race
// returns the nanoseconds of one operation in their best rounds.
func race(rounds, count int, a, b func()) (bestA, bestB float64) {
	timed := func(run func()) float64 {
		start := time.Now()
		run()
		return float64(time.Since(start)) / float64(count)
	}
	bestA, bestB = math.Inf(1), math.Inf(1)
	for range rounds {
		bestA, bestB = min(bestA, timed(a)), min(bestB, timed(b))
	}
	return bestA, bestB
}
