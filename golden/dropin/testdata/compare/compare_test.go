package compare

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	std "regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"example.com/scratch/internal/rulegen/regexp"
	"example.com/scratch/internal/rulegen/regexp/known"
)

// listed returns the patterns of regexp.patterns.
func listed(t *testing.T) (patterns []string) {
	content, err := os.ReadFile("../regexp.patterns")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		pattern, _ := strconv.Unquote(strings.TrimSpace(strings.TrimPrefix(line, "hot")))
		if _, ok := known.Patterns.Lookup(pattern); !ok {
			t.Fatalf("%q is not known", pattern)
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// randomText joins up to n words. Some are long and match little, so that prefilters have text to skip.
func randomText(random *rand.Rand, n int) string {
	words := []string{
		"a", "b", "ab", "abcd", "key", "KEY", "\u212Aey", "end", "ann@site.com", ".com", "@", "=", ":", "12", "x", "GET", " ", " ", "\n",
		"é", "ß", "Straße", "\xff", "\xc3", strings.Repeat("~", 70),
	}
	var b strings.Builder
	for range random.IntN(n + 1) {
		b.WriteString(words[random.IntN(len(words))])
	}
	return b.String()
}

// outcome returns what f returns, or the value that it panics with.
func outcome(f func() any) (result any) {
	defer func() {
		if value := recover(); value != nil {
			result = fmt.Sprint("panic: ", value)
		}
	}()
	return f()
}

// call calls the named method of re with arguments that fit its parameters, and returns its results.
// match is the argument for Expand, and n the limit for FindAll and Split.
func call(re any, name, text string, match []int, n int) any {
	const template = "<$0 $1 ${2}x $n$user $$ $>"
	method := reflect.ValueOf(re).MethodByName(name)
	texts := []string{text, template}
	if strings.HasPrefix(name, "Expand") {
		texts = []string{"before", template, text}
	}
	var args []reflect.Value
	for i := range method.Type().NumIn() {
		var arg any
		switch method.Type().In(i) {
		case reflect.TypeFor[string]():
			arg = texts[i]
		case reflect.TypeFor[[]byte]():
			arg = []byte(texts[i])
		case reflect.TypeFor[int]():
			arg = n
		case reflect.TypeFor[[]int]():
			arg = match
		case reflect.TypeFor[io.RuneReader]():
			arg = strings.NewReader(text)
		case reflect.TypeFor[func(string) string]():
			arg = strconv.Quote
		case reflect.TypeFor[func([]byte) []byte]():
			arg = func(b []byte) []byte { return fmt.Appendf(nil, "%x", b) }
		}
		args = append(args, reflect.ValueOf(arg))
	}
	return outcome(func() any {
		var results []any
		for _, result := range method.Call(args) {
			results = append(results, result.Interface())
		}
		return results
	})
}

// compareMethods calls each method that does not change or copy the regex, on both ours and theirs.
func compareMethods(t *testing.T, ours *regexp.Regexp, theirs *std.Regexp, text string, n int) {
	match, _ := outcome(func() any { return theirs.FindStringSubmatchIndex(text) }).([]int)
	for i := range reflect.TypeOf(theirs).NumMethod() {
		name := reflect.TypeOf(theirs).Method(i).Name
		if name == "Copy" || name == "Longest" || name == "UnmarshalText" {
			continue
		}
		if got, want := call(ours, name, text, match, n), call(theirs, name, text, match, n); !reflect.DeepEqual(got, want) {
			t.Errorf("%#q.%s(%q, %d) = %#v, want %#v", theirs, name, text, n, got, want)
		}
	}
}

func TestMethods(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i, pattern := range listed(t) {
		forms := []string{pattern}
		if i%8 == 0 {
			forms = append(forms, pattern+"(?:)") // which is unknown
		}
		for _, form := range forms {
			ours, theirs := regexp.MustCompile(form), std.MustCompile(form)
			for n, words := range []int{0, 3, 6, 12, 30} {
				compareMethods(t, ours, theirs, randomText(random, words), []int{-1, 0, 1, 2, -1}[(i+n)%5])
			}
		}
	}
	if zero := new(regexp.Regexp); zero.String() != "" || zero.NumSubexp() != 0 || zero.SubexpIndex("a") != -1 || zero.Std().String() != "" {
		t.Error("the zero Regexp differs from Go's")
	}
	compareMethods(t, nil, nil, "a", -1)
}

// Several goroutines try all patterns on each text, which brings in the shared scan. The first long
// text also ends each pattern's time of backtracking, so that later texts reach its DFA.
func TestManyPatternsOnOneText(t *testing.T) {
	var ours []*regexp.Regexp
	var theirs []*std.Regexp
	for _, pattern := range listed(t) {
		ours, theirs = append(ours, regexp.MustCompile(pattern)), append(theirs, std.MustCompile(pattern))
	}
	var group sync.WaitGroup
	for seed := range uint64(3) {
		group.Add(1)
		go func() {
			defer group.Done()
			random, buffer := rand.New(rand.NewPCG(seed, 5)), make([]byte, 0, 1<<16)
			for round := range 120 {
				// All texts share one address, and many have the same length.
				buffer = append(buffer[:0], randomText(random, 25)...)
				if round%2 == 0 {
					buffer = buffer[:min(len(buffer), 12)]
				} else if round == 21 && seed == 0 {
					for len(buffer) < 17<<10 {
						buffer = append(buffer, randomText(random, 25)...)
					}
				}
				text := unsafe.String(unsafe.SliceData(buffer), len(buffer))
				for i, re := range ours {
					want := theirs[i].FindAllStringSubmatchIndex(text, -1)
					if got := re.FindAllStringSubmatchIndex(text, -1); !reflect.DeepEqual(got, want) || re.Match(buffer) != (want != nil) {
						t.Errorf("%#q on %.200q: got %.20v, want %.20v", re, text, got, want)
						return
					}
					if len(want) > 0 && i%7 == 0 { // A search of another text interrupts the loop.
						piece := text[want[0][0]:want[0][1]]
						if re.MatchString(piece) != theirs[i].MatchString(piece) {
							t.Errorf("%#q on %q: wrong answer", re, piece)
						}
					}
				}
			}
		}()
	}
	group.Wait()
}

// The shared scan must take over in a loop over many patterns, also after each of them has long
// been used by itself and has stopped asking the scan.
func TestSharedScanTakesOver(t *testing.T) {
	const text = "~~~~ ~~~~"
	ruledOut := func() (count int) {
		for i := range known.Patterns.Patterns {
			if known.Patterns.For(i, text) != known.Patterns.Regex(i) {
				count++
			}
		}
		return count
	}
	for i := range known.Patterns.Patterns {
		for n := range 200 {
			if known.Patterns.For(i, strconv.Itoa(1000*i+n)) != known.Patterns.Regex(i) {
				t.Fatal("a text was scanned for a single pattern")
			}
		}
	}
	for rounds := 0; ruledOut() < 20; rounds++ {
		if rounds == 100_000 {
			t.Fatal("the scan rules out too few patterns")
		}
	}
}

func TestCompiling(t *testing.T) {
	for _, pattern := range []string{`a|ab`, `b|bc`, `\d+$`, `(`, "a`(", `a(?=b)`, `(?<!a)b`, `a++`, `(?>a)`, `(?x)a`, `(?u)a`, `a\Z`, `\u0041`, "\xff"} {
		for name, pair := range map[string][2]func() any{
			"Compile":          {func() any { return fmt.Sprint(regexp.Compile(pattern)) }, func() any { return fmt.Sprint(std.Compile(pattern)) }},
			"CompilePOSIX":     {func() any { return fmt.Sprint(regexp.CompilePOSIX(pattern)) }, func() any { return fmt.Sprint(std.CompilePOSIX(pattern)) }},
			"MustCompile":      {func() any { return regexp.MustCompile(pattern).FindString("abc") }, func() any { return std.MustCompile(pattern).FindString("abc") }},
			"MustCompilePOSIX": {func() any { return regexp.MustCompilePOSIX(pattern).FindString("abc") }, func() any { return std.MustCompilePOSIX(pattern).FindString("abc") }},
			"Match":            {func() any { return both(regexp.Match(pattern, []byte("a"))) }, func() any { return both(std.Match(pattern, []byte("a"))) }},
			"MatchString":      {func() any { return both(regexp.MatchString(pattern, "a")) }, func() any { return both(std.MatchString(pattern, "a")) }},
			"MatchReader":      {func() any { return both(regexp.MatchReader(pattern, strings.NewReader("a"))) }, func() any { return both(std.MatchReader(pattern, strings.NewReader("a"))) }},
			"QuoteMeta":        {func() any { return regexp.QuoteMeta(pattern) }, func() any { return std.QuoteMeta(pattern) }},
		} {
			if got, want := outcome(pair[0]), outcome(pair[1]); !reflect.DeepEqual(got, want) {
				t.Errorf("%s(%#q) gives %v, want %v", name, pattern, got, want)
			}
		}
	}
}

// Go's regexp lets this surrogate match U+FFFD, and generated code would not.
func TestSurrogate(t *testing.T) {
	compareMethods(t, regexp.MustCompile(`^\x{D800}`), std.MustCompile(`^\x{D800}`), "\uFFFD", -1)
}

func TestReplacementsOutliveTheBuffer(t *testing.T) {
	for _, pattern := range []string{`(?i)straße|(k)ey`, `GET|PUT|POST`} {
		re, buffer := regexp.MustCompile(pattern), []byte("plain")
		text := unsafe.String(&buffer[0], len(buffer))
		results := []string{re.ReplaceAllString(text, ""), re.ReplaceAllLiteralString(text, ""), re.ReplaceAllStringFunc(text, strings.ToUpper)}
		clear(buffer)
		if got := strings.Join(results, " "); got != "plain plain plain" {
			t.Errorf("%#q: the results became %q", pattern, got)
		}
	}
}

// Appending to a match overwrites the byte after it, and the next search must see the new byte.
func TestCallbackChangesTheText(t *testing.T) {
	text := strings.Repeat("key\nGETxET é", 12)
	for _, pattern := range []string{``, `x*`, `(?m)^key`, `GET|PUT|POST`} {
		for _, added := range []byte("G\n") {
			add := func(match []byte) []byte { return append(match, added) }
			got, want := regexp.MustCompile(pattern).ReplaceAllFunc([]byte(text), add), std.MustCompile(pattern).ReplaceAllFunc([]byte(text), add)
			if string(got) != string(want) {
				t.Errorf("%#q with %q appended: got %q, want %q", pattern, added, got, want)
			}
		}
	}
}

func both(matched bool, err error) any { return []any{matched, err} }

func TestChangesStayWithOneRegexp(t *testing.T) {
	for _, pattern := range []string{`a|ab`, `a|ab|` + strconv.Itoa(7)} {
		re, again := regexp.MustCompile(pattern), regexp.MustCompile(pattern)
		if re == again || !reflect.DeepEqual(re, again) {
			t.Errorf("two results of Compile(%#q) must be distinct and deeply equal", pattern)
		}
		copied, assigned, theirs := re.Copy(), *re, re.Std()
		copied.Longest()
		assigned.Longest()
		theirs.Longest()
		compareMethods(t, copied, theirs, "xab", -1)
		compareMethods(t, &assigned, copied.Std(), "xab", -1)
		compareMethods(t, re, std.MustCompile(pattern), "xab", -1)

		if copied.UnmarshalText([]byte("(")) == nil || copied.FindString("ab") != "ab" {
			t.Error("UnmarshalText of a bad pattern must fail and change nothing")
		}
		if copied.UnmarshalText([]byte(pattern)) != nil || copied.FindString("ab") != "a" {
			t.Error("UnmarshalText must undo Longest")
		}
	}
}
