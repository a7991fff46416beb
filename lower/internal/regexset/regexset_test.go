package regexset_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/regex"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/internal/regexset"
)

// TestCheckFindsEachFault spoils a sound plan in one way at a time.
func TestCheckFindsEachFault(t *testing.T) {
	source := new(ir.RegexSet)
	for _, text := range []string{`quartz|jukebox`, `quiz.*zyzzyvas`, `^a`} {
		parsed, err := regex.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		source.Members = append(source.Members, ir.SetMember{Pattern: parsed})
	}
	for want, spoil := range map[string]func(*match.Set){
		"were planned":          func(s *match.Set) { s.Members = s.Members[1:] },
		"can avoid":             func(s *match.Set) { s.Members[0].Factors = s.Members[0].Factors[1:] },
		"begins none":           func(s *match.Set) { s.Members[0].Factors[0].Bytes[0] = pattern.OneByte('!') },
		"consumes nothing":      func(s *match.Set) { s.Members[0].Factors[0].Instruction = 0 },
		"no place":              func(s *match.Set) { s.Members[0].Factors[0].Bytes = nil },
		"before the gap":        func(s *match.Set) { s.Members[1].Factors = s.Members[1].Factors[:1] },
		"is not anchored there": func(s *match.Set) { s.Members[2].Route = match.Ending },
		"left unverified":       func(s *match.Set) { s.Members[2].Unverified = true },
		"looks for bucket":      func(s *match.Set) { s.Filter, s.Grams = nil, match.GramLayout{} },
		"no kernel":             func(s *match.Set) { s.Grams = match.GramLayout{Length: 3, Bits: 10, Stride: 3} },
	} {
		set := regexset.Lower(source, ir.Switches{})
		if err := set.Check(); err != nil {
			t.Fatalf("the plan as lowered: %v", err)
		}
		spoil(set)
		if err := set.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q in\n%s", err, want, set)
		}
	}
}

// TestFactorsBeforeAGap checks that a short factor before a gap is scanned for only if the factor
// after the gap is short enough to occur often.
func TestFactorsBeforeAGap(t *testing.T) {
	for text, want := range map[string]bool{`zq.+:_authToken=`: false, `zq.+jukex`: true, `quiz.+:_authToken=`: true} {
		parsed, err := regex.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		set := regexset.Lower(&ir.RegexSet{Members: []ir.SetMember{{Pattern: parsed}}}, ir.Switches{})
		if err := set.Check(); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		got := slices.ContainsFunc(set.Members[0].Factors, func(w match.Factor) bool { return w.Role == match.BeforeGap })
		if got != want {
			t.Errorf("%s: scans for a factor before the gap = %v, want %v", text, got, want)
		}
	}
}
