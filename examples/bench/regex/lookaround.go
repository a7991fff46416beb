package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rulegen/rulegen/examples/bench/regex/corpus"
)

// lookaroundWorkloads is like workloads, for patterns that regexp refuses.
func lookaroundWorkloads(textBytes, lines int) []workload {
	english, log := []string{corpus.English(textBytes)}, []string{corpus.Log(textBytes)}
	return []workload{
		{"a tokenizer's pieces", tokenPieces, countMatches, english},
		{"first words of sentences", sentenceStarts, countMatches, english},
		{"words before a comma", beforeComma, countMatches, english},
		{"all but common words", uncommonWords, countMatches, english},
		{"Russian words of four letters", fourLetters, countMatches, []string{corpus.RussianAndChinese(textBytes)}},
		{"values of one key", durations, countMatches, log},
		{"numbers that stand alone", wholeNumbers, countMatches, log},
		{"keys of slow requests", keysOfFailures, countMatches, log},

		{"slug with a double vowel and a hyphen", mixedSlug, countLines, corpus.Slugs(lines)},
		{"browser, and no crawler", noCrawler, countLines, corpus.UserAgents(lines)},
		{"last segment of a path", lastSegment, sumGroupBytes, corpus.Paths(lines)},
		{"fields of a log line", logFields, sumGroupBytes, corpus.LogLines(lines)},
	}
}

// lookaroundTables times the engines that have lookaround on each of all, for about budget, and
// returns Markdown tables of how many times faster rulegen is than each of the others. It fails if
// the engines' answers differ.
func lookaroundTables(all []workload, budget time.Duration) (tables string, err error) {
	peers := append([]engine{engines[regexp2Engine]}, cgoEngines...)
	var rows []row
	for _, w := range all {
		r := row{w, make([]result, ours+1+len(peers))}
		var want int
		for i, e := range slices.Insert(slices.Clone(peers), 0, engines[ours]) {
			best, got, err := e.time(w, budget)
			if i == 0 {
				want = got
			}
			if err != nil {
				return "", fmt.Errorf("%s, %s: %w", w.name, e.name, err)
			}
			if got != want || got == 0 {
				return "", fmt.Errorf("%s: generated code counts %d, and %s %d; they must agree, and find something", w.name, want, e.name, got)
			}
			r.results[ours+i].best = best
		}
		rows = append(rows, r)
	}
	for _, s := range sections(rows) {
		tables += s.lookaroundTable(peers) + "\n"
	}
	return tables, nil
}

// lookaroundTable returns the Markdown table for s, whose rows hold the results of peers right
// after that of rulegen.
func (s section) lookaroundTable(peers []engine) string {
	head, means := []string{s.title, "rulegen's speed"}, []string{"**Geometric mean**", ""}
	lines := make([][]string, len(s.rows))
	for i, r := range s.rows {
		lines[i] = []string{r.name, r.absoluteSpeed()}
	}
	for n, peer := range peers {
		logs := 0.0
		for i, r := range s.rows {
			gain := float64(r.results[ours+1+n].best) / float64(r.results[ours].best)
			lines[i], logs = append(lines[i], ratio(gain)), logs+math.Log(gain)
		}
		head, means = append(head, "times "+peer.name), append(means, ratio(math.Exp(logs/float64(len(s.rows)))))
	}
	table := tableHead(head...)
	for _, cells := range append(lines, means) {
		table += tableLine(cells...)
	}
	return table
}
