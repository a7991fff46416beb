package record

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/known"
)

// logLines returns the lines of a log for a pattern that took 100 searches.
func logLines(pattern string, isKnown bool, total, longest time.Duration) string {
	return fmt.Sprintf("pattern %[1]x %[1]q\ntime %[1]x %t 100 %d %d 0\n", pattern, isKnown, total, longest)
}

func TestLearn(t *testing.T) {
	const ms = time.Millisecond
	long := strings.Repeat("c", fewBytes)
	var endless strings.Builder
	for i := range MaxPatterns {
		endless.WriteString(logLines(fmt.Sprint("id", i), false, time.Microsecond, 0))
	}
	for name, test := range map[string]struct {
		before []known.Pattern
		log    string
		want   []known.Pattern
		report string
	}{
		"first recording": {
			before: []known.Pattern{{Text: "constant"}},
			log: logLines("slow", false, 450*ms, 0) + logLines("slow", false, 450*ms, 0) + logLines("quick", false, ms, 0) +
				logLines("constant", true, 30*ms, 0) + logLines("stalled", false, 69*ms, 68*ms) + `pattern 7 "cut sh`,
			want:   []known.Pattern{{Text: "constant", Hot: true}, {Text: "quick"}, {Text: "slow", Hot: true}, {Text: "stalled"}},
			report: "Known: 4 patterns, 2 hot:\n   90%  `slow`\n    3%  `constant`\nThis run spent 1s on patterns, 97% of it on unknown ones.\nThe added patterns are known from now on. Those that are still unknown took 0%.",
		},
		"second recording": {
			before: []known.Pattern{{Text: "a", Hot: true}, {Text: "b"}, {Text: "c"}},
			log:    logLines("a", true, ms/2, 0) + logLines("b", true, 5*ms, 0) + logLines("c", true, 90*ms, 0),
			want:   []known.Pattern{{Text: "c", Hot: true}},
			report: "Marked 1 pattern as hot",
		},
		"a small share is enough while the hot patterns are few": {
			log:  logLines("a", false, 990*ms, 0) + logLines("b", false, 5*ms, 0) + logLines(long, false, 5*ms, 0),
			want: []known.Pattern{{Text: "a", Hot: true}, {Text: "b", Hot: true}, {Text: long}},
		},
		"a surrogate always runs on Go's regexp": {
			before: []known.Pattern{{Text: `\x{D800}`, Hot: true}},
			log:    logLines(`\x{D800}`, false, ms, 0),
			report: " 0% of it on unknown ones",
		},
		"short run": {log: logLines("a", false, ms/20, 0), want: []known.Pattern{{Text: "a"}}, report: "none hot"},
		"too many patterns": {
			log:    endless.String() + logLines("slow", false, 30*ms, 0) + "pattern 1 \"once\"\ntime 1 false 1 20000000 20000000 0\n",
			want:   []known.Pattern{{Text: "slow", Hot: true}},
			report: "still unknown took 50%.\nThe limit of 10000 patterns",
		},
		"a process met the limit": {log: logLines("a", false, ms/20, 0) + "time 0 false 1 5 5 5\n", report: "The limit"},
	} {
		profile, err := readProfile(strings.NewReader(test.log))
		if err != nil {
			t.Fatal(err)
		}
		findings := Learn(profile, test.before)
		if diff := cmp.Diff(test.want, findings.Changed); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		var report strings.Builder
		findings.PrintAdded(&report, known.FileName)
		if !strings.Contains(report.String(), test.report) {
			t.Errorf("%s: want %q in\n%s", name, test.report, &report)
		}
	}
}
