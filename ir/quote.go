package ir

import "strings"

// maxQuote is the most characters of source that a message quotes.
const maxQuote = 120

// Quote gives the source text for a message: on one line, without comments, and cut if it is long.
func (n *Node) Quote() string { return n.quote(maxQuote) }

// Source is like [Node.Quote], but for a comment in generated code, where a reviewer needs the
// whole expression. Only a very long one, such as a list of hundreds of values, is cut.
func (n *Node) Source() string { return n.quote(maxSource) }

// maxSource is the most characters of one expression that a comment in generated code quotes.
const maxSource = 1000

func (n *Node) quote(limit int) string {
	var quoted []rune
	var delimiter rune // the quote that opened the current string literal, or 0
	var escaped, comment, space bool
	for i, r := range n.Text {
		switch {
		case len(quoted) >= limit:
			return string(quoted) + "…"
		case comment:
			comment = r != '\n'
			continue
		case delimiter == 0 && strings.HasPrefix(n.Text[i:], "//"):
			comment, space = true, true
			continue
		case r == '\n' || r == '\r' || delimiter == 0 && (r == ' ' || r == '\t'):
			space = true
			continue
		case escaped:
			escaped = false
		case delimiter == 0 && strings.ContainsRune("\"'`", r):
			delimiter = r
		case r == delimiter:
			delimiter = 0
		case r == '\\':
			escaped = delimiter != '`'
		}
		// Drop white space beside a dot, so that a path that was broken over lines reads as a.b.c.
		if space && (delimiter != 0 || r != '.' && len(quoted) > 0 && quoted[len(quoted)-1] != '.') {
			quoted = append(quoted, ' ')
		}
		quoted, space = append(quoted, r), false
	}
	return string(quoted)
}
