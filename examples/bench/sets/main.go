// Sets measures which patterns of a set match each of many texts, and prints the results
// as Markdown. From examples/bench:
//
//	go run -tags hyperscan ./sets
//
// With -streams it measures MatchesReader instead.
// The hyperscan tag adds Hyperscan, and needs cgo and Debian's libhyperscan-dev.
package main

//go:generate go run ./writesets
//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rulegen/rulegen/examples/bench/regex/corpus"
	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/matching"
)

type workload struct {
	name  string
	set   *matching.Set
	texts []string
}

// A job prepares texts for one engine. The function that it returns, which is what gets timed,
// counts the patterns that match each text and returns the total.
type job func(texts []string) func() int

// peer compiles patterns with Hyperscan. It is nil without the build tag hyperscan.
var peer func(patterns []string) (job, error)

func workloads(textBytes, lineCount int) []workload {
	files := func(text string) (files []string) {
		for lines := range slices.Chunk(strings.SplitAfter(text, "\n"), 128) {
			files = append(files, strings.Join(lines, ""))
		}
		return files
	}
	// As in real input, few texts match. The last one of each list does, so that every count is tested.
	// To that end, ending appends to texts the first pattern of set that is plain text.
	ending := func(texts []string, set rulegen.RegexSet) []string {
		for i := 0; ; i++ {
			if text := strings.TrimPrefix(set.Regex(i).String(), "(?i)"); regexp.QuoteMeta(text) == text {
				return append(texts, text)
			}
		}
	}
	return []workload{
		{"crawlers' names, on short lines", crawlers, ending(corpus.UserAgents(lineCount), crawlers)},
		{"long words, in prose", words, ending(files(corpus.English(textBytes)), words)},
		{"keys, in source files", secrets, append(files(source(textBytes)), strings.Repeat("0a", 20))},
		{"a few keys, in source files", keys, ending(files(source(textBytes)), keys)},
		{"case-insensitive list, on log lines", blocked, ending(corpus.LogLines(lineCount), blocked)},
		{"few literals, in log files", shapes, files(corpus.Log(textBytes))},
		{"anchored, on short lines", validators, slices.Concat(corpus.Slugs(lineCount/2), corpus.Phones(lineCount/2))},
	}
}

// source returns about size bytes of text like Go code, with the odd checksum in hexadecimal.
func source(size int) string {
	lines := []string{
		"\n// %[1]s returns the %[2]s of the %[3]s.\nfunc (s *server) %[1]s(%[2]s string) error {\n", "\tif err := s.%s(%s, %s); err != nil {\n\t\treturn err\n\t}\n",
		"\tfor key, %s := range s.%s {\n\t\t%s[key]++\n\t}\n", "\t%s := %s.%s(0x1f, 1024)\n", "\t\t{%q, %q, %q},\n}\n",
	}
	r := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for names := range slices.Chunk(regexp.MustCompile(`[a-z]{3,}`).FindAllString(corpus.English(size), -1), 3) {
		if text.Len() >= size || len(names) < 3 {
			break
		}
		fmt.Fprintf(&text, lines[r.IntN(len(lines))], names[0], names[1], names[2])
		if r.IntN(100) == 0 {
			fmt.Fprintf(&text, "\tsum := \"%016x%016x\"\n", r.Uint64(), r.Uint64())
		}
	}
	return text.String()
}

func main() {
	log.SetFlags(0)
	streams := flag.Bool("streams", false, "measure MatchesReader on long texts")
	if flag.Parse(); *streams {
		printStreams()
		return
	}
	fmt.Println("| Set | Patterns | rulegen's speed | Times a loop over `regexp` | Times Hyperscan | The same, through an interface |\n|---|--:|--:|--:|--:|--:|")
	for _, w := range workloads(1<<20, 1<<16) {
		row, err := w.measure(200 * time.Millisecond)
		if err != nil {
			log.Fatalf("%s: %v", w.name, err)
		}
		fmt.Println(row)
	}
}

// measure times the engines on w, and returns a row of the table of results. It fails if their
// counts of matching patterns differ.
func (w workload) measure(budget time.Duration) (string, error) {
	var patterns []string
	var compiled []*regexp.Regexp
	for i := range w.set.Len() {
		patterns = append(patterns, w.set.Regex(i).String())
		compiled = append(compiled, regexp.MustCompile(patterns[i]))
	}
	ours := eachText(func(text string) (count int) {
		for range w.set.Which(text) {
			count++
		}
		return count
	})
	loop := eachText(func(text string) (count int) {
		for _, re := range compiled {
			if re.MatchString(text) {
				count++
			}
		}
		return count
	})
	// The loop is too slow for all the texts.
	var sample []string
	for i := len(w.texts) - 1; i >= 0; i -= 64 {
		sample = append(sample, w.texts[i])
	}
	loopSpeed, want := speed(loop, sample, 0)
	if got := ours(sample)(); got != want || want == 0 {
		return "", fmt.Errorf("generated code counts %d, and regexp %d", got, want)
	}
	ourSpeed, count := speed(ours, w.texts, budget)
	indirectSpeed, _ := speed(throughInterface(w.set), w.texts, budget)
	overPeer := "not measured | not measured"
	if peer != nil {
		theirs, err := peer(patterns)
		if err != nil {
			return "", err
		}
		peerSpeed, peerCount := speed(theirs, w.texts, budget)
		if peerCount != count {
			return "", fmt.Errorf("generated code counts %d, and Hyperscan %d", count, peerCount)
		}
		overPeer = fmt.Sprintf("%.1f | %.1f", ourSpeed/peerSpeed, indirectSpeed/peerSpeed)
	}
	return fmt.Sprintf("| %s | %d | %.0f MB/s | %.0f | %s |", w.name, len(patterns), ourSpeed/1e6, ourSpeed/loopSpeed, overPeer), nil
}

// throughInterface is the job of a program that holds a set in an interface, where each loop allocates.
//
//go:noinline
func throughInterface(set rulegen.RegexSet) job {
	return eachText(func(text string) (count int) {
		for range set.Which(text) {
			count++
		}
		return count
	})
}

func eachText(count func(text string) int) job {
	return func(texts []string) func() int {
		return func() (total int) {
			for _, text := range texts {
				total += count(text)
			}
			return total
		}
	}
}

// speed returns the bytes a second of the best round within budget, and the job's count.
func speed(j job, texts []string, budget time.Duration) (best float64, count int) {
	run, size := j(texts), len(strings.Join(texts, ""))
	for began := time.Now(); best == 0 || time.Since(began) < budget; {
		start := time.Now()
		count = run()
		best = max(best, float64(size)/max(time.Since(start), 1).Seconds())
	}
	return best, count
}
