package matcher

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rulegen/rulegen/codegen/internal/gen"
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// This file makes the names in generated matchers. Variables, labels and tables are named for a
// topic, which is the group that they serve or else the characters that they match. A topic begins
// with a capital, as in UserID or DigitOrDot. A role is added to it, as in userIDStart.

// The most characters in a topic. They keep a label or a table within [ir.MaxName], with its role
// and a number that makes it unique.
const (
	longestGroupTopic = 22
	longestSetTopic   = 20
)

// helperName returns the name of a declaration that a regex has only one of, such as its Search function.
func helperName(file *gen.File, regex *ir.Regex, role string) string {
	return file.Helper(regex, "regex"+ir.Capitalized(regex.Name)+role)
}

// tableName returns a new name for one of the tables of a regex. If it must be shortened, the
// regex's name gives way, since the role is what tells the tables apart.
func tableName(file *gen.File, regex *ir.Regex, role string) string {
	return file.Fresh(ir.Shortened("regex"+ir.Capitalized(regex.Name), ir.MaxName-utf8.RuneCountInString(role)) + role)
}

func (w *writer) groupName(group int) string {
	if w.anonymous {
		return ""
	}
	return w.matcher.Regex.Pattern.Names[group]
}

// groupTopic returns the word from which variables and labels for a capture group are named. That
// is the group's field in the result of Parse, such as UserID. A group with no name gives Group2,
// say, by its number within this function.
func (w *writer) groupTopic(group int) string {
	if name := w.groupName(group); name != "" {
		return ir.Shortened(ir.FieldName(name), longestGroupTopic)
	}
	return "Group" + strconv.Itoa(group-w.groupBase)
}

// topic returns the word from which the variables and labels of a loop or alternation are named. It
// is the name of the innermost named group around it or, without one, a word for what its body
// block matches first, such as Digits.
func (w *writer) topic(block match.Block) string {
	for _, group := range slices.Backward(w.open) {
		if w.groupName(group) != "" {
			return w.groupTopic(group)
		}
	}
	return w.beginning(block)
}

// beginning returns a capitalized word for the first thing that block matches, for use in generated
// names: \d+ gives Digits, and a named group gives its name. The default is Nothing.
func (w *writer) beginning(block match.Block) string {
	for _, op := range block {
		switch op := op.(type) {
		case *match.Define:
			if op.To.Kind == match.Anchor && w.groupName(op.To.First) != "" {
				return w.groupTopic(op.To.First)
			}
		case *match.Search:
			return seqTopic(op.Seq)
		case *match.SearchBack:
			return seqTopic(op.Seq)
		case *match.SearchSetBack:
			return setTopic(op.Set)
		case *match.CountSetBack:
			return setTopic(op.Set) + "s"
		case *match.SearchOneOf:
			return seqTopic(op.Seqs[0])
		case *match.SearchWord:
			return seqTopic(pattern.SeqOf(op.Words[0]))
		case *match.CountSeq:
			return seqTopic(op.Seq)
		case *match.SearchSet:
			return setTopic(op.Set)
		case *match.CountSet:
			return setTopic(op.Set) + "s"
		case *match.Count:
			return w.beginning(op.Body)
		case *match.Try:
			return w.beginning(op.Body)
		case *match.Part:
			return w.beginning(op.Body)
		case *match.Dispatch:
			return w.beginning(op.Arms[0].Body)
		}
	}
	return "Nothing"
}

var punctuation = map[rune]string{
	'/': "Slash", '\\': "Backslash", '?': "Question", '!': "Bang", '=': "Equals", '+': "Plus", '*': "Star",
	'%': "Percent", '&': "Ampersand", '#': "Hash", '@': "At", '$': "Dollar", '|': "Bar", '\'': "Apostrophe",
	'(': "Paren", '[': "Bracket", '{': "Brace", '<': "Less", '>': "Greater", '\r': "Return",
	')': "CloseParen", ']': "CloseBracket", '}': "CloseBrace", '^': "Caret", '~': "Tilde", '`': "Backquote",
}

// seqTopic returns a capitalized word for seq, for use in generated names. It is the ASCII letters
// that seq begins with, 12 at most, or else a name for the set seq[0], such as Digit.
func seqTopic(seq []pattern.ByteSet) string {
	const longest = 12
	var word []byte
	for _, set := range seq[:min(len(seq), longest)] {
		b := set.First()
		if set.Len() > 2 || b >= utf8.RuneSelf || !unicode.IsLetter(rune(b)) || set.Len() == 2 && !set.Has(b|0x20) {
			break
		}
		if set.Len() == 2 {
			b |= 0x20
		}
		word = append(word, b)
	}
	if word != nil {
		return ir.Capitalized(string(word))
	}
	return byteSetTopic(seq[0])
}

