package main

import (
	"fmt"
	"log"
	"strings"
	"time"
)

// streamPeer compiles patterns for Hyperscan's stream mode. It is nil without the build tag hyperscan.
var streamPeer func(patterns []string) (job, error)

// streamWorkloads returns the workloads with their texts joined into one. It leaves out the anchored
// set, which reads only the start of a text.
func streamWorkloads(textBytes, lineCount int) (joined []workload) {
	for _, w := range workloads(textBytes, lineCount) {
		if w.set != validators {
			joined = append(joined, workload{w.name, w.set, []string{strings.Join(w.texts, "\n")}})
		}
	}
	return append(joined, workload{"blocks of many lines, in source files", blocks, []string{source(textBytes) + "<secret>\n</secret>"}})
}

func printStreams() {
	fmt.Println("| Set | Matches in 1 MB | Speed of a stream | Times `Matches` | Times Hyperscan's stream mode |\n|---|--:|--:|--:|--:|")
	for _, w := range streamWorkloads(8<<20, 1<<17) {
		row, err := w.measureStream(200 * time.Millisecond)
		if err != nil {
			log.Fatalf("%s: %v", w.name, err)
		}
		fmt.Println(row)
	}
}

// measureStream times MatchesReader and Matches on w, and returns a row of the table of results. It
// fails if their counts of matches differ. Hyperscan reports every end of a match, so its count may be higher.
func (w workload) measureStream(budget time.Duration) (string, error) {
	wholeSpeed, want := speed(eachText(func(text string) (count int) {
		for range w.set.Matches(text) {
			count++
		}
		return count
	}), w.texts, budget)
	streamSpeed, got := speed(eachText(func(text string) (count int) {
		for _, err := range w.set.MatchesReader(strings.NewReader(text)) { // which asks for 64 KiB at a time
			if err != nil {
				return -1
			}
			count++
		}
		return count
	}), w.texts, budget)
	if got != want || want == 0 {
		return "", fmt.Errorf("the stream has %d matches, and the whole text %d", got, want)
	}
	overPeer := "not measured"
	if streamPeer != nil {
		var patterns []string
		for i := range w.set.Len() {
			patterns = append(patterns, w.set.Regex(i).String())
		}
		theirs, err := streamPeer(patterns)
		if err != nil {
			return "", err
		}
		peerSpeed, peerCount := speed(theirs, w.texts, budget)
		if peerCount < want {
			return "", fmt.Errorf("generated code counts %d, and Hyperscan only %d", want, peerCount)
		}
		overPeer = fmt.Sprintf("%.2f", streamSpeed/peerSpeed)
	}
	density := float64(want) * 1e6 / float64(len(w.texts[0]))
	return fmt.Sprintf("| %s | %.0f | %.0f MB/s | %.2f | %s |", w.name, density, streamSpeed/1e6, streamSpeed/wholeSpeed, overPeer), nil
}
