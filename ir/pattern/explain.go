package pattern

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Explain describes in plain English what the pattern matches. Each item of the pattern gets a
// line, and the lines for nested items are indented by two more spaces. The parameter most is the
// number of lines to aim for: to stay within it, the most deeply nested items are quoted in regex
// syntax. If the top level alone takes over 2*most lines, only the first most are kept, and a last
// line counts the rest.
func (p *Pattern) Explain(most int) []string {
	lines := explainer{p.Names, 0}.row(p.Root, 0)
	for depth := 1; depth < most; depth++ {
		fuller := explainer{p.Names, depth}.row(p.Root, 0)
		if len(fuller) > most {
			break
		}
		lines = fuller
	}
	if len(lines) > 2*most {
		lines = append(lines[:most], fmt.Sprintf("and %d more parts", len(lines)-most))
	}
	return lines
}

type explainer struct {
	names []string
	depth int // how many levels of nesting are explained and not quoted
}

// row returns lines of English for each part of the sequence n in order, or the line "nothing" if n
// is empty. level is how deeply n is nested in the pattern.
func (e explainer) row(n *Node, level int) (lines []string) {
	for _, item := range spelledItems(n) {
		lines = append(lines, e.item(item, level)...)
	}
	if lines == nil {
		return []string{"nothing"}
	}
	return lines
}

func (e explainer) item(n *Node, level int) []string {
	switch n.Op {
	case Literal:
		return []string{quoted(n.Text)}
	case Class:
		if n.Text != "" {
			return []string{quoted(n.Text) + " in any case"}
		}
		return []string{counted(n.Set, 1, 1)}
	case Assert:
		return []string{[...]string{
			"the start of the text", "the end of the text", "the start of a line", "the end of a line",
			"the edge of a word", "no edge of a word",
		}[n.Assertion]}
	case Capture:
		if name := e.names[n.Group]; name != "" {
			return e.headed("group "+name, n.Subs[0], level)
		}
		return e.headed(fmt.Sprint("group ", n.Group), n.Subs[0], level)
	case Look:
		return e.headed(lookHeadings[n.Opener()], n.Subs[0], level)
	case Atomic:
		return e.headed("never giving any back", n.Subs[0], level)
	case Repeat:
		manner := ""
		if n.Lazy {
			manner = ", as few as possible"
		}
		if set, ok := n.SetLoop(); ok {
			return []string{counted(set, n.Min, n.Max) + manner}
		}
		return e.headed(amount(n.Min, n.Max)+" times"+manner, n.Subs[0], level)
	}
	if assertion, ok := unicodeBoundary(n); ok {
		return []string{e.item(&Node{Op: Assert, Assertion: assertion}, level)[0] + " in any script"}
	}
	return e.choice(n, level)
}

// lookHeadings holds the English for each kind of lookaround, by the text that opens it.
var lookHeadings = map[string]string{
	"(?=": "a place followed by", "(?!": "a place not followed by",
	"(?<=": "a place preceded by", "(?<!": "a place not preceded by",
}

// headed returns the English explanation of n, indented below heading or, if it is short, on the
// same line. level is how deeply the heading is nested; from e.depth on, n is quoted in regex
// syntax unless its explanation is short.
func (e explainer) headed(heading string, n *Node, level int) []string {
	lines := e.row(n, level+1)
	if line, ok := oneLine(lines); ok {
		return []string{heading + ": " + line}
	}
	if level >= e.depth {
		return []string{heading + ": " + excerpt(n)}
	}
	if len(lines) > 1 && !slices.ContainsFunc(lines[1:], func(line string) bool { return line[0] != ' ' }) {
		lines[0] = heading + ": " + lines[0] // n is one item, whose own heading can share this line
		return lines
	}
	return append([]string{heading + ":"}, indented(lines)...)
}

func (e explainer) choice(n *Node, level int) []string {
	branches := n.Subs
	optional := ""
	switch {
	case branches[len(branches)-1].Op == Empty:
		optional, branches = "optionally", branches[:len(branches)-1]
	case branches[0].Op == Empty:
		optional, branches = "only if needed", branches[1:]
	}
	if optional != "" && len(branches) > 0 {
		return e.headed(optional, NewAlternate(branches...), level)
	}
	var lines, simple []string
	for i, branch := range branches {
		heading := "or"
		if i == 0 {
			heading = "either"
		}
		explained := e.headed(heading, branch, level)
		lines = append(lines, explained...)
		if text := strings.TrimPrefix(explained[0], heading+": "); len(explained) == 1 && !strings.ContainsAny(text, ",:") {
			simple = append(simple, text)
		}
	}
	if line := "either " + strings.Join(simple, " or "); len(simple) == len(branches) && utf8.RuneCountInString(line) <= shortLine {
		return []string{line}
	}
	if level >= e.depth {
		return []string{fmt.Sprintf("one of %d choices: %s", len(branches), excerpt(n))}
	}
	return append([]string{"one of these:"}, indented(lines)...)
}