// byteSetTopic is setTopic for a set of bytes.
func byteSetTopic(bytes pattern.ByteSet) string {
	var set pattern.Set
	for b := range bytes.Intersect(pattern.HighBytes.Not()).All() {
		set = set.Union(pattern.SetOf(rune(b)))
	}
	if !bytes.Not().Overlaps(pattern.HighBytes) {
		set = set.Union(pattern.NonASCII)
	} else if bytes.Overlaps(pattern.HighBytes) {
		set = set.Union(pattern.SetOf(utf8.RuneSelf)) // stands for some of the bytes beyond ASCII
	}
	return setTopic(set)
}

// setTopic names a set by its members: \d gives Digit, [a-z_] gives LowerOrUnderscore, and [^,]
// gives NotComma. Members that do not fit in longestSetTopic are called Other.
func setTopic(set pattern.Set) string {
	// A bit-parallel match reads only ASCII, and so has [^,] as a set of 127 characters.
	const mostOfASCII = 96
	if set.IsASCII() && set.Len() > mostOfASCII {
		set = set.Union(pattern.NonASCII)
	}
	outside := set.Not()
	switch {
	case len(set) == 0:
		return "Nothing"
	case len(outside) == 0:
		return "AnyChar"
	case nounTopic(set) != "":
		return nounTopic(set)
	}
	prefix := ""
	if set.HasAllNonASCII() && outside.Len() < utf8.RuneSelf/2 {
		prefix, set = "Not", outside
	}
	names := memberNames(set)
	topic := prefix + strings.Join(names, "Or")
	for len(topic) > longestSetTopic && len(names) > 1 {
		names = names[:len(names)-1]
		topic = prefix + strings.Join(names, "Or") + "OrOther"
	}
	return ir.Shortened(topic, longestSetTopic)
}

// nounTopic returns the English name of a well-known character set in upper camel case, for use in
// generated names. It returns "" for any other set.
func nounTopic(set pattern.Set) string {
	noun := set.Noun()
	if noun == "" {
		return ""
	}
	return ir.FieldName(strings.NewReplacer(" ", "_", "-", "", "character", "char").Replace(noun))
}

// namedSubsets are the sets that memberNames calls by one word, the larger ones first.
var namedSubsets = []struct {
	name string
	set  pattern.Set
}{
	{"Word", pattern.WordChars},
	{"Alnum", pattern.WordChars.Minus(pattern.SetOf('_'))},
	{"Letter", pattern.Set{{Lo: 'A', Hi: 'Z'}, {Lo: 'a', Hi: 'z'}}},
	{"Lower", pattern.Set{{Lo: 'a', Hi: 'z'}}},
	{"Upper", pattern.Set{{Lo: 'A', Hi: 'Z'}}},
	{"Digit", pattern.Set{{Lo: '0', Hi: '9'}}},
	{"Space", pattern.SetOf('\t', '\n', '\f', '\r', ' ')},
}

// memberNames returns words that together describe the members of set. None begins with a digit.
func memberNames(set pattern.Set) (names []string) {
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, subset := range namedSubsets {
		if subset.set.Within(set) {
			add(subset.name)
			set = set.Minus(subset.set)
		}
	}
	alphanumerics := pattern.WordChars.Minus(pattern.SetOf('_'))
	for _, r := range set.Intersect(alphanumerics) {
		name := string(unicode.ToUpper(r.Lo))
		if r.Hi > r.Lo {
			name += "To" + string(unicode.ToUpper(r.Hi))
		}
		if unicode.IsDigit(r.Lo) {
			name = "Digit" + name
		}
		add(name)
	}
	for c := range set.Intersect(pattern.ASCII).Minus(alphanumerics).Chars() {
		add(cmp.Or(punctuation[c], nounTopic(pattern.SetOf(c)), "Control"))
	}
	if !set.IsASCII() {
		add("NonASCII")
	}
	return names
}

// local returns the name of a variable or label, made of a topic in lower camel case and a role.
// UserID and Start give userIDStart, and URL and Start give urlStart.
func local(topic, role string) string {
	capitals := len(topic) - len(strings.TrimLeftFunc(topic, unicode.IsUpper))
	if capitals > 1 && capitals < len(topic) && unicode.IsLower(rune(topic[capitals])) {
		capitals--
	}
	return strings.ToLower(topic[:capitals]) + topic[capitals:] + role
}

// shortened cuts a pattern to what one line of a comment holds.
func shortened(source string) string {
	const longest = 80
	if utf8.RuneCountInString(source) > longest {
		return fmt.Sprintf("%.*s…", longest, source)
	}
	return source
}
