package pattern

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Explain says in plain English what the pattern matches: a line for each of
// its parts in a row, with two more spaces before the lines inside a part. To
// keep within most lines it quotes the deepest parts, and past twice that it leaves out the last.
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
	depth int // how many levels of parts are laid open
}

// row explains the parts that n matches one after another.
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
	return e.choice(n, level)
}

// headed puts a heading before the explanation of n, on the same line if that is short.
func (e explainer) headed(heading string, n *Node, level int) []string {
	lines := e.row(n, level+1)
	if line, ok := oneLine(lines); ok {
		return []string{heading + ": " + line}
	}
	if level >= e.depth {
		return []string{heading + ": " + excerpt(n)}
	}
	if len(lines) > 1 && !slices.ContainsFunc(lines[1:], func(line string) bool { return line[0] != ' ' }) {
		lines[0] = heading + ": " + lines[0] // one part, with a heading of its own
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

// oneLine joins the lines of a row, where that is short and cannot be misread.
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

// counted describes least to most characters of set.
func counted(set Set, least, most int) string {
	noun, detail := set.Noun(), ""
	if noun == "" {
		noun = "character"
		switch outside := set.Not(); {
		case len(outside) == 0:
			detail = " of any kind"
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

// Noun returns the English for a member of a well-known set, or "". Its plural ends in s.
func (s Set) Noun() string { return nouns[s.String()] }

// spelledItems is n.Items, but a stretch of letters in any case is one Class that has a Text.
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

// foldedLetter returns the lower case of a set that holds just the cases of one letter.
func foldedLetter(set Set) (rune, bool) {
	if len(set) == 0 || set.Len() == 1 {
		return 0, false
	}
	return unicode.ToLower(set[0].Lo), slices.Equal(set, Spellings(set[0].Lo, true))
}
