package syntax

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
)

// A role is a fact about a token that the parser knows and the token's text does not show, such as
// whether a minus sign is unary. The formatter changes only the space between tokens, guided by
// their roles, so it cannot lose a comment or regroup an expression.
type role uint8

const (
	startsStatement role = 1 << iota // or a declaration, a case, an import of a group
	opensBlock                       // a brace that holds statements, unlike a record's
	closesBlock
	followsBlock  // `else`
	followsLabel  // the `when` of a labelled rule, the type of a record's field
	joinsNext     // a unary operator, a type's prefix
	joinsPrevious // the bracket of a call or an index
	standsApart   // with a space on both sides: the colon of ?:, the dot of an import
)

// mark gives the current token a role, if the parser is running for the formatter.
func (p *parser) mark(r role) {
	if p.roles != nil {
		p.roles[p.tok.start] |= r
	}
}

// indentation is one level of indentation. It is spaces, because rule authors' editors show tabs at
// different widths.
const indentation = "    "

// Format returns the source in the standard layout, or its syntax errors.
//
// Line breaks inside an expression stay where they are. Each statement gets its own line, except
// in a block that was written on one line. Rules' labels and trailing comments are aligned.
func Format(source *diag.Source) (string, diag.List) {
	p := newParser(source)
	p.roles = map[int]role{}
	p.file()
	if p.errors.HasErrors() {
		return "", p.errors
	}
	pieces := readPieces(source, p.roles)
	placeBreaks(pieces)
	lines := layOut(pieces)
	align(lines, func(l *line) (*string, *string) { return &l.label, &l.code })
	for i := range lines {
		lines[i].code = lines[i].label + lines[i].code
	}
	align(lines, func(l *line) (*string, *string) { return &l.code, &l.comment })

	var text strings.Builder
	for _, l := range lines {
		if l.afterBlank {
			text.WriteByte('\n')
		}
		text.WriteString(strings.Repeat(indentation, l.indent) + l.code + l.comment + "\n")
	}
	return text.String(), nil
}

// A piece is a token or a comment, with its place in the layout.
type piece struct {
	text   string
	kind   kind
	role   role
	breaks int // line breaks before it: 0, 1, or 2 for a blank line
}

func (p piece) is(r role) bool { return p.role&r != 0 }
func (p piece) starts() bool   { return p.is(startsStatement) }
func (p piece) opens() bool    { return p.text == "(" || p.text == "[" || p.text == "{" }
func (p piece) closes() bool   { return p.text == ")" || p.text == "]" || p.text == "}" }

func readPieces(source *diag.Source, roles map[int]role) (pieces []piece) {
	s := scanner{source: source, text: source.Text}
	for {
		t, breaks := s.scan()
		if t.kind == endOfFile {
			return pieces
		}
		pieces = append(pieces, piece{t.text, t.kind, roles[t.start], min(breaks, 2)})
	}
}

// placeBreaks adjusts the number of line breaks before each of pieces, the tokens and comments of a
// file. For example, an opening brace joins the line before, each statement of a block of several
// lines starts a line, and a blank line follows such a block at the top level.
func placeBreaks(pieces []piece) {
	// A brace and an `else` join the line before, unless a comment ends it.
	for i := 1; i < len(pieces); i++ {
		if pieces[i].is(opensBlock|followsBlock) && pieces[i-1].kind != comment {
			pieces[i].breaks = 0
		}
	}
	spread := spreadBlocks(pieces)
	var blocks []int // the index of the opening brace of each open block
	afterBlock := false
	for i := range pieces {
		p := &pieces[i]
		if (len(blocks) == 0 || spread[blocks[len(blocks)-1]]) && p.is(startsStatement|closesBlock) {
			// A comment that precedes a statement on its line stays with it.
			if p.is(closesBlock) || !precededOnLine(pieces, i) {
				p.breaks = max(p.breaks, 1)
			}
		}
		if afterBlock && p.breaks > 0 {
			p.breaks, afterBlock = 2, false
		}
		if p.closes() || i > 0 && pieces[i-1].opens() {
			p.breaks = min(p.breaks, 1)
		}
		if p.is(opensBlock) {
			blocks = append(blocks, i)
		} else if p.is(closesBlock) {
			afterBlock = len(blocks) == 1 && spread[blocks[0]]
			blocks = blocks[:len(blocks)-1]
		}
	}
}

// precededOnLine reports whether pieces[i] directly follows a comment that starts its line, as in
// `/* note */ say x`.
func precededOnLine(pieces []piece, i int) bool {
	return i > 0 && pieces[i].breaks == 0 && pieces[i-1].kind == comment && (i == 1 || pieces[i-1].breaks > 0)
}

// spreadBlocks reports, for the index of each block's opening brace, whether the block takes more
// than one line.
func spreadBlocks(pieces []piece) map[int]bool {
	spread := map[int]bool{}
	var blocks []int
	lastBreak := -1
	for i, p := range pieces {
		if p.breaks > 0 {
			lastBreak = i
		}
		if p.is(opensBlock) {
			blocks = append(blocks, i)
		} else if p.is(closesBlock) {
			open := blocks[len(blocks)-1]
			spread[open], blocks = lastBreak > open, blocks[:len(blocks)-1]
		}
	}
	return spread
}

