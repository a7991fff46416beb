// Writesets writes the benchmark's patterns, each set of a kind that programs have. The patterns are
// invented, but have the traits that decide the speed of published lists: a few very short entries
// among the long ones, words that the texts use too, and the odd pattern with no literal at all.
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

func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func main() {
	known := slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\b[a-z]{5,}\b`).FindAllString(corpus.English(1<<18), -1))))
	// name joins the halves of two words of the texts, and so often nearly matches.
	name := func() string {
		first, second := pick(known...), pick(known...)
		return first[:2+random.IntN(3)] + second[len(second)/2:]
	}
	write("crawlers.txt", 1000, func() string {
		switch n := random.IntN(100); {
		case n == 0:
			return strings.ToUpper(name()[:3]) + pick("", "/")
		case n == 1:
			return "^" + title(name())
		case n < 4:
			return pick(known...) + pick("bot", "Bot", "-crawler", "Spider") // some of these occur
		}
		return title(name()) + pick("", "", "", "/", "bot", "Bot", "Bot/", "-crawler", " Spider", `\.com`, " "+title(name()), "-"+name()+"-"+name())
	})
	write("words.txt", 2000, func() string {
		for {
			word := pick("", "", "un", "inter", "counter", "over", "micro") + name() + name() + pick("", "s", "ing", "ation", "ically", "ness")
			if len(word) >= 15 {
				return word
			}
		}
	})
	write("secrets.txt", 200, func() string {
		body := fmt.Sprintf("%s{%d}", pick(`[a-f0-9]`, `[A-Za-z0-9]`, `[\w-]`), 16+8*random.IntN(5))
		switch n := random.IntN(100); {
		case n == 0:
			return `\b[a-f0-9]{40}\b`
		case n < 5:
			return `\b` + name()[:1+random.IntN(2)] + pick(`\.`, `-`, `8`) + body + `\b`
		case n < 7:
			return `(?i)[\w.-]{0,40}?(?:key|token|` + pick(known...) + `)[\w .-]{0,20}[=:]\s{0,3}"?(` + body + `)\b`
		}
		return pick(`(?i)[\w.-]{0,40}?`+name()+`[\w .-]{0,20}[=:]\s{0,3}"?(`+body+`)\b`, `\b`+name()[:3]+`_`+body+`\b`, name()+`-\d{4,10}-`+body)
	})
	write("blocked.txt", 800, func() string {
		if random.IntN(10) == 0 {
			return "(?i)" + fmt.Sprintf(pick(`\b%ss?\b`, `%s\s+`+name(), `%s[-_]\d{2,4}`, `[a-z0-9-]*%s\.(?:com|net|org)`), name())
		}
		return "(?i)" + pick(`\.`, "/", "etc/", "var/log/", "", "") + name() + pick("", "", "/", `\.conf`, `\.log`, "/"+name())
	})
	write("shapes.txt", 150, func() string { return `\b` + shape(`\d`, `\d`, `[A-Z]`, `[a-z]`, `[A-Z0-9]`, `[0-9a-f]`) + `\b` })
	write("validators.txt", 150, func() string {
		return `^` + shape(`\d`, `[a-z]`, `[a-z0-9]`, `\w`, `[a-z-]`) + pick("", "", `(?:-[a-z]+)*`, `(?:\.\d+)?`) + `$`
	})
	write("keys.txt", 30, func() string {
		body := fmt.Sprintf("%s{%d}", pick(`[a-f0-9]`, `[A-Za-z0-9]`, `[\w-]`), 16+8*random.IntN(5))
		return pick(strings.ToUpper(name()[:3])+body, name()[:2]+"_"+name()+"_"+body, name()[:3]+"-"+body,
			"(?i)"+name()+`.*['"]`+body, "-----"+strings.ToUpper(name()+" "+name())+"-----")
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
