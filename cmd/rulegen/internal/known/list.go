package known

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
)

// A List is the content of a module's regexp.patterns. Each line of the file is blank, a comment
// that starts with #, or a pattern written as a Go string, with the word "hot" before it if the
// pattern takes much of the program's time:
//
//	# from rules.json
//	    `(?i)apples?`
//	hot `\d+-\d+`
//	    "first line\nsecond line"
//
// The lines may come in any order and may repeat a pattern, so keeping both sides resolves any
// merge conflict.
type List struct {
	Path  string // absolute
	Saved []byte // the file as it was read, or nil if there is none

	heading []string // the comments that a blank line parts from the first pattern
	entries map[string]entry
	ending  []string // the comments below the last pattern
}

// An entry is what a [List] says about one pattern.
type entry struct {
	hot      bool
	refused  bool     // by Go's regexp, so the pattern stays in the list but is not known
	comments []string // the comment lines above the pattern, which move with it when the list is sorted
}

const hotMark = "hot"

var newHeading = []string{
	`# The patterns that this module compiles at run time, as Go strings, from "rulegen record".`,
	`# "hot" marks those that take the time. Edit freely, and then run "rulegen ./...".`,
	`# A pattern that is missing here still works, at the speed of Go's regexp.`,
}

// ReadList reads the pattern list of a module. A module without the file has an empty list.
func ReadList(module *load.Module, overlay load.Overlay) (*List, diag.List) {
	list := &List{Path: filepath.Join(module.Dir, FileName), entries: map[string]entry{}}
	content, err := overlay.ReadFile(list.Path)
	if errors.Is(err, fs.ErrNotExist) {
		list.heading = newHeading
		return list, nil
	} else if err != nil {
		return nil, diag.FromError(err)
	}
	list.Saved = content
	workingFolder, _ := os.Getwd() // if it is gone, messages show the absolute path
	input := load.Input{Name: load.Config{BaseDir: workingFolder}.Display(list.Path), Content: content}
	source, err := input.Text()
	if err != nil {
		return nil, diag.FromError(errors.New(input.Name + " " + err.Error()))
	}
	return list, list.parse(source)
}

func (l *List) parse(source *diag.Source) (problems diag.List) {
	var comments []string
	for i, line := range strings.Split(source.Text, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case line == "" && len(l.entries) == 0:
			l.heading, comments = append(l.heading, comments...), nil
		case line == "":
		case line[0] == '#':
			comments = append(comments, line)
		default:
			pattern, hot, ok := parseLine(line, source.Line(i+1), &problems)
			if !ok {
				continue
			}
			err := Refusal(pattern)
			if err != nil {
				problems.Warnf(source.Line(i+1), "this pattern is ignored: %v", err)
			}
			earlier := l.entries[pattern]
			l.entries[pattern], comments = entry{hot || earlier.hot, err != nil, append(earlier.comments, comments...)}, nil
		}
	}
	l.ending = comments
	return problems
}

// parseLine reads a trimmed line that is not blank or a comment. If the line is bad, it adds an
// error to problems.
func parseLine(line string, at diag.Range, problems *diag.List) (pattern string, hot, ok bool) {
	rest, hot := strings.CutPrefix(line, hotMark)
	rest = strings.TrimSpace(rest)
	quoted, err := strconv.QuotedPrefix(rest)
	switch {
	case slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, strings.Fields(line)[0]):
		problems.Errorf(at, "this is the marker of a merge conflict").Hintf("delete the markers, and keep the patterns of both sides")
	case !strings.HasPrefix(rest, "`") && !strings.HasPrefix(rest, `"`):
		fixed := Quote(line)
		if words := strings.Fields(line); len(words) > 1 && words[0] == hotMark {
			fixed = Line(rest, true)
		}
		problems.Errorf(at, "expected a pattern in quotes, with or without %q before it", hotMark).Hintf("as a pattern, this line is written %s", fixed)
	case err != nil && rest[0] == '`':
		problems.Errorf(at, "this pattern has no closing back quote").Hintf(`write a pattern of several lines between double quotes, with \n`)
	case err != nil:
		problems.Errorf(at, "this is not a valid Go string").Hintf("between double quotes, write \\\\ for \\ and \\\" for \"; between back quotes, nothing is escaped")
	case quoted != rest:
		problems.Errorf(at, "there is more text after the pattern's closing quote").Hintf("%q goes before the pattern, and a comment on a line of its own", hotMark)
	default:
		pattern, _ = strconv.Unquote(quoted)
		return pattern, hot, true
	}
	return "", false, false
}

// Quote writes a pattern as the list does: between back quotes if all its characters are visible,
// and otherwise between double quotes, with escapes.
func Quote(pattern string) string {
	if strconv.CanBackquote(pattern) && !strings.ContainsFunc(pattern, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return "`" + pattern + "`"
	}
	return strconv.Quote(pattern)
}

// Line returns the line of the list for a pattern, without a line end.
func Line(pattern string, hot bool) string {
	if hot {
		return hotMark + " " + Quote(pattern)
	}
	return "    " + Quote(pattern)
}

// Add puts a pattern in the list, and marks it if hot is true. It never removes a mark.
func (l *List) Add(pattern string, hot bool) {
	entry := l.entries[pattern]
	entry.hot = entry.hot || hot
	l.entries[pattern] = entry
}

// String returns the text of the file, sorted by pattern and with its comments.
func (l *List) String() string {
	lines := slices.Clone(l.heading)
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	for _, pattern := range slices.Sorted(maps.Keys(l.entries)) {
		lines = append(lines, l.entries[pattern].comments...)
		lines = append(lines, Line(pattern, l.entries[pattern].hot))
	}
	return strings.Join(append(lines, l.ending...), "\n") + "\n"
}
