package syntax

import (
	"cmp"
	"go/build/constraint"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/rulegen/rulegen/frontend/diag"
)

// A scanner cuts a source into tokens. For a recognizable mistake, such as a typographic quote, it
// records an error and returns the token that was meant, so that one mistake gives one message.
type scanner struct {
	source   *diag.Source
	text     string
	offset   int
	errors   diag.List
	cutShort bool // an earlier error explains the end of the file, so no further error is reported there

	begun      bool // a token that is no comment has been read
	constraint string
	holes      []hole
}

func (s *scanner) errorf(start, end int, format string, args ...any) *diag.Diagnostic {
	return s.errors.Errorf(s.source.Range(start, end), format, args...)
}

// next returns the next token that is not a comment.
func (s *scanner) next() token {
	var doc []string
	startsLine := false
	for {
		t, lineBreaks := s.scan()
		startsLine = startsLine || t.startsLine || t.kind == comment && strings.Contains(t.text, "\n")
		if lineBreaks > 1 {
			doc = nil
		}
		switch {
		case t.kind != comment:
			t.startsLine, t.doc, s.begun = startsLine, strings.Join(doc, "\n"), true
			return t
		case t.startsLine && constraint.IsGoBuild(t.text):
			s.takeConstraint(t)
		case t.startsLine && strings.HasPrefix(t.text, "//"):
			doc = append(doc, strings.TrimPrefix(strings.Map(plainSpace, t.text[2:]), " "))
		default:
			doc = nil
		}
	}
}

// scan returns the next token or comment, and the number of line breaks before it.
func (s *scanner) scan() (t token, lineBreaks int) {
	if len(s.errors) >= maxErrors {
		s.offset, s.cutShort = len(s.text), true
	}
	first := s.offset == 0
	lineBreaks = s.skipSpace()
	t = token{start: s.offset, startsLine: first || lineBreaks > 0}
	rest := s.text[s.offset:]
	r, _ := utf8.DecodeRuneInString(rest)
	if len(s.holes) > 0 && (lineBreaks > 0 || rest == "") {
		s.abandonHoles()
	}
	switch {
	case rest == "":
		t.kind = endOfFile
	case s.endsHole(r), startsInterpolation(rest):
		t.kind, t.value = s.scanPart()
	case isLetter(r):
		t.kind = word
		s.skipWhile(isWordPart)
	case isDigit(r):
		t.kind = number
		s.skipNumber()
	case r == '"' || r == '\'':
		t.kind, t.value = s.scanString()
	case r == '`':
		t.kind, t.value = s.scanRawString()
	case curlyQuotes[r] != "":
		t.kind, t.value = s.scanCurlyString()
	case s.atFunction():
		t.kind = invalid
	case r == '/' && (strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*")), r == '#':
		t.kind = comment
		s.skipComment()
	default:
		t.kind, t.text = s.scanSymbol()
	}
	t.end = s.offset
	switch t.kind {
	case symbol:
	case comment:
		t.text = strings.TrimRightFunc(s.text[t.start:t.end], isSpace)
	default:
		t.text = s.text[t.start:t.end]
	}
	return t, lineBreaks
}

func isLetter(r rune) bool { return r == '_' || unicode.IsLetter(r) }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }

// isWordPart reports whether r can continue a word. Unlike Go it accepts combining marks, so that
// the parser gets the whole name, to normalize or refuse.
func isWordPart(r rune) bool { return isLetter(r) || unicode.IsDigit(r) || isMark(r) }
func isMark(r rune) bool     { return r >= utf8.RuneSelf && unicode.IsMark(r) }

// isSpace reports whether r is white space, including the kinds that come with text copied from a
// web page or a document.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200B' || r == '\u2060' || r == '\uFEFF'
}

// plainSpace maps a non-breaking space, or any other kind, to the ordinary one.
func plainSpace(r rune) rune {
	if unicode.Is(unicode.Zs, r) {
		return ' '
	}
	return r
}

func (s *scanner) skipWhile(keep func(rune) bool) {
	for s.offset < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[s.offset:])
		if !keep(r) {
			return
		}
		s.offset += size
	}
}

func (s *scanner) skipSpace() (lineBreaks int) {
	start := s.offset
	s.skipWhile(isSpace)
	return strings.Count(s.text[start:s.offset], "\n")
}

func (s *scanner) skipLine() { s.skipWhile(func(r rune) bool { return r != '\n' }) }

// skipNumber advances over everything that could belong to a number or a duration. The parser
// checks its form.
func (s *scanner) skipNumber() {
	for {
		s.skipWhile(func(r rune) bool { return isDigit(r) || isLetter(r) })
		rest := s.text[s.offset:]
		if len(rest) < 2 || rest[0] != '.' || !isDigit(rune(rest[1])) {
			return
		}
		s.offset++
	}
}

func (s *scanner) skipComment() {
	start, rest := s.offset, s.text[s.offset:]
	if !strings.HasPrefix(rest, "/*") {
		if rest[0] == '#' {
			s.errorf(start, start+1, "# does not start a comment").Hintf("write //").Replace("//")
		}
		s.skipLine()
		return
	}
	length := strings.Index(rest[2:], "*/")
	if length < 0 {
		s.errorf(start, start+2, "this comment is never closed").Hintf("end it with */")
		s.offset, s.cutShort = len(s.text), true
		return
	}
	s.offset += length + len("/**/")
}

