package main

import (
	"regexp"

	"github.com/coregx/coregex"
	"github.com/dlclark/regexp2/v2"
	"github.com/wasilibs/go-re2"
)

// An engine is measured through its fastest API that takes a string.
type engine struct {
	name  string
	color string // in the chart
	// prepare compiles the pattern, and returns a function that does the task once.
	prepare func(w workload) (func() int, error)
}

// Indexes into engines: regexp, whose answers count as right, rulegen, and regexp2.
const (
	baseline = iota
	ours
	regexp2Engine
)

var engines = append([]engine{
	baseline:      {"regexp", "#57606a", prepareRegexp},
	ours:          {"rulegen", "#d1242f", prepareGenerated},
	regexp2Engine: {"regexp2", "#8250df", prepareRegexp2},
	{"coregex", "#1a7f37", prepareCoregex},
	{"go-re2", "#bf8700", prepareRE2},
}, cgoEngines...)

// methods has one function for each task.
type methods struct {
	count      func(text string) int
	match      func(line string) bool
	groupBytes func(line string) int
}

func (m methods) runner(w workload) func() int {
	return func() (total int) {
		for _, piece := range w.pieces {
			switch w.task {
			case countMatches:
				total += m.count(piece)
			case countLines:
				if m.match(piece) {
					total++
				}
			case sumGroupBytes:
				total += m.groupBytes(piece)
			}
		}
		return total
	}
}

// spanBytes returns the total length of spans, which holds pairs of start and end offsets. A group
// that took no part in the match has the pair -1, -1, and so adds nothing.
func spanBytes(spans []int) (total int) {
	for i := 0; i+1 < len(spans); i += 2 {
		total += spans[i+1] - spans[i]
	}
	return total
}

func prepareGenerated(w workload) (func() int, error) {
	var groups []int
	return methods{
		count: func(text string) (n int) {
			for range w.regex.Spans(text) {
				n++
			}
			return n
		},
		match: w.regex.MatchString,
		groupBytes: func(line string) int {
			groups = w.regex.AppendGroups(groups[:0], line)
			return spanBytes(groups)
		},
	}.runner(w), nil
}

// regexpLike is the part of regexp's API that its replacements share.
type regexpLike interface {
	FindAllStringIndex(s string, n int) [][]int
	MatchString(s string) bool
	FindStringSubmatchIndex(s string) []int
}

func regexpMethods(re regexpLike) methods {
	return methods{
		count:      func(text string) int { return len(re.FindAllStringIndex(text, -1)) },
		match:      re.MatchString,
		groupBytes: func(line string) int { return spanBytes(re.FindStringSubmatchIndex(line)) },
	}
}

func prepareRegexp(w workload) (func() int, error) {
	re, err := regexp.Compile(w.regex.String())
	if err != nil {
		return nil, err
	}
	return regexpMethods(re).runner(w), nil
}

func prepareRE2(w workload) (func() int, error) {
	re, err := re2.Compile(w.regex.String())
	if err != nil {
		return nil, err
	}
	return regexpMethods(re).runner(w), nil
}

func prepareCoregex(w workload) (func() int, error) {
	re, err := coregex.Compile(w.regex.String())
	if err != nil {
		return nil, err
	}
	m := regexpMethods(re)
	m.count = func(text string) int { return re.CountString(text, -1) }
	return m.runner(w), nil
}

// prepareRegexp2 compiles w's pattern with regexp2, and returns a function that does w's task once.
// That function ignores the errors of a search, which then show as a wrong count.
func prepareRegexp2(w workload) (func() int, error) {
	re, err := regexp2.Compile(w.regex.String(), regexp2.RE2)
	if err != nil {
		return nil, err
	}
	return methods{
		count: func(text string) int {
			spans, _ := re.FindAllStringIndex(text, -1)
			return len(spans)
		},
		match: func(line string) bool {
			matched, _ := re.MatchString(line)
			return matched
		},
		groupBytes: func(line string) (total int) {
			match, _ := re.FindStringMatch(line)
			for i := 0; match != nil && i < match.GroupCount(); i++ {
				total += match.GroupByNumber(i).RuneLength // the lines are ASCII
			}
			return total
		},
	}.runner(w), nil
}
