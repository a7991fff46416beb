package matcher

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

// PackSet returns set in the runtime's form, with all its tables except Factors.Filter.
func PackSet(set *match.Set) *matching.Set {
	on := func(route match.Route) (numbers []uint32) {
		for _, i := range set.On(route) {
			numbers = append(numbers, uint32(i))
		}
		return numbers
	}
	packed := &matching.Set{
		Starting: on(match.Starting), Ending: on(match.Ending), Seeking: on(match.Seeking), SeekingBack: on(match.SeekingBack), Alone: on(match.Alone), CacheBytes: set.CacheBytes,
	}
	var factors []ownedFactor
	charSets := map[string]int{}
	for i, member := range set.Members {
		p := member.Pattern
		packed.Patterns = append(packed.Patterns, matching.Pattern{
			Name: member.Label, Unverified: member.Unverified, Source: p.Source, Groups: strings.Join(p.Names, ","),
			Program: shareCharSets(p.Program.Encode(), packed, charSets), Anchored: p.Root.BeginsWith(pattern.BeginText),
			SpansText: p.Root.BeginsWith(pattern.BeginText) && p.Root.EndsWith(pattern.EndText),
		})
		literal := ""
		if p.Root.Op == pattern.Literal && len(p.Program) == utf8.RuneCountInString(p.Root.Text)+1 {
			literal = p.Root.Text
		}
		packed.Patterns[i].Literal = literal
		for _, factor := range member.Factors {
			if literal != "" {
				factor.Instruction = len(string([]rune(literal)[:factor.Instruction]))
			}
			factors = append(factors, ownedFactor{Factor: factor, pattern: i})
		}
	}
	if len(factors) > 0 {
		packed.Factors = packFactors(factors, set.Grams)
	}
	return packed
}

// shareCharSets returns program with each long definition of a character set replaced by a
// reference into packed.CharSets. numbers holds the index of each definition that is already there.
func shareCharSets(program string, packed *matching.Set, numbers map[string]int) string {
	const long = 80
	words := strings.Split(program, " ")
	for i, word := range words {
		if len(word) < long {
			continue
		}
		if _, known := numbers[word]; !known {
			numbers[word], packed.CharSets = len(packed.CharSets), append(packed.CharSets, word)
		}
		words[i] = "@" + strconv.Itoa(numbers[word])
	}
	return strings.Join(words, " ")
}
