// Package patternfile finds the patterns in a text, JSON, YAML or TOML file.
package patternfile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
)

// MaxPatterns is the most that a set may hold.
const MaxPatterns = 100_000

// An Entry is one pattern of a file.
type Entry struct {
	Pattern, Label string
	At             diag.Range // holds the pattern, as it is written
}

// Place returns the range of the byte at an offset of the pattern or, where escapes hide that, of all of it.
func (e Entry) Place(offset int) diag.Range {
	before := strings.Index(e.At.Text(), e.Pattern)
	if before < 0 {
		return e.At
	}
	start := int(e.At.Start) + before + offset
	return e.At.Source.Range(start, min(start+1, int(e.At.End)))
}

// IsPlain reports whether a file of this name has a pattern to a line, and so has no keys.
func IsPlain(name string) bool { return parserFor(name) == nil }

func parserFor(name string) func(*diag.Source) (*value, diag.List) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json", ".jsonl", ".ndjson":
		return parseJSON
	case ".yaml", ".yml":
		return parseYAML
	case ".toml":
		return parseTOML
	}
	return nil
}

// Read returns the patterns of a file in written order. path leads to them by keys that are joined
// by dots, and labelKey stands beside each. Either may be empty. Where there is none, Read says so at use.
func Read(source *diag.Source, path, labelKey string, use diag.Range) ([]Entry, diag.List) {
	r := &reader{labelKey: labelKey}
	if parse := parserFor(source.Name); parse == nil {
		r.lines(source)
	} else {
		root, problems := parse(source)
		if problems.HasErrors() {
			return nil, problems
		}
		r.walk(root, strings.FieldsFunc(path, func(c rune) bool { return c == '.' }), nil)
	}
	var failure diag.List
	switch {
	case len(r.entries) > MaxPatterns || r.visits > maxVisits:
		failure.Errorf(use, "%s holds more than the limit of %d patterns", source.Name, MaxPatterns).Hintf("split it into several sets")
	case len(r.entries) == 0 && r.missing != "":
		failure.Errorf(use, "%s has no patterns at %q: nothing there has the key %q", source.Name, path, r.missing).
			Hintf("the keys there are %s", strings.Join(r.others, ", ")).Suggest(r.missing, r.others)
	case len(r.entries) == 0 && !r.problems.HasErrors():
		failure.Errorf(use, "%s has no patterns", source.Name)
	case labelKey != "" && !r.labelled && !r.problems.HasErrors():
		failure.Errorf(use, "no pattern of %s has the key %q beside it", source.Name, labelKey)
	default:
		return r.entries, r.problems
	}
	return nil, failure
}

// maxVisits stops YAML's aliases from multiplying a small file.
const maxVisits = 20 * MaxPatterns

type reader struct {
	labelKey string
	entries  []Entry
	problems diag.List
	labelled bool
	visits   int
	missing  string   // the first key of the path that something lacked
	others   []string // the keys that it had
}

func (r *reader) lines(source *diag.Source) {
	start := 0
	for line := range strings.SplitSeq(source.Text, "\n") {
		at := source.Range(start, start+len(line))
		start += len(line) + 1
		line = strings.TrimPrefix(line, "\ufeff") // files that were joined keep their byte order marks
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			continue
		}
		r.entries = append(r.entries, Entry{Pattern: line, At: at})
		if trimmed != line && !strings.HasSuffix(trimmed, `\`) {
			r.problems.Warnf(at, "the space around this line is part of its pattern").Hintf("remove it or, if it is meant, write [ ]")
		}
	}
}

// walk adds the patterns that path leads to from v. label is that of the table that v stands in, if it has one.
func (r *reader) walk(v *value, path []string, label *value) {
	r.visits++
	if r.visits > maxVisits {
		return
	}
	switch {
	case v.kind == list:
		for _, item := range v.items {
			r.walk(item, path, label)
		}
	case v.kind == table && len(path) > 0:
		if own := v.get(r.labelKey); r.labelKey != "" && own != nil && own.kind == scalar {
			label, r.labelled = own, true
		}
		if i := slices.Index(v.keys, path[0]); i >= 0 {
			if again := slices.Index(v.keys[i+1:], path[0]); again >= 0 {
				r.problems.Errorf(v.items[i+1+again].at, "the key %q stands twice in one table", path[0])
			}
			r.walk(v.items[i], path[1:], label)
			return
		}
		if r.missing == "" {
			r.missing, r.others = path[0], v.keys
		}
		r.skip(v, label)
	case v.kind == table && r.labelKey == "" && !v.inList && !slices.ContainsFunc(v.items, holdsTable):
		for i, item := range v.items {
			r.walk(item, nil, &value{text: v.keys[i]})
		}
	case v.kind == table:
		if !r.problems.HasErrors() {
			r.problems.Errorf(v.at, "this is no pattern: it has the keys %s", strings.Join(v.keys, ", ")).
				Hintf(`name the key of the pattern too, as in: at "rules.regex"`)
		}
	case len(path) > 0 || v.text == "":
		r.skip(v, label)
	default:
		if v.doubt != "" {
			r.problems.Warnf(v.at, "%s", v.doubt)
		} else if strings.Contains(v.text, "\b") {
			r.problems.Warnf(v.at, `in double quotes, \b is a backspace`).Hintf(`write \\b for the edge of a word, or \\x08 for a backspace`)
		}
		r.entries = append(r.entries, Entry{Pattern: v.text, At: v.at})
		if label != nil {
			r.entries[len(r.entries)-1].Label = label.text
		}
	}
}

func holdsTable(v *value) bool {
	return v.kind == table || slices.ContainsFunc(v.items, func(item *value) bool { return item.kind != scalar })
}

func (r *reader) skip(v, label *value) {
	if label != nil {
		r.problems.Warnf(v.at, "the entry %q has no pattern, and is left out", label.text)
	} else {
		r.problems.Warnf(v.at, "this entry has no pattern, and is left out")
	}
}