const shortLine = 72

// oneLine joins lines with ", then". It reports whether the result is short, and has no nesting
// that would make it ambiguous.
func oneLine(lines []string) (string, bool) {
	line := strings.Join(lines, ", then ")
	nested := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, " ") })
	unclear := slices.ContainsFunc(lines[:len(lines)-1], func(line string) bool { return strings.Contains(line, ": ") })
	return line, !nested && !unclear && utf8.RuneCountInString(line) <= shortLine
}

func indented(lines []string) []string {
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	return lines
}

func excerpt(n *Node) string {
	if source := n.String(); utf8.RuneCountInString(source) > shortLine {
		return fmt.Sprintf("`%.*s…`", shortLine, source)
	}
	return "`" + n.String() + "`"
}

func quoted(text string) string {
	if utf8.RuneCountInString(text) > shortLine {
		return fmt.Sprintf("%.*q…", shortLine, text)
	}
	return strconv.Quote(text)
}

func amount(least, most int) string {
	switch {
	case least == most:
		return strconv.Itoa(least)
	case most == Unbounded && least == 0:
		return "any number of"
	case most == Unbounded:
		return fmt.Sprint(least, " or more")
	case least == 0:
		return fmt.Sprint("up to ", most)
	}
	return fmt.Sprint(least, " to ", most)
}

// counted describes least to most characters of set in English, as in "2 to 4 digits".
func counted(set Set, least, most int) string {
	noun, detail := set.Noun(), ""
	if noun == "" {
		noun = "character"
		switch outside := set.Not(); {
		case len(outside) == 0:
			detail = " of any kind"
		case isUnicodeWord(set):
			noun, detail = "word character", " of any script"
		case isUnicodeWord(outside):
			detail = " outside the words of any script"
		case set.Len() == 1 && least == 0 && most == 1:
			return "an optional " + quoted(string(set[0].Lo))
		case set.Len() == 1:
			noun, detail = "copy", " of "+quoted(string(set[0].Lo))
		case slices.Equal(outside, SetOf('\n')):
			detail = " within the line"
		case outside.Len() == 1:
			detail = " other than " + quoted(string(outside[0].Lo))
		case set.HasAllNonASCII():
			detail = " other than " + outside.String()
		default:
			detail = " of " + set.String()
		}
	}
	switch {
	case least == 1 && most == 1:
		return "one " + noun + detail
	case most == 1:
		return "an optional " + noun + detail
	case noun == "copy":
		noun = "copie"
	}
	return amount(least, most) + " " + noun + "s" + detail
}

var nouns = map[string]string{
	`\d`: "digit", `\D`: "non-digit", `\w`: "word character", `\W`: "non-word character",
	`\s`: "whitespace character", `\S`: "non-space character",
	`[a-z]`: "lower-case letter", `[A-Z]`: "capital letter", `[A-Za-z]`: "ASCII letter", `[0-9A-Za-z]`: "alphanumeric",
	`[0-9A-Fa-f]`: "hex digit", `[0-9a-f]`: "lower-case hex digit", `[+\-]`: "sign",
	`[ ]`: "space", `[\t]`: "tab", `[\n]`: "newline", `[.]`: "dot", `[,]`: "comma", `[:]`: "colon", `[;]`: "semicolon",
	`[\-]`: "hyphen", `[_]`: "underscore", `["]`: "quote",
}

// Noun returns the English word for a member of a well-known set, such as "digit", or "" for any
// other set. Adding an s gives its plural.
func (s Set) Noun() string { return nouns[s.String()] }

// spelledItems is like n.Items, but merges each stretch of case-insensitive letters into one Class
// node whose Text is the word in lower case. (?i)get can then be explained as one item.
func spelledItems(n *Node) (items []*Node) {
	for _, item := range n.Items() {
		letter, folded := foldedLetter(item.Set)
		if last := len(items) - 1; folded && last >= 0 && items[last].Op == Class && items[last].Text != "" {
			items[last].Text += string(letter)
		} else if folded {
			items = append(items, &Node{Op: Class, Text: string(letter)})
		} else {
			items = append(items, item)
		}
	}
	return items
}

// foldedLetter reports whether set holds exactly the cases of one letter and, if so, returns that
// letter in lower case.
func foldedLetter(set Set) (rune, bool) {
	if len(set) == 0 || set.Len() == 1 {
		return 0, false
	}
	return unicode.ToLower(set[0].Lo), slices.Equal(set, Spellings(set[0].Lo, true))
}
