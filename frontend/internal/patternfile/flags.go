package patternfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/runtime/cell"
)

var (
	// caseKey matches a key whose value is true or false, and says whether letter case counts.
	caseKey = regexp.MustCompile(`^(?i:(?:is[-_ ]?)?(?:ignore[-_ ]?case|no[-_ ]?case|icase|caseless|case[-_ ]?(?:in)?sensitive|insensitive|match[-_ ]?case))$`)

	// caseCountsKey matches those of caseKey's keys for which true means that letter case counts.
	caseCountsKey = regexp.MustCompile(`(?i:case[-_ ]?sensitive|match[-_ ]?case)$`)

	// flagsKey matches any other key under which tools keep the flags of a pattern.
	flagsKey = regexp.MustCompile(`(?i:flags?|modifiers?|options?|opts)$`)
)

// flagsByName gives the letter for each name that other engines have for a flag.
var flagsByName = map[string]string{
	"ignorecase": "i", "caseinsensitive": "i", "caseless": "i", "nocase": "i",
	"multiline": "m", "dotall": "s", "singleline": "s", "ungreedy": "U",
	"unicode": "u", "global": "g", "verbose": "x", "extended": "x",
}

// readFlags returns the flags that the value of a key gives, as letters. The value is letters ("im"),
// names ("re.IGNORECASE | re.DOTALL"), a list of those, or a bool under a key such as ignore_case.
// The flags g and u are dropped, since a set always finds every match and reads UTF-8. ok is
// false if the value is not flags.
func readFlags(key string, v *value) (letters string, ok bool) {
	if caseKey.MatchString(key) {
		truth, isBool := cell.Cell{Text: v.text}.AsBool()
		if isBool && truth != caseCountsKey.MatchString(key) {
			return "i", true
		}
		return "", v.kind == scalar && (isBool || v.text == "")
	}
	written := v.text
	for _, item := range v.items {
		written += " " + item.text
	}
	for _, word := range strings.FieldsFunc(written, func(c rune) bool { return strings.ContainsRune(" ,|", c) }) {
		word = word[strings.LastIndex(word, ".")+1:]
		if letter := flagsByName[strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(word))]; letter != "" {
			word = letter
		} else if word == "I" || word == "M" || word == "S" { // Python's re.I
			word = strings.ToLower(word)
		}
		if strings.Trim(word, "imsUxgu") != "" {
			return "", false
		}
		letters += strings.NewReplacer("g", "", "u", "").Replace(word)
	}
	return letters, !holdsTable(v)
}

// flagsOf returns the flags for the patterns in a table: those under the key that the rules name,
// or else outer. It refuses any other key that looks like flags, unless the rules say flags "".
func (r *reader) flagsOf(entry *value, outer string) string {
	for i, key := range entry.keys {
		isNamed := r.Flags != nil && *r.Flags == key
		if !isNamed && (r.Flags != nil && *r.Flags == "" || key == r.Label || !caseKey.MatchString(key) && !flagsKey.MatchString(key)) {
			continue
		}
		switch letters, ok := readFlags(key, entry.items[i]); {
		case isNamed && (!ok || strings.Contains(letters, "x")):
			r.problems.Errorf(entry.items[i].at, "these are not flags that a pattern can have").Hintf("the flags are i, m, s and U")
		case isNamed:
			outer = letters
		case ok && letters != "" && !slices.Contains(r.refusedKeys, key):
			r.refusedKeys = append(r.refusedKeys, key)
			r.problems.Errorf(entry.items[i].at, "the key %q looks like the flags of a pattern, which would be ignored", key).
				Hintf(`after the file's name, write flags %q to apply them, or flags "" to ignore them`, key)
		}
	}
	return outer
}

// betweenSlashes matches a pattern as JavaScript or PHP writes one that ignores case: /abc/i.
var betweenSlashes = regexp.MustCompile(`^/(?:[^/\\]|\\.)+/[gmsu]{0,4}i[gmsu]{0,4}$`)
