package syntax

import (
	"iter"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
)

// Placeholder is the name that an editor writes at the cursor, to learn what could stand there.
const Placeholder = "_cursor_"

// Wanted describes what the grammar allows at the [Placeholder], for completion.
type Wanted struct {
	Keywords    []string
	Value, Type bool

	guessed bool // the parser has assumed missing text at the placeholder, so later offers would be guesses
}

// ParseUnfinished is [Parse] for text that is being typed. It assumes any missing keywords,
// brackets, blocks, types and values, and so keeps the declarations that Parse would drop.
func ParseUnfinished(source *diag.Source) (*File, Wanted) {
	p := newParser(source)
	p.wanted = &Wanted{}
	file := p.file()
	return file, *p.wanted
}

func (p *parser) atPlaceholder() bool {
	return p.wanted != nil && !p.wanted.guessed && p.at(Placeholder)
}

// offer records the keywords among texts as completions, if the current token is the [Placeholder].
func (p *parser) offer(texts ...string) {
	if p.atPlaceholder() {
		for _, text := range texts {
			if isLetter(rune(text[0])) && !slices.Contains(p.wanted.Keywords, text) {
				p.wanted.Keywords = append(p.wanted.Keywords, text)
			}
		}
	}
}

// offerOps records the word operators for which belongs is true as completions. It offers none at
// the start of a line, where an operator is seldom meant.
func (p *parser) offerOps(belongs func(Op) bool) {
	if p.atPlaceholder() && !p.tok.startsLine {
		for op := OpOr; op <= OpPower; op++ {
			if belongs(op) {
				p.offer(op.String())
			}
		}
	}
}

// assumesMissing reports whether the parser should assume missing text and go on, which it does only under
// [ParseUnfinished]. It offers texts, the tokens that are missing, as completions.
func (p *parser) assumesMissing(texts ...string) bool {
	if p.atPlaceholder() {
		p.offer(texts...)
		p.wanted.guessed = true
	}
	return p.wanted != nil
}

// missingName returns the name "_" with an empty range, in place of a missing type, field or value.
func (p *parser) missingName() *Name {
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
		"as", "from", "at", "named", "flags", "comments", "literal", "table", "sheet", "was", "error", "within", "after", "silence", "fails", "map",
		"order", "group", "by", "asc", "desc", "with",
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
