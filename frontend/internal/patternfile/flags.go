package patternfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/runtime/cell"
)

var (
	// caseKey matches a key whose value is true or false, and says whether letter case counts.
	caseKey = regexp.MustCompile(`^(?i:(?:is[-_ ]?)?(?:ignore[-_ ]?case|no[-_ ]?case|icase|caseless|case[-_ ]?(?:in)?sensitive|insensitive|match[-_ ]?case))$`)

	// caseCountsKey matches those of caseKey's keys for which true means that letter case counts.
	caseCountsKey = regexp.MustCompile(`(?i:case[-_ ]?sensitive|match[-_ ]?case)$`)

	// flagsKey matches any other key under which tools keep the flags of a pattern.
	flagsKey = regexp.MustCompile(`(?i:flags?|modifiers?|options?|opts)$`)

	// pythonFlag matches a flag as only Python writes one: I, re.M or re.U, but not a bare U.
	pythonFlag = regexp.MustCompile(`\b[IMSX]\b|\.U\b`)
)

// flagsByName gives the letter for each name that other engines have for a flag.
var flagsByName = map[string]string{
	"ignorecase": "i", "caseinsensitive": "i", "caseless": "i", "nocase": "i",
	"multiline": "m", "dotall": "s", "singleline": "s", "ungreedy": "U",
	"unicode": "u", "global": "g", "verbose": "x", "extended": "x",
}

// flagNamed returns the letter of the flag that has this name, in any letter case, or "".
func flagNamed(name string) string {
	return flagsByName[strings.ToLower(withoutDashes.Replace(name))]
}

var withoutDashes = strings.NewReplacer("_", "", "-", "")

// textOf returns the text of a scalar, or the texts of a list with spaces between them.
func textOf(v *value) string {
	written := v.text
	for _, item := range v.items {
		written += " " + item.text
	}
	return written
}

// wordsOf splits a scalar, or a list of them, into words, and drops qualifiers: "re.I | re.M" gives I and M.
func wordsOf(v *value) []string {
	words := strings.FieldsFunc(textOf(v), func(c rune) bool { return strings.ContainsRune(" ,|", c) })
	for i, word := range words {
		words[i] = word[strings.LastIndex(word, ".")+1:]
	}
	return words
}

// changesMatching reports whether the value of a key gives a flag that changes what a pattern matches.
func changesMatching(key string, v *value) bool {
	letters, ok := readFlags(key, v)
	return ok && letters != "" && !strings.EqualFold(key, "verbose") && !strings.EqualFold(key, "extended") // these keys are seldom about patterns
}

// hidesFlags reports whether a value that [readFlags] cannot read has flags all the same: among other
// words, as in [nocase, wide]; in a table, as in {ignore_case: true}; or as the bits of a number.
func hidesFlags(key string, v *value) bool {
	if v.kind == table {
		for i, inner := range v.keys {
			if isFlagsKey(inner) && changesMatching(inner, v.items[i]) {
				return true
			}
		}
		return false
	}
	if bits, err := strconv.Atoi(v.text); err == nil {
		return bits != 0 && strings.HasSuffix(strings.ToLower(key), "flags")
	}
	return slices.ContainsFunc(wordsOf(v), func(word string) bool { return strings.ContainsAny(flagNamed(word), "imsU") })
}

// isFlagsKey reports whether tools keep a pattern's flags, or one of them, under a key of this name.
func isFlagsKey(key string) bool {
	return caseKey.MatchString(key) || flagsKey.MatchString(key) || flagNamed(key) != ""
}

