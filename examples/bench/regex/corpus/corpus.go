// Package corpus makes the benchmark's inputs. They are random, so that no
// branch predictor can learn them, and seeded, so that every run gets the same.
package corpus

import (
	"math"
	"math/rand/v2"
	"strings"
)

type source struct{ *rand.Rand }

func newSource() source { return source{rand.New(rand.NewPCG(2, 5))} }

func (r source) oneIn(n int) bool { return r.IntN(n) == 0 }

func (r source) between(least, most int) int { return least + r.IntN(most-least+1) }

func (r source) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

// word returns a random word of vocabulary. Earlier words are likelier, roughly by Zipf's law.
func (r source) word(vocabulary []string) string {
	const flatten = 3
	rank := flatten*math.Pow(float64(len(vocabulary)+flatten)/flatten, r.Float64()) - flatten
	return vocabulary[min(int(rank), len(vocabulary)-1)]
}

// join calls part a random number of times, between least and most, and joins the results with
// separator.
func (r source) join(least, most int, separator string, part func() string) string {
	parts := make([]string, r.between(least, most))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

// text repeats piece until there are at least size bytes.
func text(size int, piece func(source) string) string {
	var b strings.Builder
	for r := newSource(); b.Len() < size; {
		b.WriteString(piece(r))
	}
	return b.String()
}

// lines returns count results of line, one in eight with a typing mistake.
func lines(count int, line func(source) string) []string {
	r, all := newSource(), make([]string, count)
	for i := range all {
		all[i] = line(r)
		if r.oneIn(8) && all[i] != "" {
			at := r.IntN(len(all[i]))
			all[i] = all[i][:at] + r.pick("", " ", "_", "X", "--") + all[i][at+1:]
		}
	}
	return all
}
