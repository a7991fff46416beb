package matcher

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Variables and labels are named for a topic: the group that they serve, or
// else what is matched. A topic begins with a capital, as in UserID or Digits.

func (w *writer) groupName(group int) string {
	if w.anonymous {
		return ""
	}
	return w.matcher.Regex.Pattern.Names[group]
}

// groupTopic is the field that Parse has for a group, or its number within this function.
func (w *writer) groupTopic(group int) string {
	if name := w.groupName(group); name != "" {
		return ir.FieldName(name)
	}
	return "Group" + strconv.Itoa(group-w.groupBase)
}

// topic is that of a loop or a choice: the innermost open group that has a name, or else what block begins with.
func (w *writer) topic(block match.Block) string {
	for _, group := range slices.Backward(w.open) {
		if w.groupName(group) != "" {
			return w.groupTopic(group)
		}
	}
	return w.beginning(block)
}

// beginning names the first thing that block matches.
func (w *writer) beginning(block match.Block) string {
	for _, op := range block {
		switch op := op.(type) {
		case *match.Define:
			if op.To.Kind == match.Anchor && w.groupName(op.To.First) != "" {
				return w.groupTopic(op.To.First)
			}
		case *match.Search:
			return seqTopic(op.Seq)
		case *match.SearchOneOf:
			return seqTopic(op.Seqs[0])
		case *match.CountSeq:
			return seqTopic(op.Seq)
		case *match.SearchSet:
			return setTopic(op.Set, "Char")
		case *match.CountSet:
			return setTopic(op.Set, "Char") + "s"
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
}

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
	if b := seq[0].First(); b >= '0' && b <= '9' && seq[0].Len() < 10 {
		return "Digit" // a name cannot begin with one
	}
	return byteSetTopic(seq[0])
}

func byteSetTopic(bytes pattern.ByteSet) string {
	var chars []rune
	for b := range bytes.All() {
		chars = append(chars, rune(b))
	}
	switch set := pattern.SetOf(chars...); {
	case len(chars) == 0:
		return "Nothing"
	case len(chars) == 1 && punctuation[chars[0]] != "":
		return punctuation[chars[0]]
	case len(chars) == 1 && set.Within(pattern.WordChars) && chars[0] != '_':
		return string(unicode.ToUpper(chars[0]))
	case len(set) == 1 && set.Within(digits) && !digits.Within(set):
		return fmt.Sprintf("%cTo%c", set[0].Lo, set[0].Hi)
	default:
		return setTopic(set, "Char")
	}
}

var digits = pattern.Set{{Lo: '0', Hi: '9'}}

func setTopic(set pattern.Set, otherwise string) string {
	if noun := set.Noun(); noun != "" {
		return ir.FieldName(strings.NewReplacer(" ", "_", "-", "", "character", "char").Replace(noun))
	}
	return otherwise
}

// local begins a name with a topic: UserID and Start give userIDStart, and URL gives urlStart.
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
