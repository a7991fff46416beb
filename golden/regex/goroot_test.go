package regex

import (
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestGoDistributionData runs the patterns and texts of regexp's own test files: a quarter
// of the patterns, or all of them if -scale is above 1.
func TestGoDistributionData(t *testing.T) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	lines := func(name string) []string {
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(goroot)), "src", "regexp", "testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(string(data), "\n")
	}
	texts := map[string][]string{}
	readSearches(lines("re2-search.txt"), texts)
	for _, name := range []string{"basic.dat", "nullsubexpr.dat", "repetition.dat"} {
		readFowler(lines(name), texts)
	}
	var examples []example
	for _, pattern := range slices.Sorted(maps.Keys(texts)) {
		if _, err := regexp.Compile(pattern); err == nil {
			examples = append(examples, example{pattern, texts[pattern]})
		}
	}
	if len(examples) < 500 {
		t.Fatalf("found only %d patterns", len(examples))
	}
	if *scale == 1 {
		rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		examples = examples[:len(examples)/4]
	}
	s := newSuite(t)
	s.add(examples)
	s.run()
}

// readSearches adds the cases in the lines of an RE2 test file to texts, which maps a pattern to
// the texts to try. In the file, each "strings" section is followed by a "regexps" section to try
// on them.
func readSearches(lines []string, texts map[string][]string) {
	var section string
	var current []string
	for _, line := range lines {
		quoted, err := strconv.Unquote(line)
		switch {
		case line == "strings":
			section, current = line, nil
		case line == "regexps":
			section = line
		case err == nil && section == "strings":
			current = append(current, quoted)
		case err == nil:
			texts[quoted] = append(texts[quoted], current...)
		}
	}
}

// readFowler adds the cases in the lines of a Fowler test file to texts, which maps a pattern to
// the texts to try. Each line starts with flags, a pattern and a text, separated by tabs.
func readFowler(lines []string, texts map[string][]string) {
	var pattern string
	for _, line := range lines {
		fields := strings.FieldsFunc(line, func(c rune) bool { return c == '\t' })
		if len(fields) < 4 || strings.HasPrefix(line, "#") {
			continue
		}
		if fields[1] != "SAME" {
			pattern = fields[1]
		}
		texts[pattern] = append(texts[pattern], strings.TrimPrefix(fields[2], "NULL"))
	}
}
