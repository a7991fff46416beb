package syntax

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/rulegen/rulegen/frontend/diag"
)

const (
	// MaxFileSize is the largest .rules file, in bytes. 100,000 rules take about 15 MB.
	MaxFileSize = 64 << 20

	// MaxNesting limits how deep brackets, blocks and types nest, because every later stage
	// recurses over the tree.
	MaxNesting = 500

	// MaxChain is how many operators may follow each other, as in `a or b or c`. Each deepens the tree by one.
	MaxChain = 10_000

	// MaxHeight is how many operators may lie on one path from the root of an expression to a leaf.
	// The other two limits alone would allow millions: a chain can be the first operand of another.
	MaxHeight = 3 * MaxChain

	// maxErrors is the number of errors at which parsing gives up: a file with so many is probably
	// not a .rules file.
	maxErrors = 100
)

// Parse returns the tree of a file and its syntax errors. After an error the tree lacks what could not be read.
func Parse(source *diag.Source) (*File, diag.List) {
	p := newParser(source)
	file := p.file()
	return file, p.errors
}

// ParseExpr parses a source that is one expression.
func ParseExpr(source *diag.Source) (Expr, diag.List) {
	p := newParser(source)
	var x Expr
	if !p.errors.HasErrors() {
		p.try(func() {
			x = p.expr()
			if p.tok.kind != endOfFile {
				p.expected("the end of the expression")
			}
		})
	}
	return x, p.errors
}

type parser struct {
	scanner
	tok, ahead token // the current token and the one after it
	previous   token
	depth      int // of recursion, against MaxNesting
	chain      chainCounts
	open       []byte // the brackets not yet closed
	inputs     []*StringLit
	// subscriptAt is the offset of the first token in the innermost open `x[…]`, or 0. A range may start there.
	subscriptAt int

	roles  map[int]role // by token offset; nil unless formatting
	wanted *Wanted      // nil unless the text is unfinished
}

func newParser(source *diag.Source) *parser {
	p := &parser{scanner: scanner{source: source, text: source.Text}}
	if !p.checkText() {
		p.text = ""
	}
	p.tok = p.next()
	p.ahead = p.next()
	return p
}

// checkText reports whether the source is UTF-8 text within MaxFileSize, and records an error if
// not.
func (p *parser) checkText() bool {
	if len(p.text) > MaxFileSize {
		p.errors = append(p.errors, TooLarge(p.source.Name))
		return false
	}
	if utf8.ValidString(p.text) && !strings.Contains(p.text, "\x00") {
		return true
	}
	for i, r := range p.text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(p.text[i:], "\uFFFD") {
			p.errorf(i, i+1, "this file is not UTF-8 text").Hintf("save it again, choosing the encoding UTF-8")
			break
		}
	}
	return false
}

// TooLarge returns the error for a file of more than MaxFileSize bytes.
func TooLarge(name string) *diag.Diagnostic {
	var errors diag.List
	return errors.Errorf(diag.NewSource(name, nil).Range(0, 0), "this file is larger than the limit of %d MiB", MaxFileSize>>20).
		Hintf("split it into several .rules files")
}

// advance moves to the next token, and returns the range of the token that was current.
func (p *parser) advance() diag.Range {
	if p.tok.kind == symbol {
		p.trackBracket(p.tok.text[0])
	}
	p.previous, p.tok, p.ahead = p.tok, p.ahead, p.next()
	return p.rangeOf(p.previous)
}

// trackBracket updates the stack p.open for the symbol c. A closing brace also closes any round or
// square brackets left open inside its block.
func (p *parser) trackBracket(c byte) {
	switch last := len(p.open) - 1; c {
	case '(', '[', '{':
		p.open = append(p.open, c)
	case ')', ']':
		if last >= 0 && p.open[last] != '{' {
			p.open = p.open[:last]
		}
	case '}':
		for last > 0 && p.open[last] != '{' {
			last--
		}
		p.open = p.open[:max(last, 0)]
	}
}

func (p *parser) rangeOf(t token) diag.Range { return p.source.Range(t.start, t.end) }
func (p *parser) here() diag.Range           { return p.rangeOf(p.tok) }

// since returns the range from start to the end of the last token consumed.
func (p *parser) since(start diag.Range) diag.Range {
	return p.source.Range(int(start.Start), max(int(start.Start), p.previous.end))
}

// at reports whether the current token is the given word or symbol. A string literal never matches,
// since its text includes the quotes.
func (p *parser) at(text string) bool { return p.tok.text == text }

