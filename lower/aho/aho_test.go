package aho_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/lower/aho"
	"github.com/rulegen/rulegen/runtime/matching"
)

func load(a *match.Trie) matching.Dictionary {
	return matching.Dictionary{Classes: a.Classes, Table: a.Table, Start: a.Start, QuietEnd: a.QuietEnd, DenseEnd: a.DenseEnd}
}

func lowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c | 0x20
		}
	}
	return string(b)
}

// check compares all three searches, from every position, with plain loops.
func check(t *testing.T, words []string, options aho.Options, texts ...string) {
	t.Helper()
	dictionary := load(aho.Build(match.Dictionary, words, options))
	set := matching.WordSet(load(aho.Build(match.WordSet, words, options)))
	canonical := func(s string) string { return s }
	if options.FoldASCII {
		canonical = lowerASCII
	}
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = canonical(word)
	}
	for _, text := range texts {
		s := canonical(text)
		wantStart, wantEnd := -1, -1
		for at := len(s); at >= 0; at-- {
			wantHere := -1
			if i := slices.IndexFunc(plain, func(w string) bool { return strings.HasPrefix(s[at:], w) }); i >= 0 {
				wantHere = at + len(plain[i])
				wantStart, wantEnd = at, wantHere
			}
			if got := dictionary.MatchAt(text, at); got != wantHere {
				t.Fatalf("%q %+v: MatchAt(%q, %d) = %d, want %d", words, options, text, at, got, wantHere)
			}
			if start, end := dictionary.Find(text, at); start != wantStart || end != wantEnd {
				t.Fatalf("%q %+v: Find(%q, %d) = %d, %d, want %d, %d", words, options, text, at, start, end, wantStart, wantEnd)
			}
		}
		got, want := make([]uint64, (len(words)+63)/64), make([]uint64, (len(words)+63)/64)
		for i, word := range plain {
			if strings.Contains(s, word) {
				want[i/64] |= 1 << (i % 64)
			}
		}
		if set.Mark(text, got); !slices.Equal(got, want) {
			t.Fatalf("%q %+v: Mark(%q) = %b, want %b", words, options, text, got, want)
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
		options := aho.Options{FoldASCII: r.IntN(2) == 0, DenseBytes: budgets[r.IntN(len(budgets))]}
		check(t, words, options, randomWords(r, alphabet+alphabet+"-", 4, 0, 40)...)
	}
}

func TestUnusualWords(t *testing.T) {
	var everyByte []string
	for b := range 256 {
		everyByte = append(everyByte, string([]byte{'x', byte(b)}))
	}
	long := strings.Repeat("a", 300)
	for _, budget := range budgets {
		options := aho.Options{DenseBytes: budget}
		check(t, nil, options, "", "abc")
		check(t, []string{"ab", "", "a"}, options, "", "aab")
		check(t, []string{"ab", "ab", "b", "ab"}, options, "abab")
		check(t, everyByte, options, "x", "xx\x00x\x00x\xff", strings.Join(everyByte, ""))
		check(t, []string{long + "b", long[:40] + "c", long[:31], "aab"}, options, long+"ab", long+"c", long[:30]+"b")
		check(t, []string{long[:30] + "b", long[:31] + "b", long[:32] + "b"}, options, long[:40]+"b")
	}
}

const letters = "abcdefghijklmnopqrstuvwxyz"

func TestSizeIsLinear(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, c := range []struct{ words, shortest, longest, bytesForEachLetter int }{{3000, 12, 18, 11}, {100_000, 6, 12, 9}} {
		words := randomWords(r, letters, c.words, c.shortest, c.longest)
		a := aho.Build(match.Dictionary, words, aho.Options{})
		if limit := c.bytesForEachLetter * len(strings.Join(words, "")); a.Size() > limit {
			t.Errorf("%v, want at most %d bytes", a, limit)
		}
		check(t, words, aho.Options{}, words[0]+" "+words[c.words/2][:5]+words[c.words-1])
	}
}

func TestBuildIsDeterministic(t *testing.T) {
	words := randomWords(rand.New(rand.NewPCG(3, 3)), letters, 500, 1, 9)
	first := aho.Build(match.WordSet, words, aho.Options{})
	if second := aho.Build(match.WordSet, words, aho.Options{}); *first != *second {
		t.Error("two builds differ")
	}
}

func TestSearchesDoNotAllocate(t *testing.T) {
	words := []string{"he", "she", "hers"}
	dictionary := load(aho.Build(match.Dictionary, words, aho.Options{}))
	set := matching.WordSet(load(aho.Build(match.WordSet, words, aho.Options{})))
	allocations := testing.AllocsPerRun(10, func() {
		var found [1]uint64
		set.Mark("ushers", found[:])
		dictionary.Find("ushers", 0)
		dictionary.MatchAt("ushers", 1)
	})
	if allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}

func BenchmarkFind(b *testing.B) {
	r := rand.New(rand.NewPCG(4, 4))
	dictionary := load(aho.Build(match.Dictionary, randomWords(r, letters, 3000, 12, 18), aho.Options{}))
	text := strings.Join(randomWords(r, letters, 100_000, 1, 9), " ")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		dictionary.Find(text, 0)
	}
}

func BenchmarkBuild(b *testing.B) {
	words := randomWords(rand.New(rand.NewPCG(5, 5)), letters, 100_000, 6, 12)
	for b.Loop() {
		aho.Build(match.WordSet, words, aho.Options{})
	}
}