// readFlags returns the flags that the value of a key gives, as letters. The value is letters ("im"),
// names ("re.IGNORECASE | re.DOTALL"), a list of those, or a bool under a key such as ignore_case.
// The flags g and u are dropped, since a set always finds every match and reads UTF-8. ok is
// false if the value is not flags.
func readFlags(key string, v *value) (letters string, ok bool) {
	if caseKey.MatchString(key) {
		truth, isBool := (&cell.Cell{Text: v.text}).AsBool()
		if isBool && truth != caseCountsKey.MatchString(key) {
			return "i", true
		}
		return "", v.kind == scalar && (isBool || v.text == "")
	}
	if truth, isBool := (&cell.Cell{Text: v.text}).AsBool(); isBool && flagNamed(key) != "" {
		if truth {
			letters = strings.Trim(flagNamed(key), "gu")
		}
		return letters, true
	}
	// Python has a capital letter for each flag, and its U stands for Unicode, not for ungreedy.
	isPython := pythonFlag.MatchString(textOf(v))
	for _, word := range wordsOf(v) {
		if letter := flagNamed(word); letter != "" {
			word = letter
		} else if isPython && len(word) == 1 {
			word = strings.ToLower(word)
		}
		if strings.Trim(word, "imsUxgu") != "" {
			return "", false
		}
		letters += strings.NewReplacer("g", "", "u", "").Replace(word)
	}
	return letters, !holdsTable(v)
}

// flagsOf returns the flag letters, such as "im", for the patterns in the table entry: those under
// the key that the `flags` clause names, or else outer, the flags of the enclosing tables. It
// reports an error for any other key that seems to hold flags, unless the clause is flags "".
func (r *reader) flagsOf(entry *value, outer string) string {
	if r.Flags != nil && *r.Flags != "" {
		r.refuseRepeated(entry, *r.Flags)
	}
	for i, key := range entry.keys {
		isNamed := r.Flags != nil && *r.Flags == key
		if !isNamed && (r.Flags != nil && *r.Flags == "" || key == r.Label || !isFlagsKey(key)) {
			continue
		}
		switch letters, ok := readFlags(key, entry.items[i]); {
		case isNamed && !ok:
			r.problems.Errorf(entry.items[i].at, "these are not flags that a pattern can have").Hintf("the flags are i, m, s, x and U")
		case isNamed:
			outer = letters
		case slices.Contains(r.refusedKeys, key):
		case !ok && hidesFlags(key, entry.items[i]):
			r.refusedKeys = append(r.refusedKeys, key)
			r.problems.Errorf(entry.items[i].at, "the key %q seems to hold the flags of a pattern, in a form that cannot be read", key).
				Hintf(`write them as letters, such as "i", and flags %q after the file's name; or write flags "" there to ignore them`, key)
		case changesMatching(key, entry.items[i]):
			r.refusedKeys = append(r.refusedKeys, key)
			r.problems.Errorf(entry.items[i].at, "the key %q looks like the flags of a pattern, which would be ignored", key).
				Hintf(`after the file's name, write flags %q to apply them, or flags "" to ignore them`, key)
		}
	}
	return outer
}

// refuseStrayFlags reports an error if entry lacks the key that the `flags` clause names, but has flags
// that were meant for it: under a misspelling of the key, or where the clause would lead if it were a path.
func (r *reader) refuseStrayFlags(entry *value, patternKey string) {
	if r.Flags == nil || *r.Flags == "" || entry.get(*r.Flags) != nil || r.problems.HasErrors() {
		return
	}
	key := *r.Flags
	if first, _, isPath := strings.Cut(key, "."); isPath && entry.get(first) != nil {
		r.problems.Errorf(entry.get(first).at, "flags takes one key, not the path %q", key).
			Hintf("the flags must stand beside the pattern, or in a table around it")
	}
	if near := diag.Nearest(key, entry.keys); near != "" && near != patternKey && near != r.Label && changesMatching(key, entry.get(near)) {
		r.problems.Errorf(entry.get(near).at, "this entry has no key %q for its flags, but it has %q", key, near).
			Hintf("correct the key here, or after flags")
	}
}

// betweenSlashes matches a pattern as JavaScript or PHP writes one, if a flag or an anchor shows that
// it is no path: /abc/i, /abc/g or /^abc/.
var betweenSlashes = regexp.MustCompile(`^/(?:(?:[^/\\]|\\.)+/(?:[gmsux]{0,5}i[gmsux]{0,5}|g[msux]{0,4})|(?:\^.*|.*[^\\]\$)/[gimsux]{0,6})$`)