// A line of formatted output has three columns, any of which may be empty: a rule's label, the
// code, and a trailing comment.
type line struct {
	afterBlank           bool
	indent               int
	label, code, comment string
}

// A bracket is an opening bracket that is not closed yet. indent is the indentation of the
// statement or line that opened it.
type bracket struct {
	indent int
	block  bool
}

func layOut(pieces []piece) (lines []line) {
	open := []bracket{{indent: -1, block: true}}
	statementIndent := 0
	for start, end := 0, 0; start < len(pieces); start = end {
		for end++; end < len(pieces) && pieces[end].breaks == 0; end++ {
		}
		l := line{afterBlank: start > 0 && pieces[start].breaks > 1, indent: indentOf(pieces[start:], open[len(open)-1])}
		var code strings.Builder
		indent := l.indent
		for i := start; i < end; i++ {
			p := pieces[i]
			switch {
			case i > start && i == end-1 && strings.HasPrefix(p.text, "//"):
				l.comment = p.text
				continue
			case p.is(followsLabel) && i > start && pieces[start].is(startsStatement) && !slices.ContainsFunc(pieces[start+1:i], piece.starts):
				l.label = code.String()
				code.Reset()
			case i > start:
				code.WriteString(spaceBetween(pieces[i-1], p))
			}
			code.WriteString(p.text)

			if p.is(startsStatement) {
				statementIndent = indent
			}
			switch {
			case p.is(opensBlock):
				open = append(open, bracket{indent: statementIndent, block: true})
			case p.opens():
				open = append(open, bracket{indent: indent})
			case p.closes():
				closed := open[len(open)-1]
				open, indent = open[:len(open)-1], min(indent, closed.indent)
				if closed.block {
					statementIndent = closed.indent
				}
			}
		}
		l.code = code.String()
		lines = append(lines, l)
	}
	return lines
}

// indentOf returns the indentation level of the line that starts with pieces[0]. inside is the
// innermost bracket that is open there. The level is that of inside for a closing bracket, two more
// for a line that continues a statement in a block, and otherwise one more.
func indentOf(pieces []piece, inside bracket) int {
	if pieces[0].closes() {
		return inside.indent
	}
	// A comment is indented like the code below it. Limiting the search for that code keeps the
	// time linear for a file of nothing but comments.
	const reach = 200
	for _, p := range pieces[:min(len(pieces), reach)] {
		if p.kind == comment {
			continue
		}
		if inside.block && !p.is(startsStatement|closesBlock|followsBlock|opensBlock) {
			return inside.indent + 2 // it continues a statement
		}
		break
	}
	return inside.indent + 1
}

func spaceBetween(left, right piece) string {
	switch {
	case left.kind == comment || right.kind == comment:
		return " "
	case left.kind == textHead || left.kind == textMiddle:
		if right.text == "{" { // Without the space, {{ would be an escaped brace.
			return " "
		}
		return ""
	case right.kind == textMiddle || right.kind == textTail, left.is(opensBlock) && right.is(closesBlock):
		return ""
	case left.is(opensBlock) && left.text == "(" || right.is(closesBlock) && right.text == ")":
		return ""
	case right.is(startsStatement) && !left.is(opensBlock):
		return "  " // two statements on one line
	case left.is(opensBlock|standsApart) || right.is(closesBlock|standsApart):
		return " "
	case left.opens() || right.closes() || left.is(joinsNext) || right.is(joinsPrevious):
		return ""
	case right.text == "," || right.text == ":" || right.text == ";":
		return ""
	case left.text == "." || right.text == "." || isRange(left.text) || isRange(right.text):
		return ""
	}
	return " "
}

func isRange(text string) bool { return text == ".." || text == "..<" }

// maxAligned is the greatest width of a column that is aligned. A wider one would push its
// neighbours too far to the right.
const maxAligned = 100

// align pads the left of two columns, which columns selects, so that the right one starts at the
// same place in each run of adjacent lines that have both.
func align(lines []line, columns func(*line) (left, right *string)) {
	width := func(l *line) int {
		left, right := columns(l)
		if *left == "" || *right == "" {
			return 0
		}
		return diag.Width(*left)
	}
	alone := func(l *line) bool {
		left, _ := columns(l)
		return width(l) == 0 || width(l) > maxAligned || strings.Contains(*left, "\n")
	}
	for start, end := 0, 0; start < len(lines); start = end {
		widest := width(&lines[start])
		for end++; end < len(lines) && !alone(&lines[start]); end++ {
			if next := &lines[end]; next.afterBlank || next.indent != lines[start].indent || alone(next) {
				break
			}
			widest = max(widest, width(&lines[end]))
		}
		for i := start; i < end && widest > 0; i++ {
			left, _ := columns(&lines[i])
			*left += strings.Repeat(" ", widest-diag.Width(*left)+1)
		}
	}
}
