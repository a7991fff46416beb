package main

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"time"
)

// A result is one engine's best time on one workload, or why it has none.
type result struct {
	best    time.Duration
	problem string
}

// A row holds a result for each of engines.
type row struct {
	workload
	results []result
}

// A peer that is this many times slower than regexp on a sample is not given the
// whole input, on which a quadratic search would take minutes.
const tooSlow = 25

// measure times each engine on w for about budget, and checks its answer against regexp's. A wrong
// answer from rulegen is an error. If another engine is wrong or too slow, or any refuses the
// pattern, the row records that.
func measure(w workload, budget time.Duration) (row, error) {
	r := row{w, make([]result, len(engines))}
	sample := w.sample()
	plainSample, _, err := engines[baseline].time(sample, 0)
	if err != nil {
		return r, fmt.Errorf("%s: %w", w.name, err)
	}
	// The floor keeps an engine's first use, or a pause, from counting as slowness.
	sampleLimit := max(tooSlow*plainSample, 50*time.Millisecond)
	want := 0
	for i, e := range engines {
		if i > ours {
			if took, _, _ := e.time(sample, 0); took > sampleLimit {
				r.results[i].problem = "too slow"
				continue
			}
		}
		best, got, err := e.time(w, budget)
		if i == baseline {
			want = got
		}
		switch {
		case want == 0:
			return r, fmt.Errorf("%s: the input has no match, so the count checks nothing", w.name)
		case err != nil:
			r.results[i].problem = "refused"
		case got == want:
			r.results[i].best = best
		case i == ours:
			return r, fmt.Errorf("%s: generated code counts %d, and regexp %d", w.name, got, want)
		default:
			r.results[i].problem = "wrong count"
		}
	}
	return r, nil
}

// sample returns w with about a sixteenth of its input, in whole lines.
func (w workload) sample() workload {
	if text := w.pieces[0]; w.isLong() {
		w.pieces = []string{text[:strings.LastIndexByte(text[:len(text)/16], '\n')+1]}
	} else {
		w.pieces = w.pieces[:len(w.pieces)/16+1]
	}
	return w
}

// time repeats the workload until budget is spent. The first round may fill an
// engine's caches, so there is a second unless the first was very slow.
func (e engine) time(w workload, budget time.Duration) (best time.Duration, answer int, err error) {
	run, err := e.prepare(w)
	if err != nil {
		return 0, 0, err
	}
	runtime.GC()
	best = math.MaxInt64
	for round, spent := 0, time.Duration(0); round == 0 || spent < budget || round == 1 && spent < 5*budget; round++ {
		start := time.Now()
		answer = run()
		took := max(time.Since(start), 1)
		best, spent = min(best, took), spent+took
	}
	return best, answer, nil
}

// speedUp returns how many times faster than regexp engines[engine] was, or 0 if it has no valid
// time.
func (r row) speedUp(engine int) float64 {
	if r.results[engine].problem != "" {
		return 0
	}
	return float64(r.results[baseline].best) / float64(r.results[engine].best)
}

// fastest returns the engine with the best time.
func (r row) fastest() int {
	best := baseline
	for i := range engines {
		if r.speedUp(i) > r.speedUp(best) {
			best = i
		}
	}
	return best
}

// A section is the rows that share a geometric mean.
type section struct {
	title string
	rows  []row
}

func sections(rows []row) []section {
	long, short := section{title: "Long text"}, section{title: "Short lines"}
	for _, r := range rows {
		if r.isLong() {
			long.rows = append(long.rows, r)
		} else {
			short.rows = append(short.rows, r)
		}
	}
	return []section{long, short}
}

// geomean returns the geometric mean of the speed-ups of engines[engine] over regexp, in the rows
// where it has a valid time, and the number of those rows.
func (s section) geomean(engine int) (mean float64, valid int) {
	logs := 0.0
	for _, r := range s.rows {
		if ratio := r.speedUp(engine); ratio > 0 {
			logs += math.Log(ratio)
			valid++
		}
	}
	if valid == 0 {
		return 0, 0
	}
	return math.Exp(logs / float64(valid)), valid
}