func (s *scanner) scanString() (kind, string) {
	start, quote := s.offset, s.text[s.offset]
	s.offset++
	reported := len(s.errors)
	var decoded []byte
	plain := s.offset // where the text not yet in decoded starts
	for s.offset < len(s.text) && s.text[s.offset] != '\n' {
		switch s.text[s.offset] {
		case quote:
			value := s.text[plain:s.offset]
			s.offset++
			if decoded != nil {
				value = string(decoded) + value
			}
			return quoted, value
		case '\\':
			value, length := unescape(s.text[s.offset:])
			if length == 0 {
				if len(s.errors) == reported {
					s.reportEscape()
				}
				value, length = `\`, 1
			}
			decoded = append(append(decoded, s.text[plain:s.offset]...), value...)
			s.offset += length
			plain = s.offset
		default:
			s.offset++
		}
	}
	if curly := strings.IndexAny(s.text[start:s.offset], "”’“‘＂"); curly >= 0 {
		r, size := utf8.DecodeRuneInString(s.text[start+curly:])
		s.offset = start + curly + size
		s.errorf(start+curly, s.offset, "the curly quote %c does not end a text", r).Hintf("write the straight quote %c", quote).Replace(string(quote))
		return quoted, ""
	}
	s.errorf(start, s.offset, "this text is not closed on its line").Hintf("end it with %c", quote)
	return invalid, ""
}

// reportEscape reports the invalid escape at the offset.
func (s *scanner) reportEscape() {
	end := s.offset + 1
	if r, size := utf8.DecodeRuneInString(s.text[end:]); r != '\n' {
		end += size
	}
	s.errorf(s.offset, end, "%s is not a valid escape", s.text[s.offset:end]).
		Hintf("write \\\\ for a backslash, or put the text between backquotes (`), where a backslash is plain")
}

func (s *scanner) scanRawString() (kind, string) {
	start := s.offset
	value, _, closed := strings.Cut(s.text[start+1:], "`")
	if !closed {
		s.skipLine()
		s.errorf(start, s.offset, "this text is never closed").Hintf("end it with `")
		return invalid, ""
	}
	s.offset += len(value) + len("``")
	return quoted, value
}

func (s *scanner) scanCurlyString() (kind, string) {
	start := s.offset
	open, size := utf8.DecodeRuneInString(s.text[start:])
	problem := s.errorf(start, start+size, "the curly quote %c does not start a text", open).Hintf(`write straight quotes: "..."`)
	s.offset += size
	s.skipWhile(func(r rune) bool { return r != '\n' && !strings.ContainsRune(curlyQuotes[open], r) })
	value := s.text[start+size : s.offset]
	closing, size := utf8.DecodeRuneInString(s.text[s.offset:])
	if size == 0 || closing == '\n' {
		return invalid, ""
	}
	s.offset += size
	problem.Hintf("write straight quotes: %q", abbreviate(value))
	problem.Fix = &diag.Fix{At: s.source.Range(start, s.offset), Text: strconv.Quote(value)}
	return quoted, value
}

func (s *scanner) scanSymbol() (kind, string) {
	start, rest := s.offset, s.text[s.offset:]
	for _, pair := range foreignSymbols {
		if written, meant := pair[0], pair[1]; rest[0] == written[0] && strings.HasPrefix(rest, written) {
			s.offset += len(written)
			s.errorf(start, s.offset, "%s is not an operator", written).Hintf("write %s", meant).Replace(meant)
			return symbol, meant
		}
	}
	// A symbol may be typed with lookalikes such as ＞＝, so match on the ASCII forms of the next two
	// characters.
	r, size := utf8.DecodeRuneInString(rest)
	second, secondSize := utf8.DecodeRuneInString(rest[size:])
	if r >= utf8.RuneSelf || second >= utf8.RuneSelf {
		for _, written := range []string{rest[:size+secondSize], rest[:size]} {
			if meant := plainForm(written); written != meant && symbolAt(meant) == meant {
				s.offset += len(written)
				s.errorf(start, s.offset, "%s only looks like %s", written, meant).Hintf("write %q, as an English keyboard types it", meant).Replace(meant)
				return symbol, meant
			}
		}
	}
	if found := symbolAt(rest); found != "" {
		s.offset += len(found)
		return symbol, found
	}
	return s.scanStray(r, size), ""
}

// scanStray reports a character that starts no token.
func (s *scanner) scanStray(r rune, size int) kind {
	start := s.offset
	s.offset += size
	switch {
	case isDigit(rune(plainForm(string(r))[0])):
		s.skipWhile(unicode.IsDigit)
		written := abbreviate(s.text[start:s.offset])
		s.errorf(start, s.offset, "%s is written in full-width digits", written).Hintf("write %s", width.Fold.String(written)).Replace(width.Fold.String(written))
	case unicode.Is(unicode.Sc, r):
		s.errorf(start, s.offset, "unexpected currency sign %c", r).Hintf("write the number alone")
	case unicode.IsGraphic(r):
		s.errorf(start, s.offset, "unexpected character %c", r)
	default:
		s.errorf(start, s.offset, "unexpected invisible character %U", r).Hintf("delete it").Replace("")
	}
	return invalid
}

// symbolAt returns the longest symbol that text starts with, or "".
func symbolAt(text string) string {
	for _, candidate := range symbols {
		if candidate[0] == text[0] && strings.HasPrefix(text, candidate) {
			return candidate
		}
	}
	return ""
}

// plainForm returns text with each lookalike of an ASCII character, such as a full-width bracket,
// replaced by that character.
func plainForm(text string) (plain string) {
	for _, r := range text {
		plain += cmp.Or(lookalikes[r], width.Fold.String(string(r)))
	}
	return plain
}

// abbreviate shortens a user's text so that it fits in a message.
func abbreviate(text string) string {
	const longest = 40
	count := 0
	for i, r := range text {
		count++
		if count > longest || r == '\n' {
			return text[:i] + "..."
		}
	}
	return text
}
