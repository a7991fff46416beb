package syntax

import (
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
)

// The scanner cuts f"a {x} b {y} c" into the tokens `f"a {`, x, `} b {`, y and `} c"`, so that
// what is in braces is parsed, described and formatted as any other expression is.

// A hole is the {…} of an f-string that the scanner is currently inside.
type hole struct {
	quote  byte
	start  int // of its opening brace
	braces int // how many braces of record literals are open inside the hole
}

func startsInterpolation(text string) bool {
	return len(text) > 1 && text[0] == 'f' && strings.IndexByte("\"'`", text[1]) >= 0
}

// endsHole reports whether the character r is the brace that closes the innermost hole. It keeps
// count of the other braces that it is given.
func (s *scanner) endsHole(r rune) bool {
	if len(s.holes) == 0 {
		return false
	}
	open := &s.holes[len(s.holes)-1]
	switch r {
	case '{':
		open.braces++
	case '}':
		open.braces--
	}
	return open.braces < 0
}

// abandonHoles reports that an f-string's { is still open at the end of the line. It deletes the
// errors found after that brace, which only follow from the missing }.
func (s *scanner) abandonHoles() {
	start := s.holes[0].start
	s.errors = slices.DeleteFunc(s.errors, func(d *diag.Diagnostic) bool { return int(d.Range.Start) > start })
	s.errorf(start, start+1, "this { is not closed").Hintf("end it with }, or write {{ for a plain brace")
	s.holes = nil
}

// scanPart scans one literal part of an f-string, from the f or from a hole's closing brace, up to
// the next hole or the closing quote. It returns the token's kind and the decoded text.
func (s *scanner) scanPart() (kind, string) {
	start, beforeHole, last := s.offset, textHead, wholeText
	var quote byte
	if s.text[start] == 'f' {
		quote, s.offset = s.text[start+1], start+2
	} else {
		quote, s.offset = s.holes[len(s.holes)-1].quote, start+1
		s.holes, beforeHole, last = s.holes[:len(s.holes)-1], textMiddle, textTail
	}
	var decoded strings.Builder
	for s.offset < len(s.text) && (s.text[s.offset] != '\n' || quote == '`') {
		rest := s.text[s.offset:]
		value, length := rest[:1], 1
		switch {
		case rest[0] == quote:
			s.offset++
			return last, decoded.String()
		case strings.HasPrefix(rest, "{{"), strings.HasPrefix(rest, "}}"):
			length = 2
		case rest[0] == '{':
			s.holes = append(s.holes, hole{quote: quote, start: s.offset})
			s.offset++
			return beforeHole, decoded.String()
		case rest[0] == '}':
			s.errorf(s.offset, s.offset+1, "this } closes nothing").Hintf("write }} for a plain brace")
		case rest[0] == '\\' && quote != '`':
			value, length = unescape(rest)
			if length == 0 {
				s.reportEscape()
				length = 1
			}
		}
		decoded.WriteString(value)
		s.offset += length
	}
	s.errorf(start, s.offset, "this text is not closed on its line").Hintf("end it with %c", quote)
	return invalid, ""
}

// interpolation = wholeText | textHead expr { textMiddle expr } textTail .
func (p *parser) interpolation() Expr {
	text := &Interpolation{Range: p.here()}
	for {
		part := p.tok
		text.Parts = append(text.Parts, &StringLit{p.advance(), part.value})
		if part.kind == wholeText || part.kind == textTail {
			text.Range = p.since(text.Range)
			return text
		}
		if p.tok.kind == textMiddle || p.tok.kind == textTail {
			p.fail(p.source.Range(part.end-1, p.tok.start+1), "these braces have no value in them", "write {{ and }} for plain braces")
		}
		text.Parts = append(text.Parts, p.expr())
		if p.at(":") {
			p.fail(p.here(), "braces take only a value, with no format", "for two places, write {fixed(x, 2)}")
		} else if p.tok.startsLine || p.tok.kind == endOfFile { // the scanner has reported it
			panic(bailout{})
		} else if p.tok.kind != textMiddle && p.tok.kind != textTail {
			p.expected(`"}"`)
		}
	}
}
