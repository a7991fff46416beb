package syntax

import (
	"iter"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
)

// Placeholder is the name that an editor writes at the cursor, to learn what could stand there.
const Placeholder = "_cursor_"

// Wanted is what the grammar takes where the [Placeholder] is.
type Wanted struct {
	Keywords    []string
	Value, Type bool

	settled bool // the parser has made up what it lacked there, and so reads on from a guess
}

// ParseUnfinished is [Parse] for text that is being typed. It keeps what Parse would drop, by
// making up the keywords, brackets, blocks, types and values that are lacking.
func ParseUnfinished(source *diag.Source) (*File, Wanted) {
	p := newParser(source)
	p.wanted = &Wanted{}
	file := p.file()
	return file, *p.wanted
}

func (p *parser) atPlaceholder() bool {
	return p.wanted != nil && !p.wanted.settled && p.at(Placeholder)
}

// offer notes that the keywords among texts could stand at the current token.
func (p *parser) offer(texts ...string) {
	if p.atPlaceholder() {
		for _, text := range texts {
			if isLetter(rune(text[0])) && !slices.Contains(p.wanted.Keywords, text) {
				p.wanted.Keywords = append(p.wanted.Keywords, text)
			}
		}
	}
}

// offerOps offers operators, but not at the start of a line, where they are seldom meant.
func (p *parser) offerOps(belongs func(Op) bool) {
	if p.atPlaceholder() && !p.tok.startsLine {
		for op := OpOr; op <= OpPower; op++ {
			if belongs(op) {
				p.offer(op.String())
			}
		}
	}
}

// makesUp reports whether the parser is to go on as if one of texts stood before the current token.
func (p *parser) makesUp(texts ...string) bool {
	if p.atPlaceholder() {
		p.offer(texts...)
		p.wanted.settled = true
	}
	return p.wanted != nil
}

// madeUpName stands for a type, field or value that is lacking. It has no text, and means nothing.
func (p *parser) madeUpName() *Name {
	return &Name{p.source.Range(p.previous.end, p.previous.end), "_"}
}

// A Class is a kind of token, as an editor colours it.
type Class uint8

const (
	Word Class = iota
	Number
	Text // in quotes, or a part of an f-string
	Symbol
	Comment
)

var classes = map[kind]Class{
	word: Word, number: Number, symbol: Symbol, comment: Comment,
	quoted: Text, wholeText: Text, textHead: Text, textMiddle: Text, textTail: Text,
	invalid: Text, // nearly always one that is not closed yet
}

// Tokens yields the tokens and comments of a source.
func Tokens(source *diag.Source) iter.Seq2[diag.Range, Class] {
	return func(yield func(diag.Range, Class) bool) {
		s := scanner{source: source, text: source.Text}
		for t, _ := s.scan(); t.kind != endOfFile; t, _ = s.scan() {
			if !yield(source.Range(t.start, t.end), classes[t.kind]) {
				return
			}
		}
	}
}

// Keywords returns the words that have a meaning in some place. Most can be names elsewhere.
func Keywords() []string {
	words := slices.Concat(declKeywords, statementKeywords, flowKeywords, testKeywords, modeKeywords, []string{
		"as", "from", "at", "named", "table", "sheet", "was", "error", "within", "after", "silence", "fails", "map",
	})
	for word := range reserved {
		words = append(words, word)
	}
	for spelling := range binaryOps {
		if isLetter(rune(spelling[0])) {
			words = append(words, spelling)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
