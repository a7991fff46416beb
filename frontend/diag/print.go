package diag

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// MaxPrinted is how many diagnostics Print shows. More would scroll the first, which often
// explains the rest, off the screen.
const MaxPrinted = 20

// An excerpt shows excerptWidth bytes of a long line, starting about excerptLead bytes before the caret.
const excerptWidth, excerptLead = 120, 40

// Print writes the diagnostics in the order of Sorted, each with its source line and a caret.
// After MaxPrinted of them it says how many remain.
func (l List) Print(w io.Writer) {
	sorted := l.Sorted()
	shown := sorted[:min(len(sorted), MaxPrinted)]
	for _, d := range shown {
		fmt.Fprintf(w, "%s\n%s", printable(d.String()), excerpt(d.Range))
		if d.Hint != "" {
			fmt.Fprintf(w, "    hint: %s\n", printable(d.Hint))
		}
		for _, note := range d.Notes {
			fmt.Fprintf(w, "%s\n%s", printable(headline(note.Range, "note: "+note.Message)), excerpt(note.Range))
		}
	}
	if rest := sorted[len(shown):]; len(rest) > 0 {
		kind := "problem"
		if !rest.HasErrors() {
			kind = "warning"
		}
		if len(rest) > 1 {
			kind += "s"
		}
		fmt.Fprintf(w, "and %d more %s\n", len(rest), kind)
	}
}

func headline(at Range, message string) string {
	if at.Source == nil {
		return message
	}
	return at.Position() + ": " + message
}

// excerpt returns the line on which a range starts and, below it, a mark under the range.
func excerpt(at Range) string {
	if at.Source == nil {
		return ""
	} else if at.Source.Cell != nil {
		return at.Source.Cell.excerpt()
	}
	line, text := at.Source.Line(at.Line()), at.Source.Text
	if strings.TrimSpace(line.Text()) == "" {
		return ""
	}
	from := max(line.Start, min(at.Start-excerptLead, line.End-excerptWidth))
	to := min(line.End, from+excerptWidth)
	for from < at.Start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to < line.End && to > at.Start && !utf8.RuneStart(text[to]) {
		to--
	}
	end := max(at.Start, min(at.End, to))
	before, marked, after := printable(text[from:at.Start]), printable(text[at.Start:end]), printable(text[end:to])
	if from > line.Start {
		before = "..." + before
	}
	if to < line.End {
		after += "..."
	}
	shown := strings.ReplaceAll(before+marked+after, "\t", tab)
	return fmt.Sprintf("    %s\n    %s^%s\n", shown, strings.Repeat(" ", Width(before)), strings.Repeat("~", max(Width(marked)-1, 0)))
}

// tab is how a tab is shown, so that the caret lines up whatever the terminal's tab stops are.
const tab = "    "

// printable replaces control characters by U+FFFD, so that quoted source cannot send commands to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return utf8.RuneError
		}
		return r
	}, text)
}

// Width returns how many columns of a terminal the text takes.
func Width(text string) int {
	columns := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\t':
			columns += len(tab)
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
