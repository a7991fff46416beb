// Package patternfile finds the patterns in a text, JSON, YAML or TOML file. Where a file could be
// read in two ways, it is refused with a hint on how to say which is meant.
package patternfile

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
)

// MaxPatterns is the most patterns that a set may hold.
const MaxPatterns = 100_000

// Options are the clauses that follow the file's name in the rules.
type Options struct {
	// Path is `at`: the keys that lead to the patterns, joined by dots. A key that ends in "?" may be absent.
	Path string

	// Label is `named`: the key of each pattern's label, or "".
	Label string

	// Literal says that each entry is plain text, and not a regular expression.
	Literal bool

	// Flags is the key of each pattern's flags, and Comments is what a comment line starts with.
	// "" says that the file has none. With nil, the file is refused if it seems to have some.
	Flags, Comments *string
}

// An Entry is one pattern of a file.
type Entry struct {
	Pattern string // with its flags in front, as in (?i)abc
	Label   string
	At      diag.Range // source that includes the pattern as it is written

	flagsLength int // of the prefix of Pattern that is not at At
}

// Place returns the range in the file of the pattern's byte at offset. If the file spells the
// pattern with escapes, the range is that of the whole pattern.
func (e Entry) Place(offset int) diag.Range {
	before := strings.Index(e.At.Text(), e.Pattern[e.flagsLength:])
	if before < 0 {
		return e.At
	}
	start := int(e.At.Start) + before + max(offset-e.flagsLength, 0)
	return e.At.Source.Range(start, min(start+1, int(e.At.End)))
}

// IsPlain reports whether a file of this name has one pattern to a line, and so has no keys.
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

// Read returns the patterns of a file in written order. declaration is the regex set in the rules:
// an error about the whole file, such as having no patterns, is reported there.
func Read(source *diag.Source, options Options, declaration diag.Range) ([]Entry, diag.List) {
	var failure diag.List
	if extension := strings.ToLower(filepath.Ext(source.Name)); extension == ".csv" || extension == ".tsv" {
		failure.Errorf(declaration, "%s is a sheet, whose heading, quotes and other columns would be read as patterns", source.Name).
			Hintf("keep only the patterns, one to a line, in a file whose name ends in .txt")
		return nil, failure
	}
	r := &reader{Options: options}
	if parse := parserFor(source.Name); parse == nil {
		r.lines(source)
	} else {
		root, problems := parse(source)
		if problems.HasErrors() {
			return nil, problems
		}
		r.walk(root, strings.FieldsFunc(r.Path, func(c rune) bool { return c == '.' }), inherited{})
	}
	switch {
	case len(r.entries) > MaxPatterns || r.visits > maxVisits:
		failure.Errorf(declaration, "%s holds more than the limit of %d patterns", source.Name, MaxPatterns).Hintf("split it into several sets")
	case len(r.entries) == 0 && r.missingKey != "":
		failure.Errorf(declaration, "%s has no patterns at %q: nothing there has the key %q", source.Name, r.Path, r.missingKey).
			Hintf("the keys there are %s", strings.Join(r.otherKeys, ", ")).Suggest(r.missingKey, r.otherKeys)
	case r.problems.HasErrors():
		return r.entries, r.problems
	case len(r.entries) == 0:
		failure.Errorf(declaration, "%s has no patterns", source.Name)
	case r.Label != "" && !r.sawLabel:
		failure.Errorf(declaration, "no pattern of %s has the key %q beside it", source.Name, r.Label)
	default:
		return r.entries, r.problems
	}
	return nil, failure
}

// maxVisits is how many values the search for patterns may visit. With YAML's aliases, a small file
// can describe an exponential number of them.
const maxVisits = 20 * MaxPatterns

// A reader collects the patterns of one file.
type reader struct {
	Options
	entries  []Entry
	problems diag.List
	visits   int

	sawLabel    bool     // whether any table had the key Label
	missingKey  string   // the first key of Path that some table lacked
	otherKeys   []string // the keys that this table had instead
	refusedKeys []string // the keys that look like flags, and have been reported
}

// inherited is what a pattern takes from the tables around it. The innermost table wins.
type inherited struct {
	label      string
	flags      string
	isOptional bool // whether the last key of the path ended in "?", so that its value may be empty
}