// atOnLine is like at, but false for a token that starts a line. A ( or [ on a new line does not
// call or index what is before it.
func (p *parser) atOnLine(text string) bool { return p.at(text) && !p.tok.startsLine }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		p.offer(text)
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text, where string) diag.Range {
	if !p.at(text) {
		if p.assumesMissing(text) {
			return p.missingName().Range
		}
		problem := p.unexpected(quote(text) + " " + where)
		if problem.Hint == "" && p.tok.kind == word {
			problem.Suggest(p.tok.text, []string{text})
		}
		panic(bailout{})
	}
	return p.advance()
}

// closeBracket consumes the closing bracket text. If that is missing, it reports what was expected,
// points to the opening bracket at open, and bails out.
func (p *parser) closeBracket(text string, open diag.Range, expected string) {
	switch {
	case p.accept(text):
	case p.assumesMissing():
		p.trackBracket(text[0])
	default:
		problem := p.unexpected(expected)
		if problem.Range.Line() != open.Line() {
			problem.Notef(open, "this %s is still open", open.Text())
		}
		panic(bailout{})
	}
}

// commaList parses `open item, item, … close`, where a comma may follow the last item.
func (p *parser) commaList(close string, item func()) {
	open := p.advance()
	for !p.at(close) {
		item()
		if !p.accept(",") {
			break
		}
	}
	p.closeBracket(close, open, `"," or `+quote(close))
}

func (p *parser) atName() bool { return p.tok.kind == word && !reserved[p.tok.text] }

// name consumes a name, and reports an error for a reserved word. what describes the name for
// messages, as in "the name of a state".
func (p *parser) name(what string) *Name {
	if p.tok.kind == word && reserved[p.tok.text] && !p.tok.startsLine {
		p.errors.Errorf(p.here(), "%q is a reserved word and cannot be %s", p.tok.text, what).Hintf("choose another name")
	} else if !p.atName() {
		p.expected(what)
	}
	return p.word()
}

// word consumes the current token, which must be a word, and returns it as a name.
func (p *parser) word() *Name {
	text := p.tok.text
	if strings.ContainsFunc(text, isMark) {
		// Some systems save é as e and a combining accent. Go names allow only the composed form.
		text = norm.NFC.String(text)
		if strings.ContainsFunc(text, isMark) {
			p.errors.Errorf(p.here(), "the name %s has a combining mark, which Go does not allow in names", abbreviate(text))
		}
	}
	return &Name{p.advance(), text}
}

func (p *parser) stringLit(what string) *StringLit {
	if p.tok.kind != quoted {
		p.expected(what)
	}
	value := p.tok.value
	return &StringLit{p.advance(), value}
}

// nest counts one more level of nesting, and gives up beyond MaxNesting. unnest undoes it, and so
// does try after a bailout.
func (p *parser) nest() {
	p.depth++
	if p.depth > MaxNesting {
		p.errors.Errorf(p.here(), "this is nested more than %d deep", MaxNesting)
		p.giveUp()
	}
}

func (p *parser) unnest() { p.depth-- }

// chainCounts measure the chain of operators that is being parsed, such as `a + b + c` or `a.b.c`.
type chainCounts struct {
	length int // operators before the current token, in this chain and the chains around it; see MaxChain
	height int // of the tree that this chain has so far; see MaxHeight
}

// beginChain starts a chain, and returns the counts of the chain around it, for endChain.
func (p *parser) beginChain() (outer chainCounts) {
	outer, p.chain.height = p.chain, 0
	return outer
}

// endChain goes back to the outer chain, of which the finished chain is an operand.
func (p *parser) endChain(outer chainCounts) {
	p.chain = chainCounts{outer.length, max(outer.height, p.chain.height)}
}

// grow adds one to the height of the expression tree being parsed, for a new operator above the
// operands so far. Beyond MaxHeight it reports an error and abandons the file.
func (p *parser) grow() {
	p.chain.height++
	if p.chain.height > MaxHeight {
		p.errors.Errorf(p.here(), "this expression is more than %d operators deep", MaxHeight).Hintf("move parts of it to rules of their own")
		p.giveUp()
	}
}

// link counts one more operator in the current chain, and gives up beyond MaxChain.
func (p *parser) link() {
	p.chain.length++
	if p.chain.length > MaxChain {
		p.errors.Errorf(p.here(), "this expression has more than %d operators in a row", MaxChain).
			Hintf("split it, or test against a list with \"in\"")
		p.giveUp()
	}
}

func quote(text string) string { return `"` + text + `"` }
