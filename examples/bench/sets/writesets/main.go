// Writesets writes the benchmark's patterns, each set of a kind that programs have.
package main

import (
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/examples/bench/regex/corpus"
)

var random = rand.New(rand.NewPCG(6, 7))

func pick(choices ...string) string { return choices[random.IntN(len(choices))] }

func main() {
	// One word in 20 occurs in the texts. The others join the halves of two such words, and so
	// often nearly match.
	known := slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\b[a-z]{5,}\b`).FindAllString(corpus.English(1<<18), -1))))
	word := func() string {
		first, second := pick(known...), pick(known...)
		if random.IntN(20) == 0 {
			return first
		}
		return first[:3+random.IntN(3)] + second[len(second)/2:]
	}
	write("secrets.txt", 200, func() string {
		body := fmt.Sprintf("%s{%d}", pick(`[a-f0-9]`, `[A-Za-z0-9]`, `[\w-]`), 16+8*random.IntN(5))
		return pick(`(?i)[\w.-]{0,40}?`+word()+`[\w .-]{0,20}[=:]\s{0,3}"?(`+body+`)\b`, `\b`+word()[:3]+`_`+body+`\b`, word()+`-\d{4,10}-`+body)
	})
	write("words.txt", 1500, func() string {
		return fmt.Sprintf(pick(`%s`, `(?i)%s`, `\b%s\b`, `(?i)\b%ss?\b`, `%s\s+`+word(), `%s[-_]\d{2,4}`, `%s\.(?:com|net|org)`), word())
	})
	write("shapes.txt", 150, func() string { return `\b` + shape(`\d`, `\d`, `[A-Z]`, `[a-z]`, `[A-Z0-9]`, `[0-9a-f]`) + `\b` })
	write("validators.txt", 150, func() string {
		return `^` + shape(`\d`, `[a-z]`, `[a-z0-9]`, `\w`, `[a-z-]`) + pick("", "", `(?:-[a-z]+)*`, `(?:\.\d+)?`) + `$`
	})
}

// shape returns a random pattern of two to four repeated classes and their separators, such as
// \d{3}-[A-Z]+.
func shape(classes ...string) string {
	pattern := ""
	for part := range 2 + random.IntN(3) {
		if part > 0 {
			pattern += pick(`-`, `-`, `\.`, `[ -]?`, `/`, `:`, ``)
		}
		least := 1 + random.IntN(5)
		pattern += pick(classes...) + pick(fmt.Sprintf("{%d}", least+1), fmt.Sprintf("{%d,%d}", least, least+1+random.IntN(6)), "+")
	}
	return pattern
}

func write(file string, count int, pattern func() string) {
	patterns := map[string]bool{}
	for len(patterns) < count {
		patterns[pattern()] = true
	}
	if err := os.WriteFile(file, []byte(strings.Join(slices.Sorted(maps.Keys(patterns)), "\n")+"\n"), 0o666); err != nil {
		log.Fatal(err)
	}
}
