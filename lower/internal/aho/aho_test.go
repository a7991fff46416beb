package aho_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/lower/internal/aho"
	"github.com/rulegen/rulegen/runtime/matching"
)

func load(a *match.Trie) matching.Dictionary {
	return matching.Dictionary{Classes: a.Classes, Table: a.Table, Start: a.Start, QuietEnd: a.QuietEnd, DenseEnd: a.DenseEnd}
}

// check compares both searches, from every position, with plain loops.
func check(t *testing.T, words []string, budget int, texts ...string) {
	t.Helper()
	dictionary := load(aho.Build(words, budget))
	for _, text := range texts {
		wantStart, wantEnd := -1, -1
		for at := len(text); at >= 0; at-- {
			wantHere := -1
			if i := slices.IndexFunc(words, func(w string) bool { return strings.HasPrefix(text[at:], w) }); i >= 0 {
				wantHere = at + len(words[i])
				wantStart, wantEnd = at, wantHere
			}
			if got := dictionary.MatchAt(text, at); got != wantHere {
				t.Fatalf("%q %d: MatchAt(%q, %d) = %d, want %d", words, budget, text, at, got, wantHere)
			}
			if start, end := dictionary.Find(text, at); start != wantStart || end != wantEnd {
				t.Fatalf("%q %d: Find(%q, %d) = %d, %d, want %d, %d", words, budget, text, at, start, end, wantStart, wantEnd)
			}
		}
	}
}

// budgets gives only the root a row, then a few states, then the default, then all.
var budgets = []int{1, 100, 0, 1 << 30}

func randomText(r *rand.Rand, alphabet string, length int) string {
	b := make([]byte, length)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

func randomWords(r *rand.Rand, alphabet string, count, shortest, longest int) []string {
	words := make([]string, count)
	for i := range words {
		words[i] = randomText(r, alphabet, shortest+r.IntN(longest-shortest+1))
	}
	return words
}

func TestRandomWords(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 4000 {
		alphabet := []string{"ab", "abc", "aAbB", "aZz@[`{\x00\xff"}[r.IntN(4)]
		words := randomWords(r, alphabet, r.IntN([]int{4, 12, 100}[r.IntN(3)]), r.IntN(4), 7)
		budget := budgets[r.IntN(len(budgets))]
		check(t, words, budget, randomWords(r, alphabet+alphabet+"-", 4, 0, 40)...)
	}
}

func TestUnusualWords(t *testing.T) {
	var everyByte []string
	for b := range 256 {
		everyByte = append(everyByte, string([]byte{'x', byte(b)}))
	}
	long := strings.Repeat("a", 300)
	for _, budget := range budgets {
		check(t, nil, budget, "", "abc")
		check(t, []string{"ab", "", "a"}, budget, "", "aab")
		check(t, []string{"ab", "ab", "b", "ab"}, budget, "abab")
		check(t, everyByte, budget, "x", "xx\x00x\x00x\xff", strings.Join(everyByte, ""))
		check(t, []string{long + "b", long[:40] + "c", long[:31], "aab"}, budget, long+"ab", long+"c", long[:30]+"b")
		check(t, []string{long[:30] + "b", long[:31] + "b", long[:32] + "b"}, budget, long[:40]+"b")
	}
}

const letters = "abcdefghijklmnopqrstuvwxyz"

func TestSizeIsLinear(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, c := range []struct{ words, shortest, longest, bytesForEachLetter int }{{3000, 12, 18, 11}, {100_000, 6, 12, 9}} {
		words := randomWords(r, letters, c.words, c.shortest, c.longest)
		a := aho.Build(words, 0)
		if limit := c.bytesForEachLetter * len(strings.Join(words, "")); a.Size() > limit {
			t.Errorf("%v, want at most %d bytes", a, limit)
		}
		check(t, words, 0, words[0]+" "+words[c.words/2][:5]+words[c.words-1])
	}
}

func TestBuildIsDeterministic(t *testing.T) {
	words := randomWords(rand.New(rand.NewPCG(3, 3)), letters, 500, 1, 9)
	first := aho.Build(words, 0)
	if second := aho.Build(words, 0); *first != *second {
		t.Error("two builds differ")
	}
}

func TestSearchesDoNotAllocate(t *testing.T) {
	words := []string{"he", "she", "hers"}
	dictionary := load(aho.Build(words, 0))
	allocations := testing.AllocsPerRun(10, func() {
		dictionary.Find("ushers", 0)
		dictionary.MatchAt("ushers", 1)
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}

func BenchmarkFind(b *testing.B) {
	r := rand.New(rand.NewPCG(4, 4))
	dictionary := load(aho.Build(randomWords(r, letters, 3000, 12, 18), 0))
	text := strings.Join(randomWords(r, letters, 100_000, 1, 9), " ")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		dictionary.Find(text, 0)
	}
}

func BenchmarkBuild(b *testing.B) {
	words := randomWords(rand.New(rand.NewPCG(5, 5)), letters, 100_000, 6, 12)
	for b.Loop() {
		aho.Build(words, 0)
	}
}