// walk adds the patterns that the keys of path lead to from v.
func (r *reader) walk(v *value, path []string, outer inherited) {
	r.visits++
	if r.visits > maxVisits {
		return
	}
	switch {
	case v.kind == list:
		for _, item := range v.items {
			r.walk(item, path, outer)
		}
	case v.kind == table && len(path) > 0:
		r.descend(v, path, outer)
	case v.kind == table && r.Label == "" && !v.inList && !slices.ContainsFunc(v.items, holdsTable):
		outer.flags = r.flagsOf(v, outer.flags)
		for i, item := range v.items {
			if outer.label = v.keys[i]; r.Flags == nil || *r.Flags != v.keys[i] {
				r.walk(item, nil, outer)
			}
		}
	case v.kind == table:
		if !r.problems.HasErrors() {
			r.problems.Errorf(v.at, "this is no pattern: it has the keys %s", strings.Join(v.keys, ", ")).
				Hintf(`name the key of the pattern too, as in: at "rules.regex"`)
		}
	case len(path) == 0 && v.misread != "":
		r.problems.Errorf(v.at, "%s", v.misread)
	case len(path) > 0:
		r.skip(v, outer, strings.HasSuffix(path[0], "?"))
	case v.text == "":
		r.skip(v, outer, outer.isOptional)
	case strings.Contains(v.text, "\b") && strings.Contains(v.at.Text(), `\b`) && !r.Literal:
		r.problems.Errorf(v.at, `in double quotes, \b is a backspace`).Hintf(`write \\b for the edge of a word, or \\x08 for a backspace`)
	default:
		r.add(v.text, v.at, outer)
	}
}

// descend looks up path[0] in the table v, and adds the patterns that the rest of path leads to
// from there. They inherit the label and flags of v, or else those of outer.
func (r *reader) descend(v *value, path []string, outer inherited) {
	if own := v.get(r.Label); r.Label != "" && own != nil && own.kind == scalar {
		r.refuseRepeated(v, r.Label)
		outer.label, r.sawLabel = own.text, true
	}
	key := path[0]
	if v.get(key) == nil { // a key may itself end in "?"
		key, outer.isOptional = strings.CutSuffix(key, "?")
	}
	i := slices.Index(v.keys, key)
	if i < 0 {
		if r.missingKey == "" {
			r.missingKey, r.otherKeys = key, v.keys
		}
		// A misspelt key must not drop a pattern. If no entry has the key, the mistake is more likely
		// in the rules, and is reported there.
		if near := diag.Nearest(key, v.keys); near != "" && near != r.Label && !outer.isOptional {
			r.problems.Errorf(v.at, "this entry has no key %q, but it has %q", key, near).
				Hintf(`correct the key or, to leave out the entries that lack it, write "%s?" after at`, key)
			return
		}
		r.skip(v, outer, outer.isOptional)
		return
	}
	r.refuseRepeated(v, key)
	outer.flags = r.flagsOf(v, outer.flags)
	r.refuseStrayFlags(v, key)
	r.walk(v.items[i], path[1:], outer)
}

// refuseRepeated reports an error if the table v has key more than once, as tools differ on which value counts.
func (r *reader) refuseRepeated(v *value, key string) {
	i := slices.Index(v.keys, key)
	if again := slices.Index(v.keys[i+1:], key); again >= 0 {
		r.problems.Errorf(v.items[i+1+again].at, "the key %q stands twice in one table", key)
	}
}

// add appends the pattern text, found at the range at, to r.entries, with the label and flags of
// outer. It quotes text if the file is `literal`, and otherwise reports an error for a pattern
// written between slashes.
func (r *reader) add(text string, at diag.Range, outer inherited) {
	if r.Literal {
		text = regexp.QuoteMeta(text)
		outer.flags = strings.ReplaceAll(outer.flags, "x", "") // in plain text, spaces and # always count
	} else if text[0] == '/' && betweenSlashes.MatchString(text) {
		r.problems.Errorf(at, "this looks like a pattern between slashes, which would be matched too").
			Hintf("leave out the slashes, and write a flag such as i as (?i) before the pattern; or, if the slashes are to be matched, write the first as [/]")
	}
	prefix := ""
	if outer.flags != "" {
		prefix = "(?" + outer.flags + ")"
	}
	r.entries = append(r.entries, Entry{Pattern: prefix + text, Label: outer.label, At: at, flagsLength: len(prefix)})
}

// holdsTable reports whether v is a table, or a list with anything but scalars in it.
func holdsTable(v *value) bool {
	return v.kind == table || slices.ContainsFunc(v.items, func(item *value) bool { return item.kind != scalar })
}

// skip warns that the entry v has no pattern and is left out, unless isAllowed is set. The warning
// names the entry by outer's label, if there is one.
func (r *reader) skip(v *value, outer inherited, isAllowed bool) {
	if isAllowed {
		return
	}
	name := "this entry"
	if outer.label != "" {
		name = "the entry " + strconv.Quote(outer.label)
	}
	warning := r.problems.Warnf(v.at, "%s has no pattern, and is left out", name)
	if r.Path != "" && !strings.Contains(r.Path, "?") {
		warning.Hintf(`to allow that, put ? after the key that may be absent, as in: at "%s?"`, r.Path)
	}
}
